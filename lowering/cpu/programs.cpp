// Every kernel gets what it needs to be right. Variants that are only faster are made while the module's allowance
// lasts.
#include "lowering/cpu/programs.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

#include <cstdlib>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/grid_strides.hpp"
#include "lowering/cpu/held_sums.hpp"
#include "lowering/cpu/shared_memory.hpp"
#include "lowering/cpu/vector/vectoriser.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// In instructions times lanes; about a second of compile time.
constexpr unsigned allowance_for_variants = 48'000;

// All the rows of a block would do the same work in such a kernel, and a second program would cost a third of the
// build.
bool is_for_one_row(const Kernel& kernel) {
  constexpr unsigned long_kernel = 250;
  Function& body = *kernel.scalar.function;
  const bool has_own_bound = kernel.facts.launch_bound && !kernel.facts.default_bound;
  return has_own_bound && body.getInstructionCount() > long_kernel && !reads_rows(body);
}

// A tree of sums or a scan does so little between its barriers that changing gangs is most of its time.
bool mostly_takes_turns(Function& body) {
  constexpr unsigned little_work = 24;
  if (body.getInstructionCount() < little_work * count_if(instructions(body), waits_at_barrier)) return true;
  const DominatorTree tree(body);
  const LoopInfo loops(tree);
  return any_of(loops.getLoopsInPreorder(), [&](const Loop* loop) {
    std::size_t barriers = 0;
    std::size_t size = 0;
    for (const BasicBlock* block : loop->blocks()) {
      barriers += count_if(*block, waits_at_barrier);
      size += block->size();
    }
    return loop->isInnermost() && size < 2 * little_work * barriers;
  });
}

// A histogram does little for each element, and its elements are often bytes.
bool mostly_counts(Function& body) {
  constexpr unsigned short_kernel = 150;
  const auto counts_in_block = [](const AtomicRMWInst* update) {
    return update->use_empty() && update->getSyncScopeID() == SyncScope::SingleThread;
  };
  return body.getInstructionCount() < short_kernel && any_of(instructions_of<AtomicRMWInst>(body), counts_in_block);
}

// Such a kernel is bound by memory, and on a Xeon it took up to twice as long with 64-byte accesses as with AVX2's.
bool only_streams(Function& body) {
  constexpr unsigned instructions_for_an_access = 16;
  const std::size_t accesses = count_if(instructions(body), [](const Instruction& step) {
    return isa<LoadInst, StoreInst>(step) && !step.hasMetadata(LLVMContext::MD_invariant_load);
  });
  return body.getInstructionCount() < instructions_for_an_access * accesses && !uses_shared_memory(body) &&
         LoopInfo(DominatorTree(body)).empty();
}

class Chooser {
 public:
  Chooser(Module& module, const Options& options, Target& target)
      : effects_(module), options_(options), target_(target) {}

  void choose(Kernel& kernel) {
    Function& body = *kernel.scalar.function;
    kernel.scalar.facts.width = 1;
    kernel.scalar.facts.polls = (effects_.of(body) & effect_waits_for_blocks) != 0;
    for (const AllocaInst* variable : instructions_of<AllocaInst>(body)) {
      kernel.facts.local_bytes += variable->getAllocationSize(body.getDataLayout()).value_or(TypeSize::getZero());
    }
    if (options_.debug || options_.sanitize_address || is_switched_on("scalar")) return;
    hold_sums(body);
    if (!effects_.of(body) && !uses_shared_memory(body)) {
      target_.run("loop-simplify", body);
      run_round_by_round(body);
    }
    Expected<Translation> vector = vectorise(body, 0, effects_, options_, target_);
    if (!vector) {
      const std::string reason = toString(vector.takeError());
      if (is_switched_on("explain")) errs() << kernel.name << " is not vectorised: " << reason << "\n";
      return;
    }
    kernel.vector = *vector;
    const abi::Program& facts = kernel.vector.facts;
    bool is_covered = !facts.whole_warps || is_for_one_row(kernel);
    if (reads_rows(body) && facts.whole_warps) is_covered = add_if_affordable(kernel, abi::trait_spans_rows);
    if (reads_rows(body) && !facts.whole_warps && facts.width > narrow_width) {
      add_if_affordable(kernel, abi::trait_narrow);
    }
    // Such a kernel is CUB's or like it: costly to build, and bound by memory.
    const bool is_from_library = facts.whole_warps && is_for_one_row(kernel);
    const bool may_use_avx512 = target_.processor() == "x86-64-v3" && !is_from_library;
    if (!facts.whole_warps && !reads_rows(body) && (mostly_takes_turns(body) || mostly_counts(body))) {
      if (may_use_avx512) add_if_affordable(kernel, abi::trait_wide | abi::trait_avx512);
      add_if_affordable(kernel, abi::trait_wide);
    } else if (may_use_avx512 && (effects_.of(body) || !only_streams(body))) {
      add_if_affordable(kernel, abi::trait_avx512);
    }

    if (is_covered) return std::exchange(kernel.scalar.function, nullptr)->eraseFromParent();
    if (reads_rows(body)) return;
    // The scalar program is for blocks with rows that are not whole warps, which this kernel will hardly meet.
    body.addFnAttr(Attribute::OptimizeNone);
    body.addFnAttr(Attribute::NoInline);
  }

 private:
  bool add_if_affordable(Kernel& kernel, std::uint64_t traits) {
    Function& body = *kernel.scalar.function;
    const unsigned cost = body.getInstructionCount() * choose_width(body, traits, effects_, options_, target_);
    if (cost > allowance_) return false;
    Expected<Translation> variant = vectorise(body, traits, effects_, options_, target_);
    if (errorToBool(variant.takeError())) return false;
    allowance_ -= cost;
    kernel.variants.push_back(*variant);
    return true;
  }

  const Effects effects_;
  const Options& options_;
  Target& target_;
  unsigned allowance_ = allowance_for_variants;
};

}  // namespace

bool is_switched_on(StringRef word) {
  const char* setting = std::getenv("CUFERRY_CPU_LOWERING");
  return setting && StringRef(setting).contains(word);
}

void choose_programs(Module& module, std::vector<Kernel>& kernels, const Options& options, Target& target) {
  Chooser chooser(module, options, target);
  for (Kernel& kernel : kernels) chooser.choose(kernel);
}

}  // namespace cuferry::lowering::cpu
