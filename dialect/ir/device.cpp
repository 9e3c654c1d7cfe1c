// Gives the device side's variables and conversions the meaning that they have with nvcc.
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>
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

void widen_narrow_conversions(llvm::Module& module) {
  // nvcc saturates to 32 bits and keeps the low ones: (unsigned char)300.0f is 44.
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    const intrinsic::ID id = function.getIntrinsicID();
    llvm::Type* type = function.getReturnType();
    if ((id != intrinsic::fptosi_sat && id != intrinsic::fptoui_sat) || type->getScalarSizeInBits() >= 32) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      llvm::IRBuilder<> builder(call);
      llvm::Value* wide = builder.CreateIntrinsic(type->getWithNewBitWidth(32), id, {call->getArgOperand(0)});
      call->replaceAllUsesWith(builder.CreateTrunc(wide, type));
      call->eraseFromParent();
    }
    function.eraseFromParent();
  }
}

void define_sized_shared_variables(llvm::Module& module) {
  // Only an array without a size is the dynamic shared memory. nvcc takes any other `extern` for a definition.
  for (llvm::GlobalVariable& variable : module.globals()) {
    llvm::Type* type = variable.getValueType();
    if (variable.getAddressSpace() != llvm::NVPTXAS::ADDRESS_SPACE_SHARED || !variable.isDeclaration() ||
        !type->isSized() || module.getDataLayout().getTypeAllocSize(type) == 0) {
      continue;
    }
    variable.setInitializer(llvm::UndefValue::get(type));
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

void annotate_managed_variables(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getSection() != managed_section) continue;
    variable.setSection("");
    llvm::Constant* yes = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1);
    module.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(
            llvm::MDNode::get(context, {llvm::ValueAsMetadata::get(&variable), llvm::MDString::get(context, "managed"),
                                        llvm::ValueAsMetadata::get(yes)}));
  }
}

void apply_kernel_annotations(llvm::Module& module) {
  // <cuferry/keywords.h> names the attribute in an annotation, whose entry is {function, name, file, line, arguments}.
  llvm::GlobalVariable* annotations = module.getGlobalVariable("llvm.global.annotations");
  if (!annotations) return;
  for (llvm::Value* operand : annotations->getInitializer()->operands()) {
    const auto field = [&](unsigned i) { return llvm::cast<llvm::User>(operand)->getOperand(i)->stripPointerCasts(); };
    auto* function = llvm::dyn_cast<llvm::Function>(field(0));
    llvm::StringRef name;
    if (!function || !llvm::getConstantStringInfo(field(1), name) || !name.starts_with("nvvm.")) continue;
    std::vector<std::string> values;
    if (const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(field(4))) {
      for (const llvm::Value* argument : arguments->getInitializer()->operands()) {
        values.push_back(std::to_string(llvm::cast<llvm::ConstantInt>(argument)->getZExtValue()));
      }
    }
    // A cluster without dimensions gets them at its launch.
    if (name == "nvvm.cluster_dim") values.resize(3, values.empty() ? "0" : "1");
    function->addFnAttr(name, llvm::join(values, ","));
  }
  annotations->eraseFromParent();
}

}  // namespace cuferry::dialect
