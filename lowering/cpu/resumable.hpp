// Turns a function that suspends into a state machine: it returns at each suspension, and when it is called again it
// jumps to where it was. A call of another such function is made again in the same way, so signatures do not change
// and a debugger sees the whole call stack.
#pragma once

#include <llvm/IR/DebugLoc.h>

#include <cstdint>

#include "lowering/cpu/effects.hpp"

namespace cuferry::lowering::cpu {

enum class Role {
  vector_kernel,  // its allocas are scratch, and stay on the stack
  scalar_kernel,
  callee,
};

// Returns the size of the function's own frame. Its allocas must be static.
std::uint32_t make_resumable(llvm::Function& function, Role role, const Effects& effects);

}  // namespace cuferry::lowering::cpu
