// Conversions that processors have an instruction for use it; the others call the library.
#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {

Value* integer_extreme(Emitter& e, llvm::StringRef which, Value* a, Value* b, bool is_signed) {
  namespace Intrinsic = llvm::Intrinsic;
  if (which == "min") return e.ir.CreateBinaryIntrinsic(is_signed ? Intrinsic::smin : Intrinsic::umin, a, b);
  return e.ir.CreateBinaryIntrinsic(is_signed ? Intrinsic::smax : Intrinsic::umax, a, b);
}

Value* clamp_to(Emitter& e, Value* value, Type range) {
  const llvm::APInt limit =
      llvm::APInt::getLowBitsSet(value->getType()->getIntegerBitWidth(), range.width - (range.is_signed() ? 1 : 0));
  value = integer_extreme(e, "min", value, e.ir.getInt(limit), true);
  return integer_extreme(e, "max", value, range.is_signed() ? e.ir.getInt(~limit) : constant(value, 0), true);
}

Value* combine_bits(Emitter& e, llvm::StringRef how, Value* a, Value* b) {
  return how == "and" ? e.ir.CreateAnd(a, b) : how == "or" ? e.ir.CreateOr(a, b) : e.ir.CreateXor(a, b);
}

llvm::CmpInst::Predicate take_integer_relation(Emitter& e, bool is_signed) {
  using Compare = llvm::ICmpInst;
  static const llvm::StringMap<Compare::Predicate> relations = {
      {"eq", Compare::ICMP_EQ},  {"ne", Compare::ICMP_NE},  {"lt", Compare::ICMP_SLT}, {"le", Compare::ICMP_SLE},
      {"gt", Compare::ICMP_SGT}, {"ge", Compare::ICMP_SGE}, {"lo", Compare::ICMP_ULT}, {"ls", Compare::ICMP_ULE},
      {"hi", Compare::ICMP_UGT}, {"hs", Compare::ICMP_UGE}};
  const auto relation = relations.at(e.require_any({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"}));
  return is_signed ? relation : Compare::getUnsignedPredicate(relation);
}

std::optional<Rounding> take_rounding(Emitter& e) {
  if (e.take("rn")) return Rounding::nearest_even;
  if (e.take("rz")) return Rounding::toward_zero;
  if (e.take("rm")) return Rounding::down;
  if (e.take("rp")) return Rounding::up;
  if (e.take("rna")) return Rounding::nearest_away;
  return std::nullopt;
}

Values read_floats(Emitter& e, unsigned index, Type type, bool ftz) {
  Values elements = e.split(e.read(index, type), type.count);
  for (Value*& element : elements) element = widen(e, ftz ? flush(e, element, type) : element, type.element());
  return elements;
}

Value* widen(Emitter& e, Value* element, Type type) {
  auto& ir = e.ir;
  if (type == f32 || type == f64) return element;
  if (type == f16) return ir.CreateFPExt(ir.CreateBitCast(element, ir.getHalfTy()), ir.getFloatTy());
  if (type == bf16) return ir.CreateBitCast(ir.CreateShl(e.resize(element, 32), 16), ir.getFloatTy());
  if (type == tf32) return ir.CreateBitCast(ir.CreateAnd(element, 0xffffe000), ir.getFloatTy());
  if (type == e5m2) return widen(e, ir.CreateShl(e.resize(element, 16), 8), f16);
  // e4m3 is moved into a half, whose exponent has a bias larger by 8. It has no infinity, and one NaN of each sign.
  Value* moved = ir.CreateAnd(ir.CreateShl(e.resize(element, 16, true), 7), 0xbfff);
  Value* value = ir.CreateFMul(widen(e, moved, f16), llvm::ConstantFP::get(ir.getFloatTy(), 256));
  Value* is_nan = ir.CreateICmpEQ(ir.CreateAnd(element, 0x7f), constant(element, 0x7f));
  return ir.CreateSelect(is_nan, llvm::ConstantFP::getNaN(ir.getFloatTy()), value);
}

Value* narrow(Emitter& e, Value* value, Type type, Rounding rounding, bool finite) {
  auto& ir = e.ir;
  const bool ordinary = rounding == Rounding::nearest_even && !finite;
  if (value->getType() == e.type(type) || type == f64 || (type == f32 && ordinary)) {
    return ir.CreateFPCast(value, e.type(type));
  }
  if (ordinary && value->getType()->isFloatTy()) {
    if (type == bf16) return e.resize(e.call("ptx_to_bfloat", ir.getInt32Ty(), value), 16);
    if (type == f16) {
      Value* bits = e.resize(ir.CreateFPTrunc(value, ir.getHalfTy()), 16);
      return ir.CreateSelect(ir.CreateFCmpUNO(value, value), ir.getInt16(0x7fff), bits);
    }
  }
  Value* bits = e.call("ptx_narrow", ir.getInt32Ty(),
                       {ir.CreateFPExt(value, ir.getDoubleTy()), ir.getInt32(type.exponent_bits),
                        ir.getInt32(type.fraction_bits), ir.getInt32(static_cast<int>(rounding)), ir.getInt32(finite)});
  const unsigned padding = type.width - 1 - type.exponent_bits - type.fraction_bits;
  return ir.CreateBitCast(e.resize(ir.CreateShl(bits, padding), type.width), e.type(type));
}

Value* flush(Emitter& e, Value* element, Type type) {
  auto& ir = e.ir;
  Value* bits = e.resize(element, type.width);
  const auto exponent = llvm::APInt::getBitsSet(type.width, type.width - 1 - type.exponent_bits, type.width - 1);
  Value* is_tiny = ir.CreateIsNull(ir.CreateAnd(bits, exponent));
  Value* zero = ir.CreateAnd(bits, llvm::APInt::getSignMask(type.width));
  return ir.CreateBitCast(ir.CreateSelect(is_tiny, zero, bits), element->getType());
}

Value* saturate(Emitter& e, Value* value) {
  Value* zero = llvm::ConstantFP::get(value->getType(), 0);
  Value* one = llvm::ConstantFP::get(value->getType(), 1);
  value = e.ir.CreateSelect(e.ir.CreateFCmpOGT(value, zero), value, zero);
  return e.ir.CreateSelect(e.ir.CreateFCmpOLT(value, one), value, one);
}

Value* rectify(Emitter& e, Value* value) {
  Value* zero = llvm::ConstantFP::get(value->getType(), 0);
  return e.ir.CreateSelect(e.ir.CreateFCmpOLE(value, zero), zero, value);
}

}  // namespace cuferry::lowering::ptx
