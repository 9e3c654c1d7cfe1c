// Keeps libdevice's long functions as calls without side effects, until inline_math. Once inlined, a sine or a power
// is a tangle of branches that cannot be moved out of a loop or merged with its twin; as one call it can.
// Assumes that libdevice is linked in, with internal linkage.

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

constexpr unsigned shortest_held = 40;

// Without a pointer to write through, a libdevice function only reads constant tables.
bool is_long_and_pure(const Function& function) {
  return function.hasLocalLinkage() && function.getName().starts_with("__nv_") &&
         function.getReturnType()->isFloatingPointTy() && !function.hasAddressTaken() &&
         none_of(function.args(), [](const Argument& argument) { return argument.getType()->isPointerTy(); }) &&
         function.getInstructionCount() >= shortest_held;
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
