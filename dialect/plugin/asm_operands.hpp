// An object that is an input of an asm statement goes through its conversion function, as with nvcc.
#pragma once

namespace clang {
class FunctionDecl;
class Sema;
}  // namespace clang

namespace cuferry::dialect {

// clang would pass the object's bytes. Returns whether anything changed, which may have left templates to instantiate.
bool convert_asm_operands(clang::Sema& sema, clang::FunctionDecl& definition);

}  // namespace cuferry::dialect
