// account-for-shared-memory: this pass assumes that the optimiser has run, so that only the shared variables in use
// count. It records each kernel's bytes as CUDA counts them. A kernel that uses named barriers is left clearing their
// counters at its start.
#include <llvm/IR/ReplaceConstant.h>

#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

constexpr StringLiteral named_barriers = "__cuferry_named_barriers";

void clear_at_start(Function& kernel, GlobalVariable& memory) {
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.CreateMemSet(&memory, builder.getInt8(0), kernel.getDataLayout().getTypeAllocSize(memory.getValueType()),
                       memory.getAlign());
  const SyncScope::ID block = kernel.getContext().getOrInsertSyncScopeID("workgroup");
  builder.CreateFence(AtomicOrdering::Release, block);
  call_intrinsic(builder, "llvm.amdgcn.s.barrier");
  builder.CreateFence(AtomicOrdering::Acquire, block);
}

}  // namespace

void account_for_shared_memory(Module& module, Contents& contents, const Options& options) {
  SmallVector<Constant*> all;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == shared_space) all.push_back(&variable);
  }
  convertUsersOfConstantsToInstructions(all);
  DenseMap<const Function*, SmallVector<GlobalVariable*>> used;
  for (Constant* variable : all) {
    for (const User* user : variable->users()) {
      if (const auto* use = dyn_cast<Instruction>(user))
        used[use->getFunction()].push_back(cast<GlobalVariable>(variable));
    }
  }
  const Calls calls(module);
  for (Kernel& kernel : contents.kernels) {
    Function& function = *module.getFunction(kernel.name);
    SetVector<GlobalVariable*> variables;
    for (const Function* reached : calls.reachable_from(function)) variables.insert_range(used.lookup(reached));
    std::uint64_t bytes = 0;
    for (GlobalVariable* variable : variables) {
      if (variable->getName() == named_barriers) clear_at_start(function, *variable);
      if (variable->getName().starts_with("__cuferry_")) continue;
      bytes += module.getDataLayout().getTypeAllocSize(variable->getValueType());
    }
    if (bytes > options.shared_memory_per_block) {
      throw Failure("Entry function '" + kernel.name + "' uses too much shared data (0x" + Twine::utohexstr(bytes) +
                    " bytes, 0x" + Twine::utohexstr(options.shared_memory_per_block) + " max)");
    }
    kernel.record.static_shared_bytes = bytes;
  }
}

}  // namespace cuferry::lowering::amd
