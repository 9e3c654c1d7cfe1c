// Turns a crash in device code into an error of its launch.
#pragma once

#include <functional>

#include "abi/cpu_module.h"

namespace cuferry::cpu {

// Calls `body`, which a fault leaves without running destructors. With `catch_signals`, a bad address or instruction
// is a fault too; signals from anywhere else go to the handler that the program had.
Fault run_guarded(bool catch_signals, const std::function<void()>& body);

// Leaves this thread's innermost run_guarded.
[[noreturn]] void raise_fault(Fault fault);

// Whether `address` is on the stack that the current body uses.
bool on_guarded_stack(const void* address);

}  // namespace cuferry::cpu
