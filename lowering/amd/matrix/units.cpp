// The layouts are those of AMD's manuals of the instruction sets, and of its Matrix Instruction Calculator.
#include "lowering/amd/matrix/units.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "lowering/amd/matrix/lanes.hpp"

namespace cuferry::lowering::amd::matrix {

using namespace llvm;

namespace {

constexpr StringLiteral product_of_floats = "llvm.amdgcn.mfma.f32.16x16x4f32";

// The first row that fits is taken. The instruction for floats holds tf32 exactly.
constexpr Unit units[] = {
    {9010, 9010, Unit::cdna, "f16", 2, "llvm.amdgcn.mfma.f32.16x16x16f16", true},
    {9010, 9010, Unit::cdna, "bf16", 2, "llvm.amdgcn.mfma.f32.16x16x16bf16.1k", true},
    {9008, 9008, Unit::cdna, "f16", 2, "llvm.amdgcn.mfma.f32.16x16x16f16"},
    {9008, 9008, Unit::cdna, "bf16", 1, "llvm.amdgcn.mfma.f32.16x16x8bf16"},
    {9008, 9008, Unit::cdna, "tf32", 1, product_of_floats},
    {9010, 9010, Unit::cdna, "tf32", 1, product_of_floats},
    {9008, 9008, Unit::cdna, "s8", 1, "llvm.amdgcn.mfma.i32.16x16x16i8"},
    {9010, 9010, Unit::cdna, "s8", 1, "llvm.amdgcn.mfma.i32.16x16x16i8"},
    {9402, 9500, Unit::cdna, "f16", 2, "llvm.amdgcn.mfma.f32.16x16x16f16"},
    {9402, 9500, Unit::cdna, "bf16", 2, "llvm.amdgcn.mfma.f32.16x16x16bf16.1k"},
    {9402, 9402, Unit::cdna, "tf32", 2, "llvm.amdgcn.mfma.f32.16x16x8.xf32"},
    {9500, 9500, Unit::cdna, "tf32", 1, product_of_floats},
    {9402, 9500, Unit::cdna, "s8", 2, "llvm.amdgcn.mfma.i32.16x16x32.i8"},
    {11000, 11599, Unit::rdna3, "f16", 8, "llvm.amdgcn.wmma.f32.16x16x16.f16"},
    {11000, 11599, Unit::rdna3, "bf16", 8, "llvm.amdgcn.wmma.f32.16x16x16.bf16"},
    {11000, 11599, Unit::rdna3, "s8", 4, "llvm.amdgcn.wmma.i32.16x16x16.iu8"},
    {12000, 12099, Unit::rdna4, "f16", 4, "llvm.amdgcn.wmma.f32.16x16x16.f16"},
    {12000, 12099, Unit::rdna4, "bf16", 4, "llvm.amdgcn.wmma.f32.16x16x16.bf16"},
    {12000, 12099, Unit::rdna4, "s8", 2, "llvm.amdgcn.wmma.i32.16x16x16.iu8"},
};

Value* as_pairs(IRBuilder<>& builder, Value* words, Type* element) {
  const unsigned count = cast<FixedVectorType>(words->getType())->getNumElements();
  return builder.CreateBitCast(words, FixedVectorType::get(element, 2 * count));
}

Value* call_mfma(IRBuilder<>& builder, StringRef name, Value* a, Value* b, Value* sums) {
  const Intrinsic::ID id = Intrinsic::lookupIntrinsicID(name);
  Type* type = Intrinsic::getType(builder.getContext(), id)->getParamType(0);
  Value* none = builder.getInt32(0);
  return builder.CreateIntrinsic(
      id, {builder.CreateBitCast(b, type), builder.CreateBitCast(a, type), sums, none, none, none});
}

Value* call_wmma(IRBuilder<>& builder, const Unit& unit, const MatrixProduct& product, Value* a, Value* b,
                 Value* sums) {
  const Intrinsic::ID id = Intrinsic::lookupIntrinsicID(unit.intrinsic);
  if (unit.type == "s8") {
    return builder.CreateIntrinsic(
        sums->getType(), id,
        {builder.getInt1(product.b == "s8"), b, builder.getInt1(product.a == "s8"), a, sums, builder.getFalse()});
  }
  Type* element = unit.type == "f16" ? builder.getHalfTy() : builder.getInt16Ty();
  return builder.CreateIntrinsic(sums->getType(), id,
                                 {as_pairs(builder, b, element), as_pairs(builder, a, element), sums});
}

// MFMA's bytes have signs, so an unsigned one is the sum of three.
Values signed_terms(IRBuilder<>& builder, Value* words, StringRef type) {
  if (type != "u8") return {words};
  Value* quarter = ConstantInt::get(words->getType(), 0x40404040);
  return {builder.CreateXor(words, 0x80808080), quarter, quarter};
}

Value* multiply_as_floats(IRBuilder<>& builder, const Unit& unit, Value* a, Value* b, Value* sums) {
  const auto element = [&](Value* words, unsigned index) {
    Value* bits = builder.CreateExtractElement(as_pairs(builder, words, builder.getInt16Ty()), index);
    if (unit.type == "bf16") return builder.CreateShl(builder.CreateZExt(bits, builder.getInt32Ty()), 16);
    return builder.CreateFPExt(builder.CreateBitCast(bits, builder.getHalfTy()), builder.getFloatTy());
  };
  for (unsigned i = 0; i < 2 * unit.words; ++i) {
    Value* left = element(a, i);
    sums = call_mfma(builder, product_of_floats, left, element(b, i), sums);
  }
  return sums;
}

// A function, so that the caller's blocks stay as they are until it is inlined. It takes whether there are denormals,
// then A, B and the sums for each warp.
Function* exact_product(Module& module, const Unit& unit, ArrayRef<Value*> arguments) {
  const std::string name = ("__cuferry_exact_product." + unit.type).str();
  if (Function* known = module.getFunction(name)) return known;
  LLVMContext& context = module.getContext();
  SmallVector<Type*> parameters;
  for (const Value* argument : arguments) parameters.push_back(argument->getType());
  Function* function = Function::Create(FunctionType::get(ArrayType::get(parameters.back(), 2), parameters, false),
                                        GlobalValue::InternalLinkage, name, module);
  function->addFnAttr(Attribute::AlwaysInline);
  function->setConvergent();
  BasicBlock* entry = BasicBlock::Create(context, "", function);
  BasicBlock* rare = BasicBlock::Create(context, "", function);
  BasicBlock* usual = BasicBlock::Create(context, "", function);
  IRBuilder<> builder(entry);
  builder.CreateCondBr(function->getArg(0), rare, usual, MDBuilder(context).createUnlikelyBranchWeights());
  // The rare way leaves zeros to multiply. With a way each, the sums would be copied in both.
  builder.SetInsertPoint(rare);
  Values operands;
  for (const unsigned first : {1, 4}) {
    Value *a = function->getArg(first), *zeros = Constant::getNullValue(a->getType());
    operands.append(
        {zeros, zeros, multiply_as_floats(builder, unit, a, function->getArg(first + 1), function->getArg(first + 2))});
  }
  builder.CreateBr(usual);
  builder.SetInsertPoint(usual);
  for (auto [operand, given] : zip(operands, drop_begin(function->args()))) {
    PHINode* either = builder.CreatePHI(given.getType(), 2);
    either->addIncoming(&given, entry);
    either->addIncoming(std::exchange(operand, either), rare);
  }
  const Values results{call_mfma(builder, unit.intrinsic, operands[0], operands[1], operands[2]),
                       call_mfma(builder, unit.intrinsic, operands[3], operands[4], operands[5])};
  builder.CreateAggregateRet(results.data(), results.size());
  return function;
}

// Times -2, the bits of a number lose their sign, zero stays the smallest, and the denormals become the largest.
Value* finds_denormals(IRBuilder<>& builder, const Unit& unit, const Spread& words) {
  auto* pair = FixedVectorType::get(builder.getInt16Ty(), 2);
  // Empty assembly hides the factor, or one multiplication would become two instructions.
  auto* hiding =
      InlineAsm::get(FunctionType::get(builder.getInt32Ty(), builder.getInt32Ty(), false), "", "=s,0", false);
  CallInst* factor = builder.CreateCall(hiding, builder.getInt32(0xfffefffe));
  factor->setDoesNotAccessMemory();
  factor->setDoesNotThrow();
  factor->addFnAttr(Attribute::WillReturn);
  Value* largest = nullptr;
  for (Value* vector : words) {
    Value* frozen = builder.CreateFreeze(vector);
    for (unsigned i = 0; i < unit.words; ++i) {
      Value* rank = builder.CreateMul(builder.CreateBitCast(builder.CreateExtractElement(frozen, i), pair),
                                      builder.CreateBitCast(factor, pair));
      largest = largest ? builder.CreateBinaryIntrinsic(Intrinsic::umax, largest, rank) : rank;
    }
  }
  const unsigned least_normal = unit.type == "f16" ? 0x400 : 0x80;
  Value* found =
      builder.CreateICmpUGT(builder.CreateIntMaxReduce(largest), builder.getInt16(0x10000 - 2 * least_normal));
  return builder.CreateIsNotNull(ballot(builder, found, 32 * unit.warps()));
}

}  // namespace

OperandPlace Unit::operand_place(Role role, Order order, unsigned warp, unsigned lane, unsigned word) const {
  const unsigned group = lane / 16 % groups();
  const unsigned along = order == Order::contiguous ? group * words + word : word * groups() + group;
  if (role == Role::a) return {(lane / 8 % 2) ^ warp, lane % 8, along};
  // The sums of this line of B are in register `held % sums()` of the lanes of group `held / sums()`.
  const unsigned held = family == rdna3 ? lane % 2 * 8 + lane % 16 / 2 : lane % 16;
  return {(held / 2 % 2) ^ warp, held / 4 * 2 + held % 2, along};
}

SumPlace Unit::sum_place(unsigned warp, unsigned lane, unsigned pair) const {
  const unsigned held = lane / 16 * sums() + 2 * pair;
  return {(lane / 8 % 2) ^ warp, (held / 2 % 2) ^ warp, lane % 8 * 4 + held / 4};
}

const Unit* find_unit(const Architecture& architecture, const MatrixProduct& product) {
  const auto with_sign = [](StringRef type) { return type == "u8" ? "s8" : type; };
  const Unit* found = find_if(units, [&](const Unit& unit) {
    return architecture.isa_version >= unit.first_version && architecture.isa_version <= unit.last_version &&
           with_sign(product.a) == unit.type && with_sign(product.b) == unit.type;
  });
  return found == std::end(units) ? nullptr : found;
}

Operand make_operand(IRBuilder<>& builder, const Unit& unit, const Spread& words) {
  Operand operand{words};
  if (unit.type == "tf32") {
    for (Value*& vector : operand.words) vector = builder.CreateAnd(vector, 0xffffe000);
  }
  // --ftz asks for the hardware's way with denormals.
  const DenormalMode mode = builder.GetInsertBlock()->getParent()->getDenormalMode(APFloat::IEEEsingle());
  if (unit.flushes_denormals && !mode.inputsAreZero()) operand.has_denormals = finds_denormals(builder, unit, words);
  return operand;
}

Spread multiply(IRBuilder<>& builder, const Unit& unit, const MatrixProduct& product, const Operand& a,
                const Operand& b, Spread sums) {
  if (a.has_denormals) {
    Values arguments{builder.CreateOr(a.has_denormals, b.has_denormals)};
    for (const auto [left, right, start] : zip(a.words, b.words, sums)) arguments.append({left, right, start});
    Value* both = builder.CreateCall(exact_product(*builder.GetInsertBlock()->getModule(), unit, arguments), arguments);
    return {builder.CreateExtractValue(both, 0), builder.CreateExtractValue(both, 1)};
  }
  if (unit.family != Unit::cdna) return {call_wmma(builder, unit, product, a.words[0], b.words[0], sums[0])};
  for (auto [left, right, total] : zip(a.words, b.words, sums)) {
    for (Value* row : signed_terms(builder, left, product.a)) {
      for (Value* column : signed_terms(builder, right, product.b)) {
        total = call_mfma(builder, unit.intrinsic, row, column, total);
      }
    }
  }
  return sums;
}

}  // namespace cuferry::lowering::amd::matrix
