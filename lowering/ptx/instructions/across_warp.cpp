// An expansion goes where its instruction was, or into a warp function that all uses of that instruction share.
#include "lowering/ptx/instructions/across_warp.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::ptx {
namespace {

llvm::Function* define_warp_function(Emitter& e, llvm::ArrayRef<Value*> operands, llvm::ArrayRef<llvm::Type*> results,
                                     Expansion expand, llvm::StringRef description) {
  auto& ir = e.ir;
  llvm::SmallVector<llvm::Type*> parameters{ir.getInt64Ty()};
  for (const Value* operand : operands) parameters.push_back(operand->getType());
  auto* type = llvm::FunctionType::get(llvm::StructType::get(ir.getContext(), results), parameters, false);
  llvm::Function* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage,
                                                    "__cuferry_" + e.mnemonic(), ir.GetInsertBlock()->getModule());
  function->addFnAttr(warp_function_attribute, description);
  function->setConvergent();
  function->setDoesNotThrow();
  const auto move = SumsMove::from(description);
  const auto accesses = move && move->stores         ? llvm::MemoryEffects::writeOnly()
                        : move || load_in(*function) ? llvm::MemoryEffects::readOnly()
                                                     : llvm::MemoryEffects::none();
  function->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly() | accesses);

  const llvm::IRBuilderBase::InsertPointGuard restore(ir);
  ir.SetInsertPoint(llvm::BasicBlock::Create(ir.getContext(), "", function));
  ir.SetCurrentDebugLocation({});
  const Values values = expand(Warp(e), Values(llvm::make_pointer_range(llvm::drop_begin(function->args()))));
  ir.CreateAggregateRet(values.data(), values.size());
  return function;
}

}  // namespace

Emitter& require_whole_warp(Emitter& e) {
  if (e.options.warp_size != 32) throw Error("it needs a warp of 32 lanes");
  e.ignore({"sync", "aligned"});
  return e;
}

Values across_warp(Emitter& e, Values operands, llvm::Type* result, unsigned count, Expansion expand,
                   llvm::StringRef description) {
  require_whole_warp(e);
  if (!e.options.is_for_back_end) return expand(Warp(e), operands);
  llvm::Function* function = e.ir.GetInsertBlock()->getModule()->getFunction("__cuferry_" + e.mnemonic());
  if (!function)
    function = define_warp_function(e, operands, llvm::SmallVector<llvm::Type*>(count, result), expand, description);
  operands.insert(operands.begin(), e.ir.getInt64(UINT32_MAX));
  Value* call = e.ir.CreateCall(function, operands);
  return llvm::map_to_vector<4>(llvm::seq(count), [&](unsigned i) { return e.ir.CreateExtractValue(call, i); });
}

std::array<unsigned, 3> sizes_in(llvm::StringRef shape) {
  std::array<unsigned, 3> sizes{};
  for (unsigned& size : sizes) (shape = shape.drop_front()).consumeInteger(10, size);
  return sizes;
}

}  // namespace cuferry::lowering::ptx
