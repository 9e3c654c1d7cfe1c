// match-ptx-calls: a PTX module's functions have the signatures of ptx/signatures.hpp, and clang's have C++'s types,
// though on a GPU both pass the same bytes. This pass assumes the whole device program. If PTX is a part of it, it
// leaves every direct call with the signature of its callee, and PTX's signatures for all calls through pointers. A
// call that passes other bytes than its callee takes is an error. Direct calls from and into NVVM IR are matched too.
//
//   call i32 @half(i32 %x), for float @half(float)   ->   bitcast (call float @half(bitcast %x))
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"
#include "lowering/kernels.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/ptx/signatures.hpp"

namespace cuferry::lowering {
namespace {

// One parameter or result.
struct Passed {
  Passed(llvm::Type* type, llvm::AttributeSet attributes, const llvm::DataLayout& layout)
      : type(type), is_signed(attributes.hasAttribute(llvm::Attribute::SExt)) {
    llvm::Type* copied = attributes.getByValType();
    size = copied ? layout.getTypeAllocSize(copied) : ptx::array_size(attributes);
    in_memory = copied || size > 0;
    if (!in_memory && !type->isVoidTy()) size = layout.getTypeAllocSize(type);
    alignment = in_memory ? attributes.getAlignment().valueOrOne() : llvm::Align();
  }

  bool is_scalar() const {
    return !in_memory && size <= 8 && (type->isIntOrPtrTy() || type->isFloatTy() || type->isDoubleTy());
  }
  bool fits(const Passed& other) const {
    return size == other.size || (is_scalar() && other.is_scalar() && std::max(size, other.size) <= 4);
  }
  bool operator==(const Passed&) const = default;

  llvm::Type* type;
  bool is_signed;
  bool in_memory;
  std::uint64_t size;
  llvm::Align alignment;
};

// The result comes first.
llvm::SmallVector<Passed> passed_by(const ptx::Signature& signature, const llvm::DataLayout& layout) {
  llvm::SmallVector<Passed> all{{signature.type->getReturnType(), signature.attributes.getRetAttrs(), layout}};
  for (const auto& [index, type] : llvm::enumerate(signature.type->params())) {
    all.emplace_back(type, signature.attributes.getParamAttrs(index), layout);
  }
  return all;
}

template <class CallOrFunction>
ptx::Signature written_signature(const CallOrFunction& subject) {
  return {subject.getFunctionType(), subject.getAttributes().removeFnAttributes(subject.getContext())};
}

ptx::Signature as_in_ptx(const ptx::Signature& signature, const llvm::DataLayout& layout) {
  llvm::SmallVector<ptx::Slot> slots;
  for (const Passed& passed : passed_by(signature, layout)) slots.push_back({passed.size, !passed.is_scalar()});
  const llvm::ArrayRef<ptx::Slot> all = slots;
  return ptx::signature_for(all.take_front(signature.type->getReturnType()->isVoidTy() ? 0 : 1), all.drop_front(),
                            signature.type->getContext());
}

llvm::Value* convert_passed(llvm::IRBuilder<>& ir, llvm::Value* value, const Passed& from, const Passed& to) {
  if (from == to) return value;
  if (from.is_scalar() && to.is_scalar()) {
    if (!from.type->isIntegerTy()) value = ir.CreateBitOrPointerCast(value, ir.getIntNTy(8 * from.size));
    value = ir.CreateIntCast(value, to.type->isIntegerTy() ? to.type : ir.getIntNTy(8 * to.size), from.is_signed);
    return ir.CreateBitOrPointerCast(value, to.type);
  }
  auto* bytes = new llvm::AllocaInst(llvm::ArrayType::get(ir.getInt8Ty(), to.size), 0, nullptr, to.alignment, "",
                                     ir.GetInsertBlock()->getParent()->getEntryBlock().begin());
  if (from.in_memory) {
    ir.CreateMemCpy(bytes, to.alignment, value, from.alignment, to.size);
  } else {
    ir.CreateAlignedStore(value, bytes, to.alignment);
  }
  return to.in_memory ? static_cast<llvm::Value*>(bytes) : ir.CreateAlignedLoad(to.type, bytes, to.alignment);
}

void change_signature(llvm::CallInst& call, const ptx::Signature& wanted) {
  const auto from = passed_by(written_signature(call), call.getDataLayout());
  const auto to = passed_by(wanted, call.getDataLayout());
  if (from == to && call.getFunctionType() == wanted.type) return;
  if (call.getFunctionType()->isVarArg() || wanted.type->isVarArg() ||
      !std::ranges::equal(from, to, [](const Passed& a, const Passed& b) { return a.fits(b); })) {
    return report_error(call, "the call does not fit the parameters of '" + call.getCalledOperand()->getName() + "'");
  }
  llvm::IRBuilder<> ir(&call);
  llvm::SmallVector<llvm::Value*> arguments;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    arguments.push_back(convert_passed(ir, call.getArgOperand(i), from[i + 1], to[i + 1]));
  }
  llvm::CallInst* changed = ir.CreateCall(wanted.type, call.getCalledOperand(), arguments);
  changed->setAttributes(wanted.attributes);
  changed->setDoesNotThrow();
  if (call.isConvergent()) changed->setConvergent();
  replace_instruction(call, call.getType()->isVoidTy() ? nullptr : convert_passed(ir, changed, to[0], from[0]));
}

// The address of the function becomes that of one with PTX's signature, which calls it.
void wrap_for_pointers(llvm::Function& function) {
  const auto [type, attributes] = as_in_ptx(written_signature(function), function.getDataLayout());
  auto* wrapper = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, function.getName() + ".ptx",
                                         function.getParent());
  wrapper->setAttributes(attributes);
  wrapper->setDoesNotThrow();
  wrapper->setConvergent();
  function.replaceUsesWithIf(wrapper, [](llvm::Use& use) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    return !call || !call->isCallee(&use);
  });
  llvm::IRBuilder<> ir(llvm::BasicBlock::Create(function.getContext(), "", wrapper));
  llvm::CallInst* call =
      ir.CreateCall(type, &function, llvm::SmallVector<llvm::Value*>(llvm::make_pointer_range(wrapper->args())));
  call->setAttributes(attributes);
  ir.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  change_signature(*call, written_signature(function));
}

bool is_from_ptx(const llvm::Function& function) { return function.hasFnAttribute(ptx::from_ptx_attribute); }
bool is_from_nvvm(const llvm::Function& function) { return function.hasFnAttribute(ptx::from_nvvm_attribute); }
bool passes_bytes(const llvm::Function& function) { return is_from_ptx(function) || is_from_nvvm(function); }

}  // namespace

void match_ptx_calls(llvm::Module& module) {
  if (llvm::none_of(module, passes_bytes)) return;
  const bool has_ptx = llvm::any_of(module, is_from_ptx);
  bool calls_indirectly = false;
  for (llvm::Function* function : definitions(module)) {
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(*function)) {
      auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (call->isInlineAsm() || (callee ? callee->isIntrinsic() : !has_ptx)) continue;
      calls_indirectly |= !callee;
      if (callee && (passes_bytes(*callee) || passes_bytes(*function))) {
        change_signature(*call, written_signature(*callee));
      } else if (!callee && !is_from_ptx(*function) && !call->getFunctionType()->isVarArg()) {
        change_signature(*call, as_in_ptx(written_signature(*call), module.getDataLayout()));
      }
    }
  }
  if (!calls_indirectly) return;
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    const bool is_kernel = function->getCallingConv() == llvm::CallingConv::PTX_Kernel;
    if (is_kernel || is_from_ptx(*function) || function->isVarArg()) continue;
    if (function->hasAddressTaken(nullptr, false, true, true)) wrap_for_pointers(*function);
  }
}

}  // namespace cuferry::lowering
