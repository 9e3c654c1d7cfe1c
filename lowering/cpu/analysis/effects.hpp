// What a function may do, itself or through anything that it calls.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

namespace llvm {
class CallBase;
class Function;
class Instruction;
class Module;
}  // namespace llvm

namespace cuferry::lowering::cpu {

enum Effect : unsigned {
  effect_polls = 1U << 0,     // may see a write by another thread without a barrier
  effect_warp = 1U << 1,      // depends on which threads form a warp
  effect_suspends = 1U << 2,  // a lone thread would have to return to the scheduler
  effect_waits_for_blocks = 1U << 3,
};

// Of the instruction alone, without what it calls.
unsigned own_effects(const llvm::Instruction& instruction);

// __syncthreads and its relatives that wait, with any barrier number.
bool waits_at_barrier(const llvm::Instruction& instruction);

// A barrier or a yield; warp operations do not suspend a vector gang.
bool suspends_gang(const llvm::Instruction& instruction);

// A suspension that keeps the gangs of a block in step.
bool is_numbered_step(const llvm::Instruction& instruction);

// A volatile access that other lanes of the warp can see.
bool is_warp_step(const llvm::Instruction& instruction);

// The instructions before which the lanes of a warp must meet.
llvm::SmallVector<llvm::Instruction*> find_warp_steps(llvm::Function& function);

// Whether the function's own code may read threadIdx.y or threadIdx.z.
bool reads_rows(llvm::Function& body);

// Whether the function's own code reads blockDim.x.
bool reads_row_length(llvm::Function& body);

// A call through a pointer that may reach device code. The runtime's services are marked nocallback.
bool is_indirect(const llvm::CallBase& call);

// A snapshot of the module's calls. An indirect call may reach any function whose address is taken.
class Effects {
 public:
  explicit Effects(llvm::Module& module);

  unsigned of(const llvm::Function& function) const { return effects_.lookup(&function); }
  unsigned of(const llvm::Instruction& instruction) const;

  // Includes `root`.
  llvm::SetVector<llvm::Function*> reachable_from(llvm::Function& root) const;

 private:
  // The null function stands for the target of an indirect call.
  llvm::DenseMap<const llvm::Function*, llvm::SmallSetVector<llvm::Function*, 4>> callees_;
  llvm::DenseMap<const llvm::Function*, unsigned> effects_;
};

}  // namespace cuferry::lowering::cpu
