// add-address-checks: this pass assumes scalar variants, since a vector may read beyond the elements of its active
// lanes. It leaves every function instrumented by AddressSanitizer, and with a frame pointer for the sanitizer's
// reports.
#include "lowering/cpu/emit/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void add_address_checks(Module& module, Machine& machine) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.addFnAttr(Attribute::SanitizeAddress);
    function.addFnAttr("frame-pointer", "all");
  }
  machine.run("asan", module);
}

}  // namespace cuferry::lowering::cpu
