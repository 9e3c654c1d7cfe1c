// memcpy and its kin work on bytes. clang takes their pointers to be aligned for the types that they had before they
// became `void*`; nvcc and g++ do not, and programs use these very functions to read what is not aligned.
#pragma once

namespace clang {
class Decl;
}  // namespace clang

namespace cuferry::dialect {

// Hides those types from code generation, in all the functions that `root` defines.
void forget_alignment_in_byte_copies(clang::Decl& root);

}  // namespace cuferry::dialect
