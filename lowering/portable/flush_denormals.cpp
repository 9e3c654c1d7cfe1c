// flush-denormals: under -ftz a GPU flushes single-precision denormals, and never a double. A processor's flush mode
// covers both. This pass assumes the attributes of record-options, and PTX that is not yet translated. A kernel that
// provably cannot tell the difference gets the attribute "cuferry-flush-denormals", which asks the back end for that
// mode. In the functions that any other kernel reaches, each operation flushes its own operands and result.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "lowering/back_ends.hpp"
#include "lowering/kernels.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/precision.hpp"

namespace cuferry::lowering {
namespace {

// A double that only passes between floats and literals, as in `x * 0.5`, stays far above its denormals.
bool keeps_doubles_in_memory(llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](llvm::Instruction& instruction) {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (!address || !llvm::getLoadStoreType(&instruction)->isDoubleTy()) return false;
    // A local structure or array may have been copied from memory as a whole.
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(address);
    return !local || !local->getAllocatedType()->isDoubleTy();
  });
}

bool may_use_flush_mode(const llvm::Function& kernel, const Functions& reached, const Options& options) {
  const auto flushes = [](llvm::Function* function) {
    return function->isDeclaration() || flushes_denormals(*function);
  };
  if (!llvm::all_of(reached, flushes)) return false;
  const auto is_double = [](const llvm::Argument& argument) { return argument.getType()->isDoubleTy(); };
  return find_back_end(options.platform)->flushes_floats_alone ||
         (llvm::none_of(kernel.args(), is_double) &&
          llvm::none_of(llvm::make_pointee_range(reached), keeps_doubles_in_memory));
}

bool is_arithmetic(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::Function* callee = call->getCalledFunction();
    return callee && callee->isDeclaration() && !callee->getName().starts_with("llvm.nvvm.shfl") &&
           callee->getIntrinsicID() != llvm::Intrinsic::copysign &&
           callee->getIntrinsicID() != llvm::Intrinsic::is_fpclass;
  }
  return llvm::isa<llvm::BinaryOperator, llvm::FCmpInst, llvm::FPExtInst, llvm::FPTruncInst>(instruction);
}

// The product inside a fused multiply-add is neither rounded nor flushed.
bool will_fuse(const llvm::Value* value) {
  const auto* product = llvm::dyn_cast<llvm::Instruction>(value);
  if (!product || product->getOpcode() != llvm::Instruction::FMul || !product->hasOneUse()) return false;
  const unsigned next = product->user_back()->getOpcode();
  return product->hasAllowContract() && (next == llvm::Instruction::FAdd || next == llvm::Instruction::FSub);
}

void flush_each_operation(llvm::Function& function) {
  llvm::IRBuilder<> ir(function.getContext());
  llvm::FunctionCallee flush =
      function.getParent()->getOrInsertFunction("__cuferry_flush_denormal", ir.getFloatTy(), ir.getFloatTy());
  llvm::SetVector<llvm::Instruction*> operations;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (is_arithmetic(instruction)) operations.insert(&instruction);
  }
  for (llvm::Instruction* operation : operations) {
    ir.SetInsertPoint(operation);
    for (llvm::Use& input : operation->operands()) {
      if (!input->getType()->isFloatTy() || operations.contains(llvm::dyn_cast<llvm::Instruction>(input))) continue;
      input.set(ir.CreateCall(flush, input.get()));
    }
  }
  for (llvm::Instruction* operation : operations) {
    if (!operation->getType()->isFloatTy() || will_fuse(operation)) continue;
    ir.SetInsertPoint(operation->getNextNode());
    llvm::CallInst* flushed = ir.CreateCall(flush, operation);
    operation->replaceAllUsesWith(flushed);
    flushed->setArgOperand(0, operation);
  }
}

}  // namespace

void flush_denormals(llvm::Module& module, const Options& options) {
  if (llvm::none_of(module, flushes_denormals)) return;
  const Calls calls(module);
  Functions without_mode;
  for (llvm::Function& kernel : module) {
    if (kernel.getCallingConv() != llvm::CallingConv::PTX_Kernel) continue;
    const Functions reached = calls.reachable_from(kernel);
    if (may_use_flush_mode(kernel, reached, options)) {
      kernel.addFnAttr("cuferry-flush-denormals");
    } else {
      without_mode.insert_range(reached);
    }
  }
  for (llvm::Function* function : without_mode) {
    if (flushes_denormals(*function)) flush_each_operation(*function);
  }
}

}  // namespace cuferry::lowering
