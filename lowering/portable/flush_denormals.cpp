// flush-denormals: under -ftz a GPU flushes single-precision denormals, and never a double. A processor's flush mode
// covers both. This pass assumes the attributes of record-options, and PTX that is not yet translated. A kernel that
// provably cannot tell the difference gets the attribute "cuferry-flush-denormals", which asks the back end for that
// mode. In the functions that any other kernel reaches, each operation flushes its own operands and result.
// The library's functions that a GPU does not flush, such as bfloat16's arithmetic, lose their attribute first.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <cstdlib>

#include "lowering/back_ends.hpp"
#include "lowering/kernels.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/precision.hpp"

namespace cuferry::lowering {
namespace {

bool is_arithmetic(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::Function* callee = call->getCalledFunction();
    return callee && callee->isDeclaration() && !callee->getName().starts_with("llvm.nvvm.shfl") &&
           callee->getIntrinsicID() != llvm::Intrinsic::copysign &&
           callee->getIntrinsicID() != llvm::Intrinsic::is_fpclass;
  }
  return llvm::isa<llvm::BinaryOperator, llvm::FCmpInst, llvm::FPExtInst, llvm::FPTruncInst>(instruction);
}

// A double is no denormal if its binary exponent is within this of zero.
constexpr int normal_exponents = 1022;

// A bound on the size of the exponent, unless the double is zero or not finite. So `x * 0.5` for a float x is known to
// stay far from the denormals, and anything from memory or a loop is not.
int exponent_bound(const llvm::Value* value, int depth = 8) {
  constexpr int unknown = normal_exponents + 1;
  constexpr int of_floats = 150;
  constexpr int significand = 53;
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(value)) {
    return constant->getValueAPF().isFiniteNonZero() ? std::abs(ilogb(constant->getValueAPF())) + 1 : 0;
  }
  const auto* operation = llvm::dyn_cast<llvm::Instruction>(value);
  if (!operation || depth == 0) return unknown;
  const auto bound = [&](unsigned operand) { return exponent_bound(operation->getOperand(operand), depth - 1); };
  switch (operation->getOpcode()) {
    case llvm::Instruction::FPExt:
    case llvm::Instruction::SIToFP:
    case llvm::Instruction::UIToFP:
      return of_floats;
    case llvm::Instruction::FNeg:
      return bound(0);
    case llvm::Instruction::FMul:
    case llvm::Instruction::FDiv:
      return bound(0) + bound(1) + 1;
    case llvm::Instruction::FAdd:
    case llvm::Instruction::FSub:
      return std::max(bound(0), bound(1)) + significand;
    default:
      return unknown;
  }
}

// Inline PTX says of each instruction whether it flushes.
bool has_unflushed_arithmetic(const llvm::InlineAsm& assembly) {
  static const llvm::Regex unflushed(
      "(add|sub|mul|fma|mad|div|rcp|sqrt|min|max|setp|set|cvt|ex2|lg2|atom|red|mma)(\\.[a-z0-9]+)*\\.(f64|f32|bf16)");
  return llvm::any_of(llvm::split(assembly.getAsmString(), ';'), [](llvm::StringRef statement) {
    // No half and no sum of their products is a denormal float, and PTX does not say what mma does with one in C.
    if (statement.contains("mma.") && statement.contains(".f16.f16")) return false;
    return unflushed.match(statement) && (!statement.contains(".ftz") || statement.contains(".f64"));
  });
}

// The same for a mode that leaves doubles alone. It does not reach matrix units, and changes no half or integer.
bool notices_flushed_floats(const llvm::Instruction& instruction) {
  static const llvm::Regex unflushed(
      "(^|[^a-z.])((add|sub|mul|fma|mad|div|rcp|sqrt|min|max|setp|set|ex2|lg2)(\\.[a-z0-9]+)*\\.(f32|bf16)|"
      "cvt(\\.[a-z]+)*\\.((f64|bf16|bf16x2)\\.f32|f32\\.f64))");
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const auto* assembly = call ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly && llvm::any_of(llvm::split(assembly->getAsmString(), ';'), [](llvm::StringRef statement) {
           return unflushed.match(statement) && !statement.contains(".ftz");
         });
}

// Whether a processor's flush mode could change a result that a GPU's leaves alone.
bool may_notice_flush_mode(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call && call->isInlineAsm())
    return has_unflushed_arithmetic(*llvm::cast<llvm::InlineAsm>(call->getCalledOperand()));
  // A denormal double becomes a float of zero either way.
  const bool computes = (is_arithmetic(instruction) && !llvm::isa<llvm::FPTruncInst>(instruction)) ||
                        llvm::isa<llvm::AtomicRMWInst>(instruction);
  const auto may_be_denormal = [](const llvm::Value* value) {
    return value->getType()->getScalarType()->isDoubleTy() && exponent_bound(value) > normal_exponents;
  };
  return computes && (may_be_denormal(&instruction) || llvm::any_of(instruction.operands(), may_be_denormal));
}

bool may_use_flush_mode(const Functions& reached, const Options& options) {
  const auto flushes = [](llvm::Function* function) {
    return function->isDeclaration() || flushes_denormals(*function);
  };
  if (!llvm::all_of(reached, flushes)) return false;
  const auto notices =
      find_back_end(options.platform)->flushes_floats_alone ? notices_flushed_floats : may_notice_flush_mode;
  return llvm::none_of(reached,
                       [&](llvm::Function* function) { return llvm::any_of(llvm::instructions(*function), notices); });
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

void spare_exempt_functions(llvm::Module& module, const Calls& calls) {
  llvm::Function* marker = module.getFunction("__cuferry_keep_denormals");
  if (!marker) return;
  for (llvm::User* call : marker->users()) {
    for (llvm::Function* spared : calls.reachable_from(*llvm::cast<llvm::Instruction>(call)->getFunction()))
      spared->removeFnAttr(ftz_attribute);
  }
}

}  // namespace

void flush_denormals(llvm::Module& module, const Options& options) {
  if (llvm::none_of(module, flushes_denormals)) return;
  const Calls calls(module);
  spare_exempt_functions(module, calls);
  Functions without_mode;
  for (llvm::Function& kernel : module) {
    if (kernel.getCallingConv() != llvm::CallingConv::PTX_Kernel) continue;
    const Functions reached = calls.reachable_from(kernel);
    if (may_use_flush_mode(reached, options)) {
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
