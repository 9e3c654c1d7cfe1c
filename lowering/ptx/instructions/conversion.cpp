// cvt, between all integer and floating-point types.
#include <llvm/ADT/StringSwitch.h>

#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Intrinsic::ID take_integer_rounding(Emitter& e) {
  return llvm::StringSwitch<Intrinsic::ID>(e.take_any({"rni", "rzi", "rmi", "rpi"}))
      .Case("rni", Intrinsic::roundeven)
      .Case("rzi", Intrinsic::trunc)
      .Case("rmi", Intrinsic::floor)
      .Case("rpi", Intrinsic::ceil)
      .Default(Intrinsic::not_intrinsic);
}

Value* integer_to_integer(Emitter& e, Type to, Type from) {
  Value* value = e.read(1, from);
  if (e.take("sat")) value = clamp_to(e, e.resize(value, 2 * std::max(from.width, to.width), from.is_signed()), to);
  return e.resize(value, to.width, from.is_signed());
}

Value* float_to_integer(Emitter& e, Type to, Type from) {
  auto& ir = e.ir;
  const Intrinsic::ID rounding = take_integer_rounding(e);
  if (rounding == Intrinsic::not_intrinsic) throw Error("it needs one of .rni, .rzi, .rmi and .rpi");
  e.take("sat");
  Value* value = read_floats(e, 1, from, e.take("ftz") && from == f32)[0];
  if (rounding != Intrinsic::trunc) value = ir.CreateUnaryIntrinsic(rounding, value);
  Value* result = ir.CreateIntrinsic(e.type(to), to.is_signed() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, value);
  if (from.width < 64 && to.width < 64) return result;
  // With 64 bits on either side, NaN gives the top bit instead of zero.
  return ir.CreateSelect(ir.CreateFCmpUNO(value, value), ir.getInt(llvm::APInt::getSignMask(to.width)), result);
}

// Either already of type `to`, or a double that is fit to be rounded to it.
Value* integer_to_float(Emitter& e, Type to, Type from, Rounding rounding) {
  auto& ir = e.ir;
  Value* value = e.read(1, from);
  const bool direct = rounding == Rounding::nearest_even && (to == f32 || to == f64);
  if (direct || from.width < 64) {
    llvm::Type* type = direct ? e.type(to) : ir.getDoubleTy();
    return from.is_signed() ? ir.CreateSIToFP(value, type) : ir.CreateUIToFP(value, type);
  }
  const int mode = static_cast<int>(to == f64 ? rounding : Rounding::odd);
  return e.call("ptx_integer_to_double", ir.getDoubleTy(), {value, ir.getInt32(from.is_signed()), ir.getInt32(mode)});
}

Value* to_float(Emitter& e, Type to, Type from) {
  const Rounding rounding = take_rounding(e).value_or(Rounding::nearest_even);
  const Intrinsic::ID integer_rounding = take_integer_rounding(e);
  const bool ftz = e.take("ftz");
  const bool saturates = e.take("sat");
  const bool relu = e.take("relu");
  const bool finite = e.take("satfinite");
  if (to.width == 8 && !finite) throw Error("it needs .satfinite");
  Values elements;
  if (from.is_float()) {
    // Of two source operands, the first fills the upper half.
    for (unsigned index = to.count / from.count; index > 0; --index) {
      elements.append(read_floats(e, index, from, ftz && from == f32 && to != f16));
    }
  } else {
    elements.push_back(integer_to_float(e, to, from, rounding));
  }
  if (elements.size() != to.count) throw Error("there is no such conversion");
  for (Value*& element : elements) {
    if (integer_rounding != Intrinsic::not_intrinsic) element = e.ir.CreateUnaryIntrinsic(integer_rounding, element);
    if (saturates) element = saturate(e, element);
    if (relu) element = rectify(e, element);
    element = narrow(e, element, to.element(), rounding, finite);
    if (ftz && to == f32) element = flush(e, element, to);
  }
  return e.join(elements);
}

// cvt.pack.sat: two saturated integers, shifted in below an optional third operand.
void pack(Emitter& e) {
  e.require_any({"sat"});
  const Type to = e.take_type(Type::unsigned_integer | Type::signed_integer, 2, 16);
  e.require_any({"s32"});
  const auto field = [&](unsigned index) { return e.resize(clamp_to(e, e.read(index, s32), to), to.width); };
  Value* result = e.resize(e.join({field(2), field(1)}), 32);
  if (to.width < 16) {
    e.require_any({"b32"});
    result = e.ir.CreateOr(result, e.ir.CreateShl(e.read(3, u32), 2 * to.width));
  }
  e.write(0, result, u32);
}

void convert(Emitter& e) {
  if (e.take("pack")) return pack(e);
  const Type to = e.take_type(Type::numbers);
  const Type from = e.take_type(Type::numbers);
  if (to.is_float()) return e.write(0, to_float(e, to, from), to);
  e.write(0, from.is_float() ? float_to_integer(e, to, from) : integer_to_integer(e, to, from), to);
}

}  // namespace

void add_conversion_instructions(Table& table) { table.add({"cvt"}, convert); }

}  // namespace cuferry::lowering::ptx
