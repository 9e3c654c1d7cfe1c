// stop-at-host-operations: a function of both sides may throw, abort or use a host variable, as long as no kernel takes
// that path. This pass assumes that the front end has refused the uses that nvcc refuses, and has put a prefix to the
// names of such variables. It leaves a failed assertion in the place of each operation, and drops what followed it.
//
//   %e = call ptr @__cxa_allocate_exception(i64 4)        call void @__assertfail(...)
//   call void @__cxa_throw(ptr %e, ...)              =>   unreachable
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Local.h>

#include <optional>
#include <string>

#include "abi/sections.hpp"
#include "dialect/ir/passes.hpp"
#include "dialect/ir/stop.hpp"

namespace cuferry::dialect {
namespace {

// What holds on the device, if `global` belongs to the host.
std::optional<std::string> broken_rule(const llvm::GlobalValue& global) {
  llvm::StringRef name = global.getName();
  if (name.consume_front(sections::wrong_side))
    return "the host variable " + name.drop_front().str() + " is not used on the device";
  if (!global.isDeclaration()) return std::nullopt;
  if (name == "__cxa_allocate_exception" || name == "__cxa_rethrow") return "no exception is thrown on the device";
  if (name == "abort") return "abort is not called on the device";
  return std::nullopt;
}

void stop_at_uses(llvm::GlobalValue& global, llvm::StringRef rule) {
  llvm::convertUsersOfConstantsToInstructions({&global});
  const auto is_in_code = [](const llvm::Use& use) { return llvm::isa<llvm::Instruction>(use.getUser()); };
  // Each stop may delete other uses.
  for (auto use = llvm::find_if(global.uses(), is_in_code); use != global.use_end();
       use = llvm::find_if(global.uses(), is_in_code)) {
    auto* at = llvm::cast<llvm::Instruction>(use->getUser());
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(at)) at = phi->getIncomingBlock(*use)->getTerminator();
    llvm::BasicBlock& block = *at->getParent();
    const llvm::DebugLoc line = at->getDebugLoc();
    llvm::changeToUnreachable(at);
    block.getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(&block);
    builder.SetCurrentDebugLocation(line);
    stop_device(builder, rule, llvm::demangle(block.getParent()->getName()));
    llvm::removeUnreachableBlocks(*block.getParent());
  }
}

}  // namespace

void stop_at_host_operations(llvm::Module& module) {
  for (llvm::GlobalValue& global : llvm::make_early_inc_range(module.global_values())) {
    const std::optional<std::string> rule = broken_rule(global);
    if (!rule) continue;
    stop_at_uses(global, *rule);
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
}

}  // namespace cuferry::dialect
