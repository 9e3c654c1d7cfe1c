// Runs LLVM's passes on a function that may have thousands of branches.
#pragma once

#include "lowering/machine.hpp"

namespace cuferry::lowering::cpu {

// As Machine::run, but what would take the passes quadratic time is hidden from them. True if anything was: a
// branch may then be left whose condition has become a constant.
bool run_in_linear_time(Machine& machine, llvm::StringRef pipeline, llvm::Function& function);

// Keeps the code generator linear too. No simplification may follow it.
void isolate_extensions(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
