// retarget: this pass assumes a portable module, whose types clang has laid out as the host does. It leaves the
// processor's triple, data layout and function attributes in place of NVPTX's, and no variadic function. "target-cpu"
// stays for pack-parameters, which records it.
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void retarget(Module& module, Machine& machine) {
  // While the module is still NVPTX's, whose va_list the code expects.
  if (any_of(module, [](const Function& function) { return function.isVarArg(); }))
    machine.run("expand-variadics", module);
  machine.adopt(module);
  module.setPICLevel(PICLevel::BigPIC);
  for (Function& function : module) {
    for (const char* name : {"target-features", "frame-pointer", "denormal-fp-math-f32"}) {
      function.removeFnAttr(name);
    }
    if (function.isDeclaration()) continue;
    function.addFnAttr("prefer-vector-width", "512");
    function.removeFnAttr("min-legal-vector-width");
    function.addFnAttr("probe-stack", "inline-asm");
    function.setUWTableKind(UWTableKind::Async);
  }
}

}  // namespace cuferry::lowering::cpu
