// narrow-long-double: nvcc folds constants of `long double` as the host does, so that both sides agree on them. At run
// time the device computes in `double`, and keeps that in the first half of the host's 16 bytes. This pass assumes that
// the front end used the host's type: x86_fp80, or fp128 on Arm. It leaves none of that: arithmetic is on `double`, and
// what is only stored or passed on is an i128.
//
//   %sum = fadd x86_fp80 %a, 0xK3FFF8000000000000000   becomes   %sum = fadd double %a.low, 1.0
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/TypeFinder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/signatures.hpp"

namespace cuferry::dialect {
namespace {

// Tells the values of the host's type.
struct IsLong {
  bool operator()(const llvm::Value* value) const { return value->getType() == type; }
  const llvm::Type* type;
};

// The buffer of a printf holds a `double`, as with nvcc.
bool is_printf_buffer(const llvm::Type* type) {
  const auto* structure = llvm::dyn_cast<llvm::StructType>(type);
  return structure && structure->hasName() && structure->getName().starts_with("printf_args");
}

class StorageMapper final : public llvm::ValueMapTypeRemapper, public llvm::ValueMaterializer {
 public:
  explicit StorageMapper(IsLong is_long) : is_long_(is_long) {}

  llvm::Type* remapType(llvm::Type* type) override {
    if (type == is_long_.type) return llvm::Type::getInt128Ty(type->getContext());
    if (type->getNumContainedTypes() == 0) return type;
    if (llvm::Type* known = types_.lookup(type)) return known;
    llvm::SmallVector<llvm::Type*> parts;
    for (llvm::Type* part : type->subtypes()) {
      const bool is_printed = part == is_long_.type && is_printf_buffer(type);
      parts.push_back(is_printed ? llvm::Type::getDoubleTy(type->getContext()) : remapType(part));
    }
    return types_[type] = llvm::equal(parts, type->subtypes()) ? type : with_parts(type, parts);
  }

  llvm::Value* materialize(llvm::Value* value) override {
    const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(value);
    if (!constant || !is_long_(constant)) return nullptr;
    llvm::APFloat narrow = constant->getValue();
    bool is_inexact = false;
    narrow.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &is_inexact);
    return llvm::ConstantInt::get(value->getContext(), narrow.bitcastToAPInt().zext(128));
  }

 private:
  static llvm::Type* with_parts(llvm::Type* type, llvm::ArrayRef<llvm::Type*> parts) {
    if (auto* function = llvm::dyn_cast<llvm::FunctionType>(type)) {
      return llvm::FunctionType::get(parts.front(), parts.drop_front(), function->isVarArg());
    }
    if (type->isArrayTy()) return llvm::ArrayType::get(parts.front(), type->getArrayNumElements());
    if (auto* vector = llvm::dyn_cast<llvm::VectorType>(type)) return llvm::VectorType::get(parts.front(), vector);
    return llvm::StructType::get(type->getContext(), parts, llvm::cast<llvm::StructType>(type)->isPacked());
  }

  IsLong is_long_;
  llvm::DenseMap<llvm::Type*, llvm::Type*> types_;
};

bool mentions_long_double(llvm::Module& module, StorageMapper& mapper, IsLong is_long) {
  const auto holds = [&](llvm::Type* type) { return mapper.remapType(type) != type; };
  llvm::TypeFinder structures;
  structures.run(module, /*onlyNamed=*/false);
  if (llvm::any_of(structures, holds)) return true;
  if (llvm::any_of(module.global_values(), [&](const auto& global) { return holds(global.getValueType()); }))
    return true;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (is_long(&instruction) || llvm::any_of(instruction.operand_values(), is_long) ||
          (slot && holds(slot->getAllocatedType())) || (address && holds(address->getSourceElementType()))) {
        return true;
      }
    }
  }
  return false;
}

llvm::Value* widen(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type) {
  if (value->getType() == type) return value;
  if (!type->isStructTy()) return builder.CreateFPExt(value, type);
  llvm::Value* whole = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < type->getStructNumElements(); ++i) {
    llvm::Value* part = widen(builder, builder.CreateExtractValue(value, i), type->getStructElementType(i));
    whole = builder.CreateInsertValue(whole, part, i);
  }
  return whole;
}

// Returns the same operation on `double`, or null for one that only moves values.
llvm::Value* compute_in_double(llvm::Instruction& instruction, llvm::IRBuilder<>& builder, IsLong is_long) {
  const auto narrow_type = [&](llvm::Type* type) { return type == is_long.type ? builder.getDoubleTy() : type; };
  const auto narrow = [&](llvm::Value* value) {
    return is_long(value) ? builder.CreateFPTrunc(value, builder.getDoubleTy()) : value;
  };
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(store->getPointerOperand()));
    if (!slot || !is_printf_buffer(slot->getAllocatedType())) return nullptr;
    return builder.CreateStore(narrow(store->getValueOperand()), store->getPointerOperand());
  }
  if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    llvm::SmallVector<llvm::Type*> types;
    llvm::Intrinsic::getIntrinsicSignature(call->getCalledFunction(), types);
    llvm::transform(types, types.begin(), narrow_type);
    return builder.CreateIntrinsic(call->getIntrinsicID(), types, llvm::map_to_vector(call->args(), narrow), call);
  }
  if (llvm::isa<llvm::BitCastInst>(instruction) && is_long(instruction.getOperand(0))) {
    // clang reads the sign this way, from the top bit.
    llvm::Value* bits = builder.CreateBitCast(narrow(instruction.getOperand(0)), builder.getInt64Ty());
    return builder.CreateShl(builder.CreateZExt(bits, instruction.getType()), is_long.type->getScalarSizeInBits() - 64);
  }
  if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) {
    return builder.CreateCast(cast->getOpcode(), narrow(cast->getOperand(0)), narrow_type(cast->getType()));
  }
  if (!llvm::isa<llvm::UnaryOperator, llvm::BinaryOperator, llvm::FCmpInst>(instruction)) return nullptr;
  llvm::Instruction* copy = instruction.clone();
  for (llvm::Use& operand : copy->operands()) operand = narrow(operand);
  copy->mutateType(narrow_type(copy->getType()));
  return builder.Insert(copy);
}

// Afterwards the type is only moved, and converted to and from `double`. Those conversions are returned.
std::vector<llvm::Instruction*> narrow_operations(llvm::Function& function, IsLong is_long) {
  const auto is_concerned = [&](const llvm::Instruction& instruction) {
    return is_long(&instruction) || llvm::any_of(instruction.operand_values(), is_long);
  };
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (!is_concerned(instruction)) continue;
    llvm::IRBuilder<> builder(&instruction);
    llvm::Value* result = compute_in_double(instruction, builder, is_long);
    if (!result) continue;
    instruction.replaceAllUsesWith(widen(builder, result, instruction.getType()));
    instruction.eraseFromParent();
  }
  std::vector<llvm::Instruction*> conversions;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::CastInst>(instruction) && is_concerned(instruction)) conversions.push_back(&instruction);
  }
  return conversions;
}

void retype(llvm::Function& old, StorageMapper& mapper) {
  for (llvm::Argument& argument : old.args()) {
    llvm::Type* type = argument.getParamByValType();
    if (!type) continue;
    argument.removeAttr(llvm::Attribute::ByVal);
    argument.addAttr(llvm::Attribute::getWithByValType(old.getContext(), mapper.remapType(type)));
  }
  auto* type = llvm::cast<llvm::FunctionType>(mapper.remapType(old.getFunctionType()));
  if (type == old.getFunctionType()) return;
  if (!old.isIntrinsic()) {
    llvm::Function& function = move_to_function_of_type(old, type);
    for (auto [before, after] : llvm::zip(old.args(), function.args())) before.replaceAllUsesWith(&after);
  }
  old.eraseFromParent();
}

}  // namespace

void narrow_long_double(llvm::Module& module, bool is_quadruple) {
  llvm::LLVMContext& context = module.getContext();
  const IsLong is_long{is_quadruple ? llvm::Type::getFP128Ty(context) : llvm::Type::getX86_FP80Ty(context)};
  StorageMapper storage(is_long);
  if (!mentions_long_double(module, storage, is_long)) return;
  std::vector<llvm::Instruction*> conversions;
  for (llvm::Function& function : module) llvm::append_range(conversions, narrow_operations(function, is_long));

  llvm::ValueToValueMapTy values;
  llvm::ValueMapper mapper(values, llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals, &storage, &storage);
  for (llvm::GlobalVariable& variable : module.globals()) {
    const bool is_defined = variable.hasInitializer();
    llvm::Type* type = storage.remapType(variable.getValueType());
    if (!is_defined && type == variable.getValueType()) continue;
    variable.replaceInitializer(is_defined ? mapper.mapConstant(*variable.getInitializer())
                                           : llvm::PoisonValue::get(type));
    if (!is_defined) variable.setInitializer(nullptr);
  }
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) mapper.remapFunction(function);
  }
  for (llvm::Instruction* conversion : conversions) {
    llvm::IRBuilder<> builder(conversion);
    llvm::Value* operand = conversion->getOperand(0);
    llvm::Type* type = conversion->getType();
    conversion->replaceAllUsesWith(
        type->isDoubleTy() ? builder.CreateBitCast(builder.CreateTrunc(operand, builder.getInt64Ty()), type)
                           : builder.CreateZExt(builder.CreateBitCast(operand, builder.getInt64Ty()), type));
    conversion->eraseFromParent();
  }
  values.clear();
  for (llvm::Function& function : llvm::make_early_inc_range(module)) retype(function, storage);
}

}  // namespace cuferry::dialect
