// Flushing of single-precision denormals, and --fmad=false.
#include "lowering/portable/precision.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cuferry::lowering {
namespace {

constexpr llvm::StringLiteral ftz_attribute = "cuferry-ftz";
constexpr llvm::StringLiteral no_fmad_attribute = "cuferry-no-fmad";

using Functions = llvm::SetVector<llvm::Function*>;

Functions reachable_from(llvm::Function& kernel, const Functions& address_taken) {
  Functions reached;
  reached.insert(&kernel);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (llvm::Instruction& instruction : llvm::instructions(*reached[i])) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call) continue;
      if (call->isIndirectCall()) reached.insert_range(address_taken);
      llvm::Function* callee = call->getCalledFunction();
      if (callee && !callee->isDeclaration()) reached.insert(callee);
    }
  }
  return reached;
}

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

bool may_use_flush_mode(const llvm::Function& kernel, const Functions& reached) {
  return llvm::none_of(kernel.args(),
                       [](const llvm::Argument& argument) { return argument.getType()->isDoubleTy(); }) &&
         llvm::all_of(reached, [](llvm::Function* function) {
           return flushes_denormals(*function) && !keeps_doubles_in_memory(*function);
         });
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

void record_precision(llvm::Module& module, const Precision& precision) {
  for (llvm::Function& function : module) {
    // LLVM would not inline across files that differ in this.
    function.removeFnAttr("denormal-fp-math-f32");
    if (function.isDeclaration()) continue;
    if (precision.flush_denormals) function.addFnAttr(ftz_attribute);
    if (!precision.contract) function.addFnAttr(no_fmad_attribute);
  }
}

bool flushes_denormals(const llvm::Function& function) { return function.hasFnAttribute(ftz_attribute); }

void apply_denormal_rules(llvm::Module& module) {
  if (llvm::none_of(module, flushes_denormals)) return;
  Functions address_taken;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && function.hasAddressTaken()) address_taken.insert(&function);
  }
  Functions without_mode;
  for (llvm::Function& kernel : module) {
    if (kernel.getCallingConv() != llvm::CallingConv::PTX_Kernel) continue;
    const Functions reached = reachable_from(kernel, address_taken);
    if (may_use_flush_mode(kernel, reached)) {
      kernel.addFnAttr("cuferry-flush-denormals");
    } else {
      without_mode.insert_range(reached);
    }
  }
  for (llvm::Function* function : without_mode) {
    if (flushes_denormals(*function)) flush_each_operation(*function);
  }
}

void apply_contraction_rules(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.hasFnAttribute(no_fmad_attribute)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
    }
  }
}

}  // namespace cuferry::lowering
