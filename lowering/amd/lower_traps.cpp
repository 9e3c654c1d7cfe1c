// lower-traps: the hardware's trap ends the process, and CUDA's only ends the launch with an error. This pass assumes
// nothing, and leaves a call of our own primitive in place of each of LLVM's traps.
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void lower_traps(Module& module) {
  for (const char* name : {"llvm.trap", "llvm.debugtrap", "llvm.ubsantrap"}) {
    Function* trap = module.getFunction(name);
    if (!trap) continue;
    for (User* user : make_early_inc_range(trap->users())) {
      auto* call = cast<CallInst>(user);
      replace_instruction(*call, IRBuilder<>(call).CreateCall(declare(module, Primitive::trap)));
    }
  }
}

}  // namespace cuferry::lowering::amd
