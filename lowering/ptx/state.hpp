// Gives each thread its own carry flag and lasting registers.
#pragma once

namespace llvm {
class Module;
}

namespace cuferry::lowering::ptx {

// Turns the globals that stand for them into local variables. Source code passes them between functions and counts on
// inlining (`add_cc(); addc();`), so functions are inlined until each value is written and read in one.
void localize_state(llvm::Module& module);

}  // namespace cuferry::lowering::ptx
