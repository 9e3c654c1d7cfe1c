// hold-math: once inlined, a sine or a power is a tangle of branches that cannot leave a loop or merge with its twin;
// as one call it can. This pass keeps libdevice's long functions as calls without side effects, until inline-math. It
// assumes that libdevice is linked in, and knows its functions by their prefix, which C++ reserves. Those that return a
// number and take no pointer read only their constant tables. It leaves every other function as it is.
//
//   define internal float @__nv_sinf(float) alwaysinline convergent   ->   ... noinline memory(none) "cuferry-held"

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// Without a pointer to write through, a libdevice function only reads constant tables.
bool is_long_and_pure(const Function& function) {
  return function.hasLocalLinkage() && function.getName().starts_with("__nv_") &&
         function.getReturnType()->isFloatingPointTy() && !function.hasAddressTaken() &&
         none_of(function.args(), [](const Argument& argument) { return argument.getType()->isPointerTy(); }) &&
         function.getInstructionCount() >= cost::shortest_held_function;
}

}  // namespace

bool hold_math(Module& module) {
  bool changed = false;
  for (Function& function : module) {
    if (!is_long_and_pure(function)) continue;
    function.addFnAttr(held_attribute);
    function.removeFnAttr(Attribute::AlwaysInline);
    function.addFnAttr(Attribute::NoInline);
    function.setDoesNotAccessMemory();
    function.setDoesNotThrow();
    function.setWillReturn();
    function.setNotConvergent();
    for (User* call : function.users()) cast<CallBase>(call)->setNotConvergent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
