// optimise-amdgpu and inline-device-libraries: one of the two runs on the linked module. The first is LLVM's own
// pipeline, and assumes that barriers and fences order memory by their IR alone. The second is the least that must be
// done: the libraries hold code for every architecture, and this one cannot compile the others'. Both leave none of
// that code.
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

void inline_primitives(const Functions& library) {
  for (Function* function : library) {
    if (function->getName().starts_with("__cuferry_") && !function->hasFnAttribute(Attribute::NoInline))
      always_inline(*function);
  }
}

}  // namespace

// The first half of the pipeline, which makes no vectors.
void simplify_amdgpu(Module& module, Functions& library, Machine& machine) {
  inline_primitives(library);
  library.clear();
  machine.run("thinlto-pre-link<O3>", module);
}

void optimise_amdgpu(Module& module, const Functions& library, Machine& machine) {
  inline_primitives(library);
  machine.run("default<O3>", module);
  // use-matrix-units meant it for that pipeline. The code generator would join no loads.
  for (Function& function : module) function.removeFnAttr(Attribute::NoImplicitFloat);
}

void inline_device_libraries(Module& module, const Functions& library, Machine& machine) {
  inline_primitives(library);
  for (Function* function : library) machine.run("instsimplify,simplifycfg", *function);
  machine.run("always-inline,globaldce", module);
}

}  // namespace cuferry::lowering::amd
