// step-pointers: walks a few pointers through a counted innermost loop, in place of building each address from a 32-bit
// index. Unrolled, here or by ptxas, the loop then has only offsets and additions, and the registers saved hold more
// loads in flight. It stands in for LLVM's strength reduction, and assumes loops in simplified form. It takes only an
// index whose every operation is known not to wrap, so it leaves most unsigned ones.
//
//   for (int i = 0; i < n; ++i) sum += m[i * w + c];   ->   p = m + c; for (...; p += w) sum += *p;

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "tuning/cost_model.hpp"
#include "tuning/linear_address.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// A 64-bit number that is `start` in the first iteration, and grows by `step`.
struct Progression {
  const SCEV* start;
  const SCEV* step;
};

class Stepper {
 public:
  Stepper(Loop& loop, ScalarEvolution& evolution)
      : loop_(loop), evolution_(evolution), wide_(Type::getInt64Ty(loop.getHeader()->getContext())) {}

  bool run(const DominatorTree& dominators) {
    for (BasicBlock* block : loop_.blocks()) {
      const bool is_conditional = !dominators.dominates(block, loop_.getLoopLatch());
      for (Instruction& instruction : *block) collect(instruction, is_conditional);
    }
    if (walks_.empty() || walks_.size() > cost::most_stepped_pointers) return false;
    SCEVExpander expander(evolution_, "walk");
    Instruction* before = loop_.getLoopPreheader()->getTerminator();
    const auto is_expandable = [&](const auto& walk) {
      return expander.isSafeToExpandAt(std::get<1>(walk.first), before) &&
             expander.isSafeToExpandAt(std::get<2>(walk.first), before);
    };
    if (!all_of(walks_, is_expandable)) return false;
    for (const auto& [walk, accesses] : walks_) {
      const auto& [base, start, step] = walk;
      rewrite(base, expander.expandCodeFor(start, wide_, before), expander.expandCodeFor(step, wide_, before),
              accesses);
    }
    return true;
  }

 private:
  using Access = std::pair<Use*, uint64_t>;

  void collect(Instruction& instruction, bool is_conditional) {
    Value* pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || pointer->getType()->getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_GLOBAL) return;
    const LinearAddress address = decompose(pointer, 64, instruction.getDataLayout());
    if (!loop_.isLoopInvariant(address.base)) return;
    Progression offset{evolution_.getZero(wide_), evolution_.getZero(wide_)};
    for (const LinearAddress::Term& term : address.terms) {
      const auto index = progression(term.value, term.is_signed, cost::deepest_stepped_index);
      if (!index) return;
      offset = sum(offset, scaled(*index, evolution_.getConstant(wide_, term.scale)));
    }
    // A thread that skips an access still pays for the step, but unrolled copies share a constant one.
    if (offset.step->isZero() || (is_conditional && !isa<SCEVConstant>(offset.step))) return;
    walks_[{address.base, offset.start, offset.step}].emplace_back(
        &instruction.getOperandUse(isa<StoreInst>(instruction) ? StoreInst::getPointerOperandIndex() : 0),
        address.constant);
  }

  Progression sum(Progression a, Progression b) const {
    return {evolution_.getAddExpr(a.start, b.start), evolution_.getAddExpr(a.step, b.step)};
  }

  Progression scaled(Progression a, const SCEV* factor) const {
    return {evolution_.getMulExpr(a.start, factor), evolution_.getMulExpr(a.step, factor)};
  }

  const SCEV* extended(Value* value, bool is_signed) const {
    // Left opaque, so that it is not computed a second time.
    const SCEV* number = isa<ConstantInt>(value) ? evolution_.getSCEV(value) : evolution_.getUnknown(value);
    return is_signed ? evolution_.getNoopOrSignExtend(number, wide_) : evolution_.getNoopOrZeroExtend(number, wide_);
  }

  // Arithmetic that overflows against its flags gives an address that no access may use, so it can be taken as exact.
  static bool is_exact(const Value* value, bool is_signed) {
    const auto* arithmetic = dyn_cast<OverflowingBinaryOperator>(value);
    if (!arithmetic) return false;
    return value->getType()->isIntegerTy(64) ||
           (is_signed ? arithmetic->hasNoSignedWrap() : arithmetic->hasNoUnsignedWrap());
  }

  std::optional<Progression> progression(Value* value, bool is_signed, int depth) const {
    if (value->getType()->getIntegerBitWidth() > 64 || depth == 0) return std::nullopt;
    if (loop_.isLoopInvariant(value)) return Progression{extended(value, is_signed), evolution_.getZero(wide_)};
    if (auto* counter = dyn_cast<PHINode>(value)) return counted(*counter, is_signed);
    auto* operation = dyn_cast<BinaryOperator>(value);
    if (!operation || !is_exact(operation, is_signed)) return std::nullopt;
    const auto left = progression(operation->getOperand(0), is_signed, depth - 1);
    const auto right = left ? progression(operation->getOperand(1), is_signed, depth - 1) : std::nullopt;
    if (!left || !right) return std::nullopt;
    if (operation->getOpcode() == Instruction::Add) return sum(*left, *right);
    if (operation->getOpcode() == Instruction::Sub) return sum(*left, scaled(*right, evolution_.getMinusOne(wide_)));
    if (operation->getOpcode() != Instruction::Mul) return std::nullopt;
    if (right->step->isZero()) return scaled(*left, right->start);
    return left->step->isZero() ? std::optional(scaled(*right, left->start)) : std::nullopt;
  }

  std::optional<Progression> counted(PHINode& counter, bool is_signed) const {
    if (counter.getParent() != loop_.getHeader()) return std::nullopt;
    auto* next = dyn_cast<BinaryOperator>(counter.getIncomingValueForBlock(loop_.getLoopLatch()));
    if (!next || next->getOpcode() != Instruction::Add || !is_exact(next, is_signed)) return std::nullopt;
    // Any other step is mostly the size of the grid, and such a loop seldom repeats.
    Value* step = next->getOperand(1);
    if (next->getOperand(0) != &counter || !isa<ConstantInt>(step)) return std::nullopt;
    return Progression{extended(counter.getIncomingValueForBlock(loop_.getLoopPreheader()), is_signed),
                       extended(step, is_signed)};
  }

  void rewrite(Value* base, Value* start, Value* step, ArrayRef<Access> accesses) {
    IRBuilder<> builder(loop_.getLoopPreheader()->getTerminator());
    Value* first = builder.CreatePtrAdd(base, start);
    builder.SetInsertPoint(loop_.getHeader()->begin());
    PHINode* pointer = builder.CreatePHI(base->getType(), 2, "walk");
    builder.SetInsertPoint(loop_.getLoopLatch()->getTerminator());
    pointer->addIncoming(first, loop_.getLoopPreheader());
    pointer->addIncoming(builder.CreatePtrAdd(pointer, step), loop_.getLoopLatch());
    for (const auto& [use, constant] : accesses) {
      builder.SetInsertPoint(cast<Instruction>(use->getUser()));
      use->set(constant == 0 ? pointer : builder.CreatePtrAdd(pointer, builder.getInt64(constant)));
    }
  }

  Loop& loop_;
  ScalarEvolution& evolution_;
  IntegerType* wide_;
  MapVector<std::tuple<Value*, const SCEV*, const SCEV*>, SmallVector<Access>> walks_;
};

}  // namespace

bool step_pointers(Function& function, FunctionAnalysisManager& analyses) {
  bool changed = false;
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->getLoopPreheader() || !loop->getLoopLatch()) continue;
    changed |= Stepper(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function))
                   .run(analyses.getResult<DominatorTreeAnalysis>(function));
  }
  return changed;
}

}  // namespace cuferry::tuning
