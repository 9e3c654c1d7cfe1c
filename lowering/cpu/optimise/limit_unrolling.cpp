// limit-unrolling: a GPU unrolls to get arrays into registers. Here a value is several registers wide, so a long
// kernel's arrays end in memory either way, and a rolled loop reaches them as quickly with a fraction of the code. This
// pass assumes rotated loops. Where full unrolling would make the function long, it leaves all loops but the small ones
// and the short ones that shuffle or multiply matrices marked as not to be unrolled.
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/matrices.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool shuffles(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block,
                  [](const Instruction& instruction) { return called_primitive(instruction) == Primitive::shuffle; });
  });
}

// Unrolled, its products can be joined, and each is only a call.
bool multiplies_matrices(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) { return called_product(instruction).has_value(); });
  });
}

class Estimate {
 public:
  explicit Estimate(Function& function)
      : tree_(function),
        loops_(tree_),
        known_functions_(function.getParent()->getTargetTriple()),
        library_(known_functions_),
        assumptions_(function),
        evolution_(function, library_, assumptions_, tree_, loops_),
        size_(function.getInstructionCount()) {
    for (Loop* loop : loops_) size_ += growth(*loop);
  }

  std::uint64_t size() const { return size_; }
  ArrayRef<Loop*> costly_loops() const { return costly_; }

 private:
  std::uint64_t growth(Loop& loop) {
    std::uint64_t rolled = 0;
    for (const BasicBlock* block : loop.blocks()) rolled += block->size();
    std::uint64_t body = rolled;
    for (Loop* inner : loop) body += growth(*inner);
    const std::uint64_t trips = evolution_.getSmallConstantMaxTripCount(&loop);
    if (trips == 0) return body - rolled;
    const std::uint64_t unrolled = trips * body;
    const bool is_short = trips <= cost::few_trips || (trips <= cost::few_trips_with_shuffles && shuffles(loop));
    const std::uint64_t allowed = multiplies_matrices(loop) ? cost::loop_of_products
                                  : is_short                ? cost::short_loop
                                                            : cost::small_loop;
    if (trips > 1 && unrolled > allowed) costly_.push_back(&loop);
    return (unrolled < cost::beyond_unrolling ? unrolled : body) - rolled;
  }

  DominatorTree tree_;
  LoopInfo loops_;
  TargetLibraryInfoImpl known_functions_;
  TargetLibraryInfo library_;
  AssumptionCache assumptions_;
  ScalarEvolution evolution_;
  std::uint64_t size_;
  SmallVector<Loop*> costly_;
};

}  // namespace

void limit_unrolling(Function& function) {
  // LLVM does not unroll a loop with a call that it expects to be inlined.
  for (Instruction& call : make_filter_range(instructions(function), calls_warp_function))
    cast<CallInst>(call).setIsNoInline();
  const Estimate estimate(function);
  if (estimate.size() < cost::long_function) return;
  for (Loop* loop : estimate.costly_loops()) loop->setLoopAlreadyUnrolled();
}

}  // namespace cuferry::lowering::cpu
