// read-builtin-variables: our headers declare threadIdx and its kin as undefined variables, so that a program may copy
// them and take their addresses, as with nvcc. This pass assumes that nothing writes to them, and leaves no use of
// them.
//
//   load i32, ptr @threadIdx   ->   call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <array>
#include <utility>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

namespace intrinsic = llvm::Intrinsic;

struct BuiltinVariable {
  llvm::StringRef name;
  std::array<intrinsic::ID, 3> fields;
};

constexpr std::array builtin_variables = {
    BuiltinVariable{"threadIdx",
                    {intrinsic::nvvm_read_ptx_sreg_tid_x, intrinsic::nvvm_read_ptx_sreg_tid_y,
                     intrinsic::nvvm_read_ptx_sreg_tid_z}},
    BuiltinVariable{"blockIdx",
                    {intrinsic::nvvm_read_ptx_sreg_ctaid_x, intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                     intrinsic::nvvm_read_ptx_sreg_ctaid_z}},
    BuiltinVariable{"blockDim",
                    {intrinsic::nvvm_read_ptx_sreg_ntid_x, intrinsic::nvvm_read_ptx_sreg_ntid_y,
                     intrinsic::nvvm_read_ptx_sreg_ntid_z}},
    BuiltinVariable{"gridDim",
                    {intrinsic::nvvm_read_ptx_sreg_nctaid_x, intrinsic::nvvm_read_ptx_sreg_nctaid_y,
                     intrinsic::nvvm_read_ptx_sreg_nctaid_z}},
};

// The usual use, a load of one field, becomes a read of its register.
void replace_field_loads(llvm::Value& address, uint64_t offset, const BuiltinVariable& builtin,
                         const llvm::DataLayout& layout) {
  for (llvm::User* user : llvm::make_early_inc_range(address.users())) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) {
      if (!load->getType()->isIntegerTy(32) || offset % 4 != 0 || offset / 4 >= builtin.fields.size()) continue;
      load->replaceAllUsesWith(llvm::IRBuilder<>(load).CreateIntrinsic(builtin.fields[offset / 4], {}));
      load->eraseFromParent();
    } else if (llvm::isa<llvm::AddrSpaceCastOperator>(user)) {
      replace_field_loads(*user, offset, builtin, layout);
    } else if (auto* field = llvm::dyn_cast<llvm::GEPOperator>(user)) {
      llvm::APInt step(layout.getIndexTypeSizeInBits(field->getType()), 0);
      if (field->accumulateConstantOffset(layout, step)) {
        replace_field_loads(*user, offset + step.getZExtValue(), builtin, layout);
      }
    }
  }
}

llvm::Value* make_local_copy(llvm::Function& function, const BuiltinVariable& builtin) {
  llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  llvm::Type* type = llvm::ArrayType::get(builder.getInt32Ty(), builtin.fields.size());
  llvm::Value* copy = builder.CreateAlloca(type);
  builder.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (unsigned i = 0; i < builtin.fields.size(); ++i) {
    builder.CreateStore(builder.CreateIntrinsic(builtin.fields[i], {}), builder.CreateConstGEP2_32(type, copy, 0, i));
  }
  return copy;
}

// Any other use gets the address of a copy in its function's frame.
void replace_addresses(llvm::GlobalVariable& variable, const BuiltinVariable& builtin) {
  variable.removeDeadConstantUsers();
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::Function*, llvm::Value*> copies;
  for (llvm::User* user : llvm::make_early_inc_range(variable.users())) {
    auto* generic = llvm::dyn_cast<llvm::AddrSpaceCastInst>(user);
    if (!generic) continue;
    llvm::Function& function = *generic->getFunction();
    llvm::Value*& copy = copies[&function];
    if (!copy) copy = make_local_copy(function, builtin);
    generic->replaceAllUsesWith(copy);
    generic->eraseFromParent();
  }
}

// A function that returns such an address is inlined first, so that the copy is in its caller's frame.
void inline_address_returns(llvm::GlobalVariable& variable) {
  for (bool changed = true; std::exchange(changed, false);) {
    variable.removeDeadConstantUsers();
    llvm::convertUsersOfConstantsToInstructions({&variable});
    llvm::SmallSetVector<llvm::Function*, 4> returning;
    for (llvm::User* user : variable.users()) {
      auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      if (instruction && instruction->getFunction()->getReturnType()->isPointerTy()) {
        returning.insert(instruction->getFunction());
      }
    }
    for (llvm::Function* function : returning) {
      for (llvm::User* user : llvm::make_early_inc_range(function->users())) {
        auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        if (!call || call->getCalledFunction() != function || returning.contains(call->getFunction())) continue;
        llvm::InlineFunctionInfo info;
        if (llvm::InlineFunction(*call, info).isSuccess()) changed = true;
      }
    }
  }
}

}  // namespace

void read_builtin_variables(llvm::Module& module) {
  for (const BuiltinVariable& builtin : builtin_variables) {
    llvm::GlobalVariable* variable = module.getGlobalVariable(builtin.name);
    if (!variable || !variable->isDeclaration()) continue;
    replace_field_loads(*variable, 0, builtin, module.getDataLayout());
    inline_address_returns(*variable);
    replace_addresses(*variable, builtin);
    if (variable->use_empty()) variable->eraseFromParent();
  }
}

}  // namespace cuferry::dialect
