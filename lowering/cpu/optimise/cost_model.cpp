// The estimates that look at a whole kernel.
#include "lowering/cpu/optimise/cost_model.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

#include "lowering/compat/lockstep.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/kernels.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu::cost {

using namespace llvm;

namespace {

constexpr unsigned little_work = 24;
constexpr unsigned longest_counting_kernel = 150;
constexpr unsigned instructions_for_an_access = 16;
constexpr unsigned short_kernel = 60;
constexpr unsigned library_kernel = 250;
constexpr unsigned long_kernel = 1000;

// As threadIdx.x / 16 does. Addresses follow each other only within such a row.
bool makes_short_rows(const Instruction& instruction) {
  using namespace PatternMatch;
  const Value* index = nullptr;
  std::uint64_t bits = 0;
  return match(&instruction, m_LShr(m_Value(index), m_ConstantInt(bits))) &&
         called_primitive(*index) == Primitive::thread_index && bits >= Log2_32(narrow_width) &&
         bits <= Log2_32(usual_width);
}

}  // namespace

bool mostly_synchronises(Function& body) {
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

bool mostly_counts(Function& body) {
  const auto counts_in_block = [](const AtomicRMWInst* update) {
    return update->use_empty() && update->getSyncScopeID() == SyncScope::SingleThread;
  };
  return body.getInstructionCount() < longest_counting_kernel &&
         any_of(instructions_of<AtomicRMWInst>(body), counts_in_block);
}

bool only_streams(Function& body) {
  const std::size_t accesses = count_if(instructions(body), [](const Instruction& instruction) {
    return isa<LoadInst, StoreInst>(instruction) && !instruction.hasMetadata(LLVMContext::MD_invariant_load);
  });
  return body.getInstructionCount() < instructions_for_an_access * accesses && !uses_shared_memory(body) &&
         LoopInfo(DominatorTree(body)).empty();
}

bool is_for_one_row(Function& body, bool has_own_bound) {
  return has_own_bound && body.getInstructionCount() > library_kernel && !reads_rows(body);
}

bool has_a_warp_in_each_row(Function& body, bool has_own_bound) {
  return any_of(instructions(body), calls_warp_function) ||
         (has_own_bound && body.getInstructionCount() > library_kernel && !reads_row_length(body));
}

bool has_lockstep_for_free(Function& body) { return body.getInstructionCount() < short_kernel && !reads_rows(body); }

bool has_lockstep_best_by_width(Function& body) {
  if (reads_rows(body) || none_of(instructions(body), may_race) || any_of(instructions(body), makes_short_rows))
    return false;
  const DominatorTree tree(body);
  const LoopInfo loops(tree);
  // Beside a loop, a suspension outside it weighs little.
  if (loops.empty()) return body.getInstructionCount() < long_kernel;
  return any_of(instructions(body), [&](const Instruction& access) {
    return may_race(access) && access.mayWriteToMemory() && loops[access.getParent()];
  });
}

// Two registers a value hide the latency of a chain of operations. A long kernel has other work to overlap, and would
// only spill more and take longer to compile.
unsigned free_width(const Function& body, bool has_long_registers) {
  return has_long_registers || body.getInstructionCount() < long_kernel ? usual_width : narrow_width;
}

}  // namespace cuferry::lowering::cpu::cost
