// Prints the IR that inline PTX is translated to as CUDA C++, over <cuferry/vendor/ptx.h>.
//
// Each value becomes a variable and each block a label. An integer lies in the smallest of u32, u64 and u128 that
// holds it, with zeros above; a half is its bits, and a pointer is a char*.
//
//   %2 = add i16 %0, %1    becomes    v2 = u32(v0 + v1) & 0xffffu;
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class Function;
class Type;
}  // namespace llvm

namespace cuferry::overlay {

// Calls of these stand for reading and writing the C++ operand whose number is their first argument.
inline constexpr llvm::StringLiteral input_prefix = "operand.in.", output_prefix = "operand.out.";

// The text between the function's braces, on one line. Throws ptx::Error for what vendors' GPUs cannot do.
std::string print_body(const llvm::Function& function);

// The whole definition of a function of the lowering's library.
std::string print_helper(const llvm::Function& function);

}  // namespace cuferry::overlay
