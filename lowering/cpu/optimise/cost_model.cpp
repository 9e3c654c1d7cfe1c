#include "lowering/cpu/optimise/cost_model.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

#include <algorithm>
#include <cmath>

#include "lowering/compat/lockstep.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/kernels.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu::cost {

using namespace llvm;

namespace {

constexpr double expected_trips = 4;
constexpr unsigned deepest_weighed_loop = 3;
// These are in instructions. A count is cheap, but its elements are often bytes, of which a gang has too few.
constexpr double change_of_gang = 13;
constexpr double count_in_narrow_gang = 50;
constexpr double global_access = 16;
constexpr double least_overhead_for_wide_gangs = 0.25;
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

double weight_of(const BasicBlock& block, const LoopInfo& loops) {
  return std::pow(expected_trips, std::min(loops.getLoopDepth(&block), deepest_weighed_loop));
}

Profile::Profile(Function& body) {
  const DominatorTree tree(body);
  const LoopInfo loops(tree);
  has_loops = !loops.empty();
  for (const BasicBlock& block : body) {
    const double weight = weight_of(block, loops);
    for (const Instruction& instruction : block) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
      work += weight;
      if (address && may_be_global(address)) global_accesses += weight;
      if (waits_at_barrier(instruction)) barriers += weight;
      if (update && update->use_empty() && update->getSyncScopeID() == SyncScope::SingleThread) counts += weight;
    }
  }
}

// Four times the lanes pay a quarter of what each gang costs, but are more often partly idle.
double gain_from_wide_gangs(const Profile& profile) {
  const double overhead = change_of_gang * profile.barriers + count_in_narrow_gang * profile.counts;
  const double share = overhead / (profile.work + overhead);
  return share < least_overhead_for_wide_gangs ? 0 : 0.75 * share;
}

// Half of the processors have them, and only what is not bound by memory gains. On a Xeon, a kernel that streams took
// up to twice as long with 64-byte accesses as with AVX2's.
double gain_from_extensions(const Profile& profile, bool has_long_registers) {
  const double waiting = global_access * profile.global_accesses;
  const bool only_streams = waiting > profile.work && !profile.has_loops && profile.barriers == 0;
  return only_streams && has_long_registers ? 0 : 0.2 * profile.work / (profile.work + waiting);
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
