// Arithmetic on whole vectors. Inactive lanes compute too, so nothing here may trap or promise anything of them.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "lowering/cpu/ir/byte_permutes.hpp"
#include "lowering/cpu/ir/dot_products.hpp"
#include "lowering/cpu/ir/half_arithmetic.hpp"
#include "lowering/cpu/vector/lanes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool has_only_elements(const Instruction& instruction) {
  const auto is_element = [](const Value* value) { return VectorType::isValidElementType(value->getType()); };
  return is_element(&instruction) && all_of(instruction.operands(), is_element);
}

// Functions such as sin would become a call for every lane, active or not.
bool has_instructions(Intrinsic::ID id) {
  constexpr std::array calls{Intrinsic::sin,  Intrinsic::cos,    Intrinsic::tan,     Intrinsic::asin,  Intrinsic::acos,
                             Intrinsic::atan, Intrinsic::atan2,  Intrinsic::sinh,    Intrinsic::cosh,  Intrinsic::tanh,
                             Intrinsic::exp,  Intrinsic::exp2,   Intrinsic::exp10,   Intrinsic::log,   Intrinsic::log2,
                             Intrinsic::pow,  Intrinsic::powi,   Intrinsic::log10,   Intrinsic::ldexp, Intrinsic::frexp,
                             Intrinsic::modf, Intrinsic::sincos, Intrinsic::sincospi};
  return isTriviallyScalarizable(id, nullptr) && !is_contained(calls, id);
}

Value* call_intrinsic(Lanes& lanes, IntrinsicInst& original) {
  const Intrinsic::ID id = original.getIntrinsicID();
  const auto is_vector = [](const Value* argument) { return argument->getType()->isVectorTy(); };
  if (!has_instructions(id) || any_of(original.args(), is_vector)) return nullptr;
  SmallVector<Value*> arguments;
  for (const Use& argument : original.args()) {
    const bool is_flag = original.paramHasAttr(argument.getOperandNo(), Attribute::ImmArg);
    arguments.push_back(is_flag ? argument.get() : lanes.vector(argument));
  }
  return lanes.builder.CreateIntrinsic(lanes.vector_type(original.getType()), id, arguments,
                                       isa<FPMathOperator>(original) ? &original : nullptr);
}

// Only a vector's bits as one number, and back: the scalariser leaves no other cast of a vector.
Value* reinterpret(Lanes& lanes, BitCastInst& original) {
  Lanes::Builder& builder = lanes.builder;
  auto* from = dyn_cast<FixedVectorType>(original.getSrcTy());
  auto* to = dyn_cast<FixedVectorType>(original.getDestTy());
  if (from && to) return nullptr;
  const FixedVectorType* parts = from ? from : to;
  const unsigned bits = parts->getScalarSizeInBits();
  Type* part = lanes.vector_type(builder.getIntNTy(bits));
  Type* whole = lanes.vector_type(builder.getIntNTy(bits * parts->getNumElements()));
  Value* source = lanes.vector(original.getOperand(0));
  Value* result = Constant::getNullValue(from ? whole : lanes.vector_type(to));
  for (unsigned i = 0; i < parts->getNumElements(); ++i) {
    if (from) {
      Value* piece = builder.CreateBitCast(builder.CreateFreeze(builder.CreateExtractValue(source, i)), part);
      result = builder.CreateOr(result, builder.CreateShl(builder.CreateZExt(piece, whole), i * bits));
    } else {
      Value* piece = builder.CreateTrunc(builder.CreateLShr(builder.CreateBitCast(source, whole), i * bits), part);
      result =
          builder.CreateInsertValue(result, builder.CreateBitCast(piece, lanes.vector_type(to->getElementType())), i);
    }
  }
  return from ? builder.CreateBitCast(result, lanes.vector_type(original.getType())) : result;
}

// A field of a 128-bit number, vectors of which the code generator would take apart lane by lane.
Value* take_field(Lanes& lanes, TruncInst& original) {
  Value* whole = original.getOperand(0);
  const unsigned bits = original.getType()->getIntegerBitWidth();
  if (!whole->getType()->isIntegerTy(128) || (bits != 32 && bits != 64)) return nullptr;
  unsigned field = 0;
  auto* shift = dyn_cast<LShrOperator>(whole);
  if (const auto* distance = shift ? dyn_cast<ConstantInt>(shift->getOperand(1)) : nullptr;
      distance && distance->getValue().ult(128) && distance->getZExtValue() % bits == 0) {
    whole = shift->getOperand(0);
    field = distance->getZExtValue() / bits;
  }
  const unsigned fields = 128 / bits;
  Value* parts =
      lanes.builder.CreateBitCast(lanes.vector(whole), FixedVectorType::get(original.getType(), fields * lanes.width));
  return lanes.builder.CreateShuffleVector(parts, createStrideMask(field, fields, lanes.width));
}

Value* move_parts(Lanes& lanes, Instruction& original) {
  Lanes::Builder& builder = lanes.builder;
  const auto operand = [&](unsigned index) { return lanes.vector(original.getOperand(index)); };
  if (auto* extract = dyn_cast<ExtractValueInst>(&original))
    return builder.CreateExtractValue(operand(0), extract->getIndices());
  if (auto* insert = dyn_cast<InsertValueInst>(&original)) {
    Value* whole = operand(0);
    return builder.CreateInsertValue(whole, operand(1), insert->getIndices());
  }
  const auto* index = dyn_cast<ConstantInt>(original.getOperand(original.getNumOperands() - 1));
  if (!index) return nullptr;
  Value* whole = operand(0);
  return isa<ExtractElementInst>(original) ? builder.CreateExtractValue(whole, index->getZExtValue())
                                           : builder.CreateInsertValue(whole, operand(1), index->getZExtValue());
}

Value* widen_directly(Lanes& lanes, Instruction& original) {
  Lanes::Builder& builder = lanes.builder;
  if (isa<ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst>(original))
    return move_parts(lanes, original);
  if (auto* intrinsic = dyn_cast<IntrinsicInst>(&original)) return call_intrinsic(lanes, *intrinsic);
  if (is_byte_permute(original)) {
    const auto operand = [&](unsigned index) { return lanes.vector(original.getOperand(index)); };
    return emit_byte_permute(builder, {operand(0), operand(1), operand(2)});
  }
  if (const std::optional<Signs> signs = signs_of_dot_product(original)) {
    Value* left = lanes.vector(original.getOperand(0));
    return emit_dot_product(builder, left, lanes.vector(original.getOperand(1)), *signs);
  }
  if (const std::optional<HalfOperation> operation = half_operation_of(original)) {
    return emit_half_operation(builder, *operation, map_to_vector(cast<CallInst>(original).args(), [&](Value* operand) {
                                 return lanes.vector(operand);
                               }));
  }
  const bool is_choice = isa<SelectInst>(original) && !original.getOperand(0)->getType()->isVectorTy();
  if (!is_choice && !has_only_elements(original)) {
    return isa<BitCastInst>(original) ? reinterpret(lanes, cast<BitCastInst>(original)) : nullptr;
  }
  if (Value* field = isa<TruncInst>(original) ? take_field(lanes, cast<TruncInst>(original)) : nullptr) return field;
  if (original.isIntDivRem()) return emit_division(lanes, original);
  if (original.getOpcode() == Instruction::FRem || isa<CallInst>(original)) return nullptr;

  // What is uniform stays scalar where LLVM allows it: a gather then finds its base.
  SmallVector<Value*> operands;
  for (const Use& operand : original.operands()) {
    const bool may_be_scalar = isa<GetElementPtrInst>(original) || (is_choice && operand.getOperandNo() == 0);
    operands.push_back(may_be_scalar && lanes.shape(operand).is_uniform() ? lanes.base(operand)
                                                                          : lanes.vector(operand));
  }
  const IRBuilderBase::FastMathFlagGuard restore(builder);
  if (isa<FPMathOperator>(original)) builder.setFastMathFlags(original.getFastMathFlags());
  Type* type = lanes.vector_type(original.getType());
  if (is_choice) return lanes.select(operands[0], operands[1], operands[2]);
  if (auto* test = dyn_cast<CmpInst>(&original))
    return builder.CreateCmp(test->getPredicate(), operands[0], operands[1]);
  if (auto* cast = dyn_cast<CastInst>(&original)) {
    return builder.CreateCast(extends_sign(original) ? Instruction::SExt : cast->getOpcode(), operands[0], type);
  }
  if (auto* address = dyn_cast<GetElementPtrInst>(&original)) {
    Value* result = builder.CreateGEP(address->getSourceElementType(), operands[0], ArrayRef(operands).drop_front());
    return result->getType()->isVectorTy() ? result : lanes.splat(result);
  }
  if (isa<FreezeInst>(original)) return builder.CreateFreeze(operands[0]);
  return builder.CreateNAryOp(original.getOpcode(), operands);
}

// Where the pieces follow each other at both ends, a full gang copies them as one.
Value* copy_pieces(Lanes& lanes, MemCpyInst& copy, std::int64_t length) {
  Lanes::Builder& builder = lanes.builder;
  Value* follow = lanes.all_active();
  for (Value* end : {copy.getRawDest(), copy.getRawSource()}) {
    if (!lanes.shape(end).is_linear() || lanes.shape(end).stride != length) return lanes.run_in_each_lane(copy);
    follow = builder.CreateAnd(follow, lanes.emitted(end).valid);
  }
  const auto as_one = [&] {
    return builder.CreateMemCpyInline(lanes.base(copy.getRawDest()), copy.getDestAlign(),
                                      lanes.base(copy.getRawSource()), copy.getSourceAlign(),
                                      builder.getInt64(length * lanes.width));
  };
  return lanes.either(follow, as_one, [&] { return lanes.run_in_each_lane(copy); });
}

}  // namespace

Value* widen(Lanes& lanes, Instruction& original) {
  // expand-for-lanes has left a copy of a known size only if its ends are in different kinds of memory.
  auto* copy = dyn_cast<MemCpyInst>(&original);
  if (const auto* length = copy ? dyn_cast<ConstantInt>(copy->getLength()) : nullptr; length && length->equalsInt(16))
    return copy_pieces(lanes, *copy, length->getSExtValue());
  Value* result = widen_directly(lanes, original);
  return result ? result : lanes.run_in_each_lane(original);
}

}  // namespace cuferry::lowering::cpu
