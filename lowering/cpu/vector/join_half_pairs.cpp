// join-half-pairs: a __half2 is a struct, so the optimiser keeps its halves apart between operations, and a gang would
// shuffle them out of their words and back each time. This pass assumes the code of one thread, in a kernel that
// computes on pairs of halves or on fragments. Where two phis of 16 bits are put together, it leaves one phi of words.
// LLVM then joins their loads and stores too.
#include <llvm/IR/PatternMatch.h>

#include "lowering/cpu/ir/half_arithmetic.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/kernels.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Returns whether the value was such a word. The words that it makes for the incoming values may be too.
bool join_phis(Value* word, SmallVectorImpl<WeakVH>& work) {
  using namespace PatternMatch;
  Value* first = nullptr;
  Value* second = nullptr;
  if (!match(word, m_c_Or(m_ZExt(m_Value(first)), m_Shl(m_ZExt(m_Value(second)), m_SpecificInt(16))))) return false;
  auto* low = dyn_cast<PHINode>(first);
  auto* high = dyn_cast<PHINode>(second);
  if (!low || !high || low == high || low->getParent() != high->getParent() || !word->getType()->isIntegerTy(32) ||
      !low->getType()->isIntegerTy(16) || !high->getType()->isIntegerTy(16)) {
    return false;
  }
  IRBuilder<> builder(low);
  PHINode* both = builder.CreatePHI(word->getType(), low->getNumIncomingValues());
  for (BasicBlock* from : low->blocks()) {
    if (both->getBasicBlockIndex(from) >= 0) {
      both->addIncoming(both->getIncomingValueForBlock(from), from);
      continue;
    }
    builder.SetInsertPoint(from->getTerminator());
    // A half that is not set yet must not make the other poison.
    const auto part = [&](const PHINode* phi) {
      Value* incoming = phi->getIncomingValueForBlock(from);
      return builder.CreateZExt(isa<UndefValue>(incoming) ? builder.getInt16(0) : incoming, word->getType());
    };
    Value* above = builder.CreateShl(part(high), 16);
    both->addIncoming(builder.CreateOr(above, part(low)), from);
    work.emplace_back(both->getIncomingValueForBlock(from));
  }
  builder.SetInsertPoint(both->getParent()->getFirstInsertionPt());
  Value* new_low = builder.CreateTrunc(both, low->getType());
  Value* new_high = builder.CreateTrunc(builder.CreateLShr(both, 16), high->getType());
  replace_instruction(*low, new_low);
  replace_instruction(*high, new_high);
  return true;
}

}  // namespace

void join_half_pairs(Function& function, Machine& machine) {
  const auto takes_pairs = [](const Instruction& call) { return half_operation_of(call) || calls_warp_function(call); };
  if (none_of(instructions(function), takes_pairs)) return;
  SmallVector<WeakVH> work;
  for (Instruction& instruction : instructions(function)) {
    if (instruction.getOpcode() == Instruction::Or) work.emplace_back(&instruction);
  }
  bool has_joined = false;
  while (!work.empty()) {
    if (Value* word = work.pop_back_val()) has_joined |= join_phis(word, work);
  }
  if (has_joined) machine.run("instcombine<no-verify-fixpoint>", function);
  machine.run("early-cse,aggressive-instcombine", function);
}

}  // namespace cuferry::lowering::cpu
