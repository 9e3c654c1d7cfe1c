// How the functions of a PTX module take and return values. PTX does not tell a float from an integer or a pointer, so
// a signature follows from sizes alone, and every declaration of a function gives the same one:
//
//   a scalar   is an integer of its size, and of at least 32 bits
//   an array   is passed as a pointer to bytes that the callee copies, and returned as an array of words
#pragma once

#include <llvm/IR/Attributes.h>
#include <llvm/IR/DerivedTypes.h>

#include <cstdint>

namespace cuferry::lowering::ptx {

// Of each function that was read from a PTX module.
inline constexpr llvm::StringLiteral from_ptx_attribute = "cuferry-from-ptx";
// Of each function that came as NVVM IR. Its author, too, may count on a call passing only bytes.
inline constexpr llvm::StringLiteral from_nvvm_attribute = "cuferry-from-nvvm";

// A parameter or a result, as PTX sees it.
struct Slot {
  std::uint64_t size;
  bool is_array;
};

struct Signature {
  llvm::FunctionType* type;
  llvm::AttributeList attributes;

  bool operator==(const Signature&) const = default;
};

// Several results are returned as a struct.
Signature signature_for(llvm::ArrayRef<Slot> results, llvm::ArrayRef<Slot> parameters, llvm::LLVMContext& context);

// The size of the array behind a parameter with these attributes, or 0 if it is not an array of PTX's.
std::uint64_t array_size(llvm::AttributeSet parameter);

// The types of the results, one for each.
llvm::SmallVector<llvm::Type*> result_types(const llvm::FunctionType& type);

}  // namespace cuferry::lowering::ptx
