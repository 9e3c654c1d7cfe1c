// Favours to programs that happen to work on a GPU. Each is in the file of its name, which says what it does.
#pragma once

#include <llvm/IR/Module.h>

namespace cuferry::lowering {

void wrap_shared_indices(llvm::Module& module);

namespace cpu {
void fence_volatile_accesses(llvm::Function& function);
void strengthen_atomics(llvm::Function& function);
void pause_before_late_writes(llvm::Function& function);
void keep_lockstep(llvm::Function& body, bool parameters_may_alias);
void step_gangs(llvm::Function& body);
void step_racing_accesses(llvm::Function& body);
}  // namespace cpu

}  // namespace cuferry::lowering
