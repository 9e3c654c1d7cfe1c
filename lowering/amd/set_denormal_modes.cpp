// set-denormal-modes: a kernel sets the mode for denormals, and the functions that it calls inherit it. This pass
// assumes the attribute that flush-denormals gives kernels. It leaves the mode on every function, and no attribute on
// the libraries' functions that would keep them from being inlined.
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

constexpr StringLiteral flush_attribute = "cuferry-flush-denormals";

}  // namespace

void set_denormal_modes(Module& module, const Functions& library) {
  const auto flushing =
      count_if(module, [](const Function& function) { return function.hasFnAttribute(flush_attribute); });
  const char* inherited = flushing == 0                             ? "ieee,ieee"
                          : flushing == count_if(module, is_kernel) ? "preserve-sign,preserve-sign"
                                                                    : "dynamic,dynamic";
  for (Function* function : definitions(module)) {
    for (const Attribute attribute : function->getAttributes().getFnAttrs()) {
      if (library.contains(function) && attribute.isStringAttribute())
        function->removeFnAttr(attribute.getKindAsString());
    }
    const char* own = function->hasFnAttribute(flush_attribute) ? "preserve-sign,preserve-sign" : "ieee,ieee";
    function->addFnAttr("denormal-fp-math-f32", is_kernel(*function) ? own : inherited);
    function->setSection("");
  }
}

}  // namespace cuferry::lowering::amd
