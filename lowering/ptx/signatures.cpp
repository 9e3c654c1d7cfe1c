// The size of an array stands in an attribute of its pointer. `byval` would make its alignment a part of the signature.
#include "lowering/ptx/signatures.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <numeric>

namespace cuferry::lowering::ptx {
namespace {

constexpr llvm::StringLiteral array_attribute = "cuferry-ptx-bytes";

llvm::Type* value_type(Slot slot, llvm::LLVMContext& context) {
  if (!slot.is_array) return llvm::Type::getIntNTy(context, 8 * std::max<std::uint64_t>(slot.size, 4));
  const std::uint64_t word = std::gcd(slot.size, 8);
  return llvm::ArrayType::get(llvm::Type::getIntNTy(context, 8 * word), slot.size / word);
}

}  // namespace

Signature signature_for(llvm::ArrayRef<Slot> results, llvm::ArrayRef<Slot> parameters, llvm::LLVMContext& context) {
  llvm::SmallVector<llvm::Type*> types;
  for (const Slot slot : results) types.push_back(value_type(slot, context));
  llvm::Type* result = types.empty()       ? llvm::Type::getVoidTy(context)
                       : types.size() == 1 ? types.front()
                                           : llvm::StructType::get(context, types);
  types.clear();
  llvm::SmallVector<llvm::AttributeSet> attributes;
  for (const Slot slot : parameters) {
    types.push_back(slot.is_array ? llvm::PointerType::getUnqual(context) : value_type(slot, context));
    llvm::AttrBuilder own(context);
    if (slot.is_array) own.addAttribute(array_attribute, llvm::utostr(slot.size));
    attributes.push_back(llvm::AttributeSet::get(context, own));
  }
  return {llvm::FunctionType::get(result, types, false), llvm::AttributeList::get(context, {}, {}, attributes)};
}

std::uint64_t array_size(llvm::AttributeSet parameter) {
  std::uint64_t size = 0;
  return llvm::to_integer(parameter.getAttribute(array_attribute).getValueAsString(), size, 10) ? size : 0;
}

llvm::SmallVector<llvm::Type*> result_types(const llvm::FunctionType& type) {
  llvm::Type* result = type.getReturnType();
  if (result->isVoidTy()) return {};
  return result->isStructTy() ? llvm::SmallVector<llvm::Type*>(result->subtypes()) : llvm::SmallVector{result};
}

}  // namespace cuferry::lowering::ptx
