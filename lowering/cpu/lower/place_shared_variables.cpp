// place-shared-variables: shared variables are globals while code is optimised, and offsets into the block's memory in
// the end. This pass assumes that every variant has been made, and that only instructions use such a variable. It
// leaves no use of one. A variable that a called function uses has one offset in the whole module, and the rest are
// packed kernel by kernel.
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/FormatVariadic.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

using Variables = SmallSetVector<GlobalVariable*, 4>;

std::uint64_t size_of(const GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

struct Layout {
  void add(GlobalVariable* variable, bool with_gaps) {
    if (variable->isDeclaration() || offsets.contains(variable)) return;
    constexpr std::uint64_t gap = 256;
    const Align whole_vectors(size_of(*variable) >= 64 || with_gaps ? 64 : 1);
    const std::uint64_t offset =
        alignTo(end, std::max(whole_vectors, variable->getDataLayout().getPreferredAlign(variable)));
    offsets[variable] = offset;
    end = offset + size_of(*variable) + (with_gaps ? gap : 0);
  }

  DenseMap<GlobalVariable*, std::uint64_t> offsets;
  std::uint64_t end = 0;
};

// Each use computes the address afresh, so that none has to be kept over a barrier.
void use_block_memory(Function& function, const Variables& variables, const Layout& layout) {
  for (Instruction* user : instructions_of(function)) {
    for (Use& use : user->operands()) {
      auto* variable = dyn_cast<GlobalVariable>(use.get());
      if (!variable || !variables.contains(variable)) continue;
      auto* phi = dyn_cast<PHINode>(user);
      IRBuilder<> builder(phi ? phi->getIncomingBlock(use)->getTerminator() : user);
      const bool is_dynamic = variable->isDeclaration();
      Value* base = load_fixed(builder, builder.getPtrTy(), current_block(builder),
                               is_dynamic ? offsetof(abi::Block, dynamic_shared) : offsetof(abi::Block, shared));
      Value* address = field_address(builder, base, layout.offsets.lookup(variable));
      if (isa<AddrSpaceCastInst>(user) && user->getType() == address->getType()) {
        replace_instruction(*user, address);
        break;
      }
      address = builder.CreateAddrSpaceCast(address, variable->getType());
      phi ? phi->setIncomingValueForBlock(phi->getIncomingBlock(use), address) : use.set(address);
    }
  }
}

MapVector<Function*, Variables> find_users(Module& module) {
  SmallVector<Constant*> variables;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == shared_space) variables.push_back(&variable);
  }
  convertUsersOfConstantsToInstructions(variables);
  MapVector<Function*, Variables> users;
  for (Constant* variable : variables) {
    for (User* user : variable->users()) {
      if (auto* instruction = dyn_cast<Instruction>(user)) {
        users[instruction->getFunction()].insert(cast<GlobalVariable>(variable));
      }
    }
  }
  return users;
}

}  // namespace

void place_shared_variables(Module& module, std::vector<Kernel>& kernels, const Options& options) {
  const Effects calls(module);
  MapVector<Function*, Variables> users = find_users(module);
  DenseSet<Function*> bodies;
  for (Kernel& kernel : kernels) {
    for (const Variant* variant : kernel.variants()) bodies.insert(variant->function);
  }
  Layout common;
  for (const auto& [function, variables] : users) {
    if (bodies.contains(function)) continue;
    for (GlobalVariable* variable : variables) common.add(variable, options.sanitize_address);
    use_block_memory(*function, variables, common);
  }

  for (Kernel& kernel : kernels) {
    Variables reached;
    for (const Variant* variant : kernel.variants()) {
      for (Function* function : calls.reachable_from(*variant->function)) reached.insert_range(users.lookup(function));
    }
    reached.remove_if([](const GlobalVariable* variable) { return variable->isDeclaration(); });
    Layout own;
    for (GlobalVariable* variable : reached) {
      if (!common.offsets.contains(variable)) continue;
      own.offsets[variable] = common.offsets[variable];
      own.end = common.end;
    }
    std::uint64_t counted = 0;
    for (GlobalVariable* variable : reached) {
      own.add(variable, options.sanitize_address);
      counted = alignTo(counted, variable->getAlign().valueOrOne()) + size_of(*variable);
      if (!options.sanitize_address) continue;
      kernel.shared_variables.push_back(
          {static_cast<std::uint32_t>(own.offsets[variable]), static_cast<std::uint32_t>(size_of(*variable))});
    }
    if (counted > options.shared_memory_per_block) {
      throw Failure(formatv("Entry function '{0}' uses too much shared data ({1:x} bytes, {2:x} max)", kernel.name,
                            counted, options.shared_memory_per_block));
    }
    kernel.facts.static_shared_bytes = counted;
    kernel.facts.dynamic_shared_offset = alignTo(own.end, abi::memory_margin);
    for (const Variant* variant : kernel.variants()) {
      use_block_memory(*variant->function, users.lookup(variant->function), own);
    }
  }
}

}  // namespace cuferry::lowering::cpu
