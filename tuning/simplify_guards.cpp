// simplify-guards: inline PTX cannot take a predicate, so a guarded access takes an integer and compares it with zero.
// Neither LLVM nor ptxas sees that the steps which make that integer 0 or 1 are needless. This pass drops them, for an
// operand that the statement names only in such a comparison. It assumes that no InstCombine follows.
//
//   asm "setp.ne.b32 p, $0, 0; @p ..."(x >> 2 & 1)   ->   asm "..."(x & 4)

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Regex.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// The argument that the statement only compares with zero.
Use* guard_of(CallInst& call) {
  static const Regex test(R"(setp\.(ne|eq)\.[bsu]32[[:space:]]+[[:alnum:]_%]+, *(\$([0-9]+)), *0 *;)");
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  const StringRef text = assembly ? assembly->getAsmString() : "";
  SmallVector<StringRef> parts;
  if (!text.contains("setp") || text.contains("${") || !test.match(text, &parts)) return nullptr;
  size_t mentions = 0;
  for (const StringRef rest : drop_begin(split(text, '$'))) mentions += rest.take_while(isDigit) == parts[3];
  const auto constraints = assembly->ParseConstraints();
  size_t number = 0;
  if (mentions != 1 || !to_integer(parts[3], number, 10) || number >= constraints.size()) return nullptr;
  if (constraints[number].Type != InlineAsm::isInput || constraints[number].Codes.front() != "r") return nullptr;
  const auto has_argument = [](const InlineAsm::ConstraintInfo& constraint) { return constraint.hasArg(); };
  Use& guard = call.getArgOperandUse(count_if(ArrayRef(constraints).take_front(number), has_argument));
  return guard->getType()->isIntegerTy(32) ? &guard : nullptr;
}

// A value that is zero exactly when `guard` is, or null.
Value* simpler_guard(Value* guard, IRBuilder<>& builder) {
  using namespace PatternMatch;
  Value *word = nullptr, *first = nullptr, *second = nullptr;
  uint64_t shift = 0;
  if (match(guard, m_And(m_LShr(m_Value(word), m_ConstantInt(shift)), m_One())) && shift < 32)
    return builder.CreateAnd(word, 1U << shift);
  if (match(guard, m_LShr(m_Value(word), m_ConstantInt(shift))) && shift < 32)
    return builder.CreateAnd(word, ~0U << shift);
  if (match(guard, m_Select(m_Value(first), m_ZExt(m_Value(second)), m_Zero())) && second->getType()->isIntegerTy(1))
    return builder.CreateZExt(builder.CreateLogicalAnd(first, second), guard->getType());
  return nullptr;
}

}  // namespace

bool simplify_guards(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    Use* guard = call ? guard_of(*call) : nullptr;
    if (!guard) continue;
    IRBuilder<> builder(call);
    if (Value* simpler = simpler_guard(*guard, builder)) {
      guard->set(simpler);
      changed = true;
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
