// Floating-point arithmetic in every format and rounding mode. Instructions marked .approx give a result at least as
// close as the hardware's, not the same bits.
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/MDBuilder.h>

#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Value* number(Value* like, double value) { return llvm::ConstantFP::get(like->getType(), value); }

// The hardware flushes a result that is below the smallest normal number when rounded to full precision, even if
// rounding it as a denormal would reach that number. Doubled, such a result has full precision.
Value* zero_if_tiny(Emitter& e, Value* wide, Type type, Rounding rounding) {
  Value* doubled = narrow(e, e.ir.CreateFAdd(wide, wide), type, rounding);
  const auto high_exponent = llvm::APInt::getBitsSet(type.width, type.fraction_bits + 1, type.width - 1);
  Value* is_tiny = e.ir.CreateIsNull(e.ir.CreateAnd(e.resize(doubled, type.width), high_exponent));
  return e.ir.CreateSelect(is_tiny, e.ir.CreateCopySign(number(wide, 0), wide), wide);
}

// Reads `arity` operands, applies `operation` to each set of elements, and finishes as the modifiers say.
template <class Operation>
void elementwise(Emitter& e, unsigned arity, Rounding rounding, Operation operation) {
  const bool ftz = e.take("ftz");
  const bool saturates = e.take("sat");
  const bool relu = e.take("relu");
  const Type type = e.take_type(Type::floating, 16);
  if (type.width == 8 || type == tf32) throw Error("there is no arithmetic in this type");
  llvm::SmallVector<Values, 3> operands;
  for (unsigned i = 1; i <= arity; ++i) operands.push_back(read_floats(e, i, type, ftz));
  Values results;
  for (unsigned i = 0; i < type.count; ++i) {
    Values inputs;
    for (const Values& operand : operands) inputs.push_back(operand[i]);
    Value* result = operation(inputs, type.element());
    if (saturates) result = saturate(e, result);
    if (relu) result = rectify(e, result);
    const bool is_wider = result->getType()->getPrimitiveSizeInBits() > type.width;
    if (ftz && is_wider) result = zero_if_tiny(e, result, type.element(), rounding);
    result = narrow(e, result, type.element(), rounding);
    results.push_back(ftz ? flush(e, result, type) : result);
  }
  e.write(0, e.join(results), type);
}

Value* round_to_nearest(Emitter& e, llvm::StringRef name, const Values& x) {
  auto& ir = e.ir;
  if (name == "add") return ir.CreateFAdd(x[0], x[1]);
  if (name == "sub") return ir.CreateFSub(x[0], x[1]);
  if (name == "mul") return ir.CreateFMul(x[0], x[1]);
  if (name == "div") return ir.CreateFDiv(x[0], x[1]);
  if (name == "rcp") return ir.CreateFDiv(number(x[0], 1), x[0]);
  if (name == "sqrt") return ir.CreateUnaryIntrinsic(Intrinsic::sqrt, x[0]);
  return ir.CreateIntrinsic(x[0]->getType(), Intrinsic::fma, x);
}

// The result as a double: final if `type` is f64, and otherwise fit to be rounded once more.
Value* round_through_library(Emitter& e, llvm::StringRef name, Values x, Type type, Rounding rounding) {
  auto& ir = e.ir;
  for (Value*& input : x) input = ir.CreateFPExt(input, ir.getDoubleTy());
  const bool is_sum = name != "mul" && name != "div" && name != "rcp" && name != "sqrt";
  // A double holds the product of floats exactly, and their quotient or root is never close enough to a float to harm.
  if (type != f64 && !is_sum) return round_to_nearest(e, name, x);
  if (name == "sub") x[1] = ir.CreateFNeg(x[1]);
  if (name == "add" || name == "sub") x.insert(x.begin(), number(x[0], 1));
  if (name == "rcp") x.insert(x.begin(), number(x[0], 1));
  // The zero that leaves the sign of a zero product alone.
  if (name == "mul") x.push_back(number(x[0], rounding == Rounding::down ? 0.0 : -0.0));
  x.push_back(ir.getInt32(static_cast<int>(rounding)));
  const char* function = type != f64               ? "fma_to_odd"
                         : name == "sqrt"          ? "sqrt"
                         : is_sum || name == "mul" ? "fma"
                                                   : "divide";
  return e.call(llvm::Twine("ptx_") + function, ir.getDoubleTy(), x);
}

// Returns whether the instruction is a plain sum or product of halves, which it has then written as one operation.
bool compute_in_halves(Emitter& e, llvm::StringRef name, unsigned arity) {
  const bool has_bfloats = e.back_end().computes_in_bfloats && (e.has("bf16") || e.has("bf16x2"));
  if (!e.options.is_for_back_end || !llvm::is_contained({"add", "sub", "mul", "fma"}, name) ||
      !(has_bfloats || e.has("f16") || e.has("f16x2")) || e.has("f32") || e.has("ftz") || e.has("sat") ||
      e.has("relu")) {
    return false;
  }
  const Type type = e.take_type(Type::floating, 16);
  llvm::Type* half = has_bfloats ? e.ir.getBFloatTy() : e.ir.getHalfTy();
  llvm::Type* halves = type.count == 1 ? half : llvm::FixedVectorType::get(half, type.count);
  Values inputs;
  for (unsigned i = 1; i <= arity; ++i) inputs.push_back(e.ir.CreateBitCast(e.read(i, type), halves));
  Value* result = round_to_nearest(e, name, inputs);
  // PTX has one NaN.
  Value* bits = e.ir.CreateBitCast(result, halves->getWithNewType(e.ir.getInt16Ty()));
  bits = e.ir.CreateSelect(e.ir.CreateFCmpUNO(result, result), constant(bits, 0x7fff), bits);
  e.write(0, e.ir.CreateBitCast(bits, e.type(type)), type);
  return true;
}

void arithmetic(Emitter& e) {
  const llvm::StringRef name = e.opcode() == "mad" ? "fma" : e.opcode();
  const unsigned arity = llvm::StringSwitch<unsigned>(name).Cases({"rcp", "sqrt"}, 1).Case("fma", 3).Default(2);
  const llvm::StringRef approximation = e.take_any({"approx", "full"});
  const bool may_round_up_to_normal = e.has("ftz") && approximation.empty() && name != "add" && name != "sub";
  const std::optional<Rounding> stated = take_rounding(e);
  const Rounding rounding = stated.value_or(Rounding::nearest_even);
  if (rounding == Rounding::nearest_even && compute_in_halves(e, name, arity)) return;
  elementwise(e, arity, rounding, [&](const Values& x, Type type) {
    // A float is wide enough to round twice for the sums and products of halves.
    const bool direct = rounding == Rounding::nearest_even && (type.width > 16 || (type == f16 && name != "fma"));
    if (!direct || (may_round_up_to_normal && type == f32)) return round_through_library(e, name, x, type, rounding);
    Value* result = round_to_nearest(e, name, x);
    // Only instructions that name no rounding may be fused.
    if (auto* instruction = llvm::dyn_cast<llvm::BinaryOperator>(result)) {
      instruction->setHasAllowContract(!stated && type.width > 16);
    }
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(result);
        instruction && !approximation.empty() && type == f32) {
      const float ulps = name == "div" ? 2.5F : name == "sqrt" ? 2 : 1;
      instruction->setMetadata(llvm::LLVMContext::MD_fpmath, llvm::MDBuilder(e.ir.getContext()).createFPMath(ulps));
    }
    if (approximation != "approx" || name != "div") return result;
    // The hardware multiplies by the reciprocal, which underflows here.
    Value* huge = e.ir.CreateFCmpOGT(e.ir.CreateUnaryIntrinsic(Intrinsic::fabs, x[1]), number(x[1], 0x1p126));
    return e.ir.CreateSelect(huge, e.ir.CreateFMul(x[0], e.ir.CreateCopySign(number(x[1], 0), x[1])), result);
  });
}

void approximation(Emitter& e) {
  e.require_any({"approx"});
  elementwise(e, 1, Rounding::nearest_even, [&](const Values& x, Type type) {
    if (e.opcode() == "rsqrt") return e.call(type == f64 ? "rsqrt" : "rsqrtf", x[0]->getType(), x);
    if (type == f64) throw Error("type .f64 is not supported here");
    const llvm::StringRef function = e.opcode() == "ex2" ? "exp2" : e.opcode() == "lg2" ? "log2" : e.opcode();
    return e.call("fast_" + function + "f", x[0]->getType(), x);
  });
}

void float_absolute_or_negate(Emitter& e) {
  elementwise(e, 1, Rounding::nearest_even, [&](const Values& x, Type) {
    return e.opcode() == "neg" ? e.ir.CreateFNeg(x[0]) : e.ir.CreateUnaryIntrinsic(Intrinsic::fabs, x[0]);
  });
}

void float_minimum_or_maximum(Emitter& e) {
  auto& ir = e.ir;
  const bool keeps_nan = e.take("NaN");
  const bool xor_sign = e.take("xorsign");
  const bool absolute = e.take("abs");
  const auto choose = e.opcode() == "min" ? (keeps_nan ? Intrinsic::minimum : Intrinsic::minimumnum)
                                          : (keeps_nan ? Intrinsic::maximum : Intrinsic::maximumnum);
  elementwise(e, e.has_operand(3) ? 3 : 2, Rounding::nearest_even, [&](const Values& x, Type) {
    Value* result = nullptr;
    for (Value* input : x) {
      if (absolute) input = ir.CreateUnaryIntrinsic(Intrinsic::fabs, input);
      result = result ? ir.CreateBinaryIntrinsic(choose, result, input) : input;
    }
    if (!xor_sign) return result;
    Value* a = e.resize(x[0], 32);
    return ir.CreateCopySign(result, ir.CreateBitCast(ir.CreateXor(a, e.resize(x[1], 32)), ir.getFloatTy()));
  });
}

void copy_sign(Emitter& e) {
  elementwise(e, 2, Rounding::nearest_even, [&](const Values& x, Type) { return e.ir.CreateCopySign(x[1], x[0]); });
}

void test_class(Emitter& e) {
  const auto classes = llvm::StringSwitch<llvm::FPClassTest>(
                           e.require_any({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}))
                           .Case("finite", llvm::fcFinite)
                           .Case("infinite", llvm::fcInf)
                           .Case("number", ~llvm::fcNan)
                           .Case("notanumber", llvm::fcNan)
                           .Case("normal", llvm::fcNormal | llvm::fcZero)
                           .Default(llvm::fcSubnormal);
  e.write(0, e.ir.createIsFPClass(read_floats(e, 1, e.take_type(Type::floating), false)[0], classes), pred);
}

}  // namespace

void add_float_instructions(Table& table) {
  table.add_for_floats({"add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt"}, arithmetic);
  table.add_for_floats({"rsqrt", "sin", "cos", "ex2", "lg2", "tanh"}, approximation);
  table.add_for_floats({"abs", "neg"}, float_absolute_or_negate);
  table.add_for_floats({"min", "max"}, float_minimum_or_maximum);
  table.add_for_floats({"copysign"}, copy_sign);
  table.add_for_floats({"testp"}, test_class);
}

}  // namespace cuferry::lowering::ptx
