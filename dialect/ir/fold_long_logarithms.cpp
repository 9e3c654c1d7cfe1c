// fold-long-logarithms: g++ computes the logarithm of a constant `long double` at compile time, and LLVM does not.
// Without that, each number of a <random> distribution takes three times as long. This pass runs among the optimiser's,
// assumes that our own logl is the program's, and leaves a constant in place of the call.
#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>
#include <limits>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

constexpr unsigned significand_bits = 64;

// Only for whole numbers from 2 to 2^64, which is what an engine's range is.
llvm::Constant* logarithm_of(const llvm::Value& argument) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(&argument);
  if (!constant || !argument.getType()->isX86_FP80Ty()) return nullptr;
  llvm::APSInt whole(significand_bits + 1, /*isUnsigned=*/true);
  bool is_exact = false;
  constant->getValueAPF().convertToInteger(whole, llvm::APFloat::rmTowardZero, &is_exact);
  if (!is_exact || whole < 2) return nullptr;
  const llvm::APInt less_one = --whole;
  if (less_one.getActiveBits() > significand_bits) return nullptr;
  const long double number = static_cast<long double>(less_one.getZExtValue()) + 1;
  int exponent = 0;
  const auto significand = static_cast<uint64_t>(std::ldexp(std::frexp(std::log(number), &exponent), significand_bits));
  llvm::APFloat result(llvm::APFloat::x87DoubleExtended(), significand);
  return llvm::ConstantFP::get(argument.getType(),
                               scalbn(result, exponent - int{significand_bits}, llvm::APFloat::rmTowardZero));
}

}  // namespace

bool fold_long_logarithms(llvm::Function& function) {
  if (std::numeric_limits<long double>::digits != significand_bits) return false;
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee =
        call && !call->isNoBuiltin() && !call->isStrictFP() ? call->getCalledFunction() : nullptr;
    if (!callee || call->arg_size() != 1 || (callee->getName() != "logl" && callee->getName() != "llvm.log.f80"))
      continue;
    llvm::Constant* result = logarithm_of(*call->getArgOperand(0));
    if (!result || result->getType() != call->getType()) continue;
    call->replaceAllUsesWith(result);
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::dialect
