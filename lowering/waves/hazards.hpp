// Code that needs the threads of a wave to run apart, as they do on NVIDIA's GPUs from sm_70 on. Where they share one
// program counter it hangs, or gives other results.
//
// Whether it does depends on data and on the launch, so this is a guess. It may stop a build, or choose between two
// right programs. It proves nothing of a kernel in which it finds nothing.
#pragma once

#include <vector>

#include "lowering/waves/variation.hpp"

namespace llvm {
class Module;
}

namespace cuferry::lowering {
class Machine;
}

namespace cuferry::lowering::waves {

struct Hazard {
  enum class Kind {
    wait,             // A loop polls for a write by a thread of its own wave.
    release_in_loop,  // A loop takes and frees a lock, and an optimiser may move the release behind it.
    warp_operations,  // Lanes of one mask are at two operations.
    iterations,       // Lanes of one mask come to one operation in different iterations.
    barriers,         // Threads of one wave are at two barriers.
  };

  Kind kind;
  const llvm::Instruction* where;
  // The write that is awaited, or the other operation; null for `iterations`.
  const llvm::Instruction* partner;
  // What parts the threads.
  const llvm::Instruction* cause;
  // Otherwise the threads part only for some inputs or shapes of block, which nothing in the code suggests.
  bool is_evident;
};

// Inlines what the kernels call, and puts variables in registers. Branches stay as the source has them. `module` is
// portable and not yet optimised, and is afterwards good for analysis only.
void flatten(llvm::Module& module, Machine& machine);

// Whether the instruction may take part in a hazard.
bool meets_or_polls(const llvm::Instruction& instruction);

// `function` is of a flattened module.
std::vector<Hazard> find_hazards(llvm::Function& function, Widths widths);

}  // namespace cuferry::lowering::waves
