// Estimates about the body of a whole kernel, by which its variants are chosen. Any answer gives right results.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace cuferry::lowering::cpu::cost {

// How often the block is expected to run for each run of the kernel.
double weight_of(const llvm::BasicBlock& block, const llvm::LoopInfo& loops);

// What a thread does, in instructions, of which those in loops count several times.
struct Profile {
  explicit Profile(llvm::Function& body);

  double work = 0;
  double global_accesses = 0;
  double barriers = 0;
  double counts = 0;  // atomic updates that are private to the core, and whose results are unused
  bool has_loops = false;
};

// The share of the kernel's time that a variant is expected to save, over the launches and processors that it may meet.
// It is 0 if the variant is not worth making.
double gain_from_wide_gangs(const Profile& profile);
double gain_from_extensions(const Profile& profile, bool has_long_registers);
inline constexpr double gain_from_spanning_rows = 0.4;
inline constexpr double gain_from_narrow_gangs = 0.06;
inline constexpr double gain_from_scalar_variant = 0.1;

// It is long and has its own launch bound, as a library's kernels do, and is hardly ever launched with several rows.
bool is_for_one_row(llvm::Function& body, bool has_own_bound);

// It multiplies matrices, or is a library's kernel that never asks how long a row is, so threadIdx.x is its lane.
bool has_a_warp_in_each_row(llvm::Function& body, bool has_own_bound);

// It is so short that gangs as wide as a warp cost nothing, and it reads no rows that such gangs would have to span.
bool has_lockstep_for_free(llvm::Function& body);

// It has racing accesses, for which gangs as wide as a warp are faster than narrower ones that suspend.
bool has_lockstep_best_by_width(llvm::Function& body);

// The best width for gangs that need not be warps.
unsigned free_width(const llvm::Function& body, bool has_long_registers);

}  // namespace cuferry::lowering::cpu::cost
