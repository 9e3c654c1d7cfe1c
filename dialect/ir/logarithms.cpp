// g++ computes the logarithm of a constant `long double` at compile time, and LLVM does not. libstdc++ counts on it:
// every number that a <random> distribution draws would take two, and three times as long.
#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>
#include <limits>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

using namespace llvm;

constexpr unsigned significand_bits = 64;

// Only for whole numbers from 2 to 2^64, which is what an engine's range is.
Constant* logarithm_of(const Value& argument) {
  const auto* constant = dyn_cast<ConstantFP>(&argument);
  if (!constant || !argument.getType()->isX86_FP80Ty()) return nullptr;
  APSInt whole(significand_bits + 1, /*isUnsigned=*/true);
  bool is_exact = false;
  constant->getValueAPF().convertToInteger(whole, APFloat::rmTowardZero, &is_exact);
  if (!is_exact || whole < 2) return nullptr;
  const APInt less_one = --whole;
  if (less_one.getActiveBits() > significand_bits) return nullptr;
  const long double number = static_cast<long double>(less_one.getZExtValue()) + 1;
  int exponent = 0;
  const auto significand = static_cast<uint64_t>(std::ldexp(std::frexp(std::log(number), &exponent), significand_bits));
  APFloat result(APFloat::x87DoubleExtended(), significand);
  return ConstantFP::get(argument.getType(), scalbn(result, exponent - int{significand_bits}, APFloat::rmTowardZero));
}

}  // namespace

bool fold_long_logarithms(Function& function) {
  if (std::numeric_limits<long double>::digits != significand_bits) return false;
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const Function* callee = call && !call->isNoBuiltin() && !call->isStrictFP() ? call->getCalledFunction() : nullptr;
    if (!callee || call->arg_size() != 1 || (callee->getName() != "logl" && callee->getName() != "llvm.log.f80"))
      continue;
    Constant* result = logarithm_of(*call->getArgOperand(0));
    if (!result || result->getType() != call->getType()) continue;
    call->replaceAllUsesWith(result);
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::dialect
