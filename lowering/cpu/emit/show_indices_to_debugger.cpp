// show-indices-to-debugger: this pass assumes that functions have their gang parameter. It leaves threadIdx, blockIdx,
// blockDim and gridDim as variables of every function that has debug information. They are described as places in the
// gang and its block, so they cost one store a call.
#include <llvm/IR/DIBuilder.h>

#include "lowering/cpu/emit/passes.hpp"
#include "lowering/cpu/ir/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

DIType* index_type(DIBuilder& debug_info) {
  DIType* word = debug_info.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata*> members;
  for (const char* name : {"x", "y", "z"}) {
    members.push_back(
        debug_info.createMemberType(nullptr, name, nullptr, 0, 32, 0, 32 * members.size(), DINode::FlagZero, word));
  }
  return debug_info.createStructType(nullptr, "", nullptr, 0, 96, 0, DINode::FlagZero, nullptr,
                                     debug_info.getOrCreateArray(members));
}

void declare_indices(Function& function, DIBuilder& debug_info, DIType* type) {
  DISubprogram* scope = function.getSubprogram();
  IRBuilder<> builder(&function.front(), function.front().begin());
  builder.SetCurrentDebugLocation({});
  AllocaInst* gang = builder.CreateAlloca(builder.getPtrTy());
  builder.CreateStore(function.getArg(function.arg_size() - 1), gang);
  const auto declare = [&](StringRef name, std::initializer_list<std::uint64_t> offsets) {
    SmallVector<std::uint64_t> path;
    for (const std::uint64_t offset : offsets) path.append({dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset});
    debug_info.insertDeclare(gang, debug_info.createAutoVariable(scope, name, scope->getFile(), scope->getLine(), type),
                             debug_info.createExpression(path),
                             DILocation::get(function.getContext(), scope->getLine(), 0, scope),
                             builder.GetInsertPoint());
  };
  constexpr std::uint64_t block = offsetof(abi::Gang, block);
  declare("threadIdx", {offsetof(abi::Gang, thread)});
  declare("blockIdx", {block, offsetof(abi::Block, index)});
  declare("blockDim", {block, offsetof(abi::Block, size)});
  declare("gridDim", {block, offsetof(abi::Block, grid_size)});
}

}  // namespace

void show_indices_to_debugger(Module& module) {
  DIBuilder debug_info(module);
  DIType* type = index_type(debug_info);
  for (Function& function : module) {
    if (!function.isDeclaration() && function.getSubprogram()) declare_indices(function, debug_info, type);
  }
}

}  // namespace cuferry::lowering::cpu
