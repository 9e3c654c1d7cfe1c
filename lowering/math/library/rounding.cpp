// Rounding in every mode and to every format, without touching the processor's own mode.
#include "lowering/math/rounding.hpp"

#include "lowering/math/library/format.hpp"

namespace cuferry::library {
namespace {

using lowering::Rounding;
using u128 = unsigned __int128;

constexpr u64 hidden_bit = u64{1} << 52;

// Whether the mode moves every inexact result of this sign away from zero, or every one toward it.
bool goes_outward(Rounding mode, bool negative) {
  return mode == Rounding::away || mode == (negative ? Rounding::down : Rounding::up);
}
bool goes_inward(Rounding mode, bool negative) {
  return mode == Rounding::toward_zero || mode == (negative ? Rounding::up : Rounding::down);
}

// `value` is below 2^62.
u64 shift_and_round(u64 value, int shift, Rounding mode, bool negative) {
  shift = select(shift > 63, 63, shift);
  const u64 dropped = (u64{1} << shift) - 1;
  if (mode == Rounding::odd) return value >> shift | ((value & dropped) != 0);
  u64 push = select(goes_outward(mode, negative), dropped, u64{0});
  if (mode == Rounding::nearest_even) push = dropped / 2 + (value >> shift & 1);
  if (mode == Rounding::nearest_away) push = dropped / 2 + 1;
  return (value + push) >> shift;
}

// A finite number: significand * 2^exponent.
struct Exact {
  bool negative;
  u128 significand;
  int exponent;
};

Exact exact(double x) {
  const int field = static_cast<int>(bits_of(x) >> 52 & 0x7ff);
  const u64 fraction = bits_of(x) % hidden_bit;
  return {is_negative(x), select(field == 0, fraction, fraction | hidden_bit), select(field == 0, 1, field) - 1075};
}

// Bits that are shifted out leave a one in the last place, which is all that rounding needs of them.
u128 shift_sticky(u128 value, int shift) {
  shift = select(shift > 127, 127, shift);
  return value >> shift | ((value & ((u128{1} << shift) - 1)) != 0);
}

// Puts the leading bit of a number that is not zero at position 125.
Exact normalized(Exact x) {
  const int shift = __builtin_clzg(x.significand) - 2;
  return {x.negative, shift < 0 ? shift_sticky(x.significand, -shift) : x.significand << shift, x.exponent - shift};
}

// `significand` has its leading bit at position 52 + extra_bits, unless the number is a denormal double.
u64 encode(u64 significand, int extra_bits, int exponent, int exponent_bits, int fraction_bits, Rounding mode,
           bool negative) {
  const int field = exponent + (1 << (exponent_bits - 1)) - 1;
  const int shift = 52 + extra_bits - fraction_bits + select(field < 1, 1 - field, 0);
  // The leading bit adds one to the exponent field, and so does a carry out of the fraction.
  const u64 base = static_cast<u64>(clamp(field, 1, 1 << exponent_bits) - 1) << fraction_bits;
  const u64 result = base + shift_and_round(significand, shift, mode, negative);
  const u64 overflow = ((u64{1} << exponent_bits) - 1) << fraction_bits;
  return select(result < overflow, result, overflow - (goes_inward(mode, negative) ? 1 : 0));
}

double to_double(Exact x, Rounding mode) {
  x = normalized(x);
  const u64 significand = shift_sticky(x.significand, 125 - 54);
  return from_bits<double>(encode(significand, 2, x.exponent + 125, 11, 52, mode, x.negative) | u64{x.negative} << 63);
}

bool is_ordinary(double x) { return (x != 0) & (magnitude(x) < infinity<double>); }

// A sum that cancels is -0 when rounding down, and otherwise +0; zeros of one sign keep it.
double zero_sum(bool a_negative, bool b_negative, Rounding mode) {
  return (mode == Rounding::down ? a_negative | b_negative : a_negative & b_negative) ? -0.0 : 0.0;
}

double fma_in_mode(double a, double b, double c, Rounding mode) {
  if (!is_ordinary(a) || !is_ordinary(b) || !(magnitude(c) < infinity<double>)) {
    const double result = fused(a, b, c);
    return result == 0 ? zero_sum(is_negative(a) != is_negative(b), is_negative(c), mode) : result;
  }
  const Exact x = exact(a);
  const Exact y = exact(b);
  const Exact whole = normalized({x.negative != y.negative, x.significand * y.significand, x.exponent + y.exponent});
  if (c == 0) return to_double(whole, mode);
  const Exact addend = normalized(exact(c));
  const bool addend_leads =
      addend.exponent > whole.exponent || (addend.exponent == whole.exponent && addend.significand > whole.significand);
  Exact sum = addend_leads ? addend : whole;
  const Exact other = addend_leads ? whole : addend;
  const u128 aligned = shift_sticky(other.significand, sum.exponent - other.exponent);
  sum.significand = sum.negative == other.negative ? sum.significand + aligned : sum.significand - aligned;
  return sum.significand == 0 ? zero_sum(false, true, mode) : to_double(sum, mode);
}

// `nearest` was rounded to nearest, and `excess` has the sign of its magnitude less the exact one.
double redirected(double nearest, double excess, Rounding mode) {
  if (excess > 0 && goes_inward(mode, is_negative(nearest))) return from_bits<double>(bits_of(nearest) - 1);
  if (excess < 0 && goes_outward(mode, is_negative(nearest))) return from_bits<double>(bits_of(nearest) + 1);
  return nearest;
}

u32 to_bfloat(float x) { return select(x != x, 0x7fffU, (bits_of(x) + 0x7fff + (bits_of(x) >> 16 & 1)) >> 16); }

// LLVM's own atomics on bfloat call a function that older libgcc lacks.
u32 update_bfloat(unsigned short* address, u32 value, auto operation) {
  unsigned short before = __atomic_load_n(address, __ATOMIC_RELAXED);
  u32 after = 0;
  do {
    after = to_bfloat(operation(from_bits<float>(u32{before} << 16), from_bits<float>(value << 16)));
  } while (!__atomic_compare_exchange_n(address, &before, after, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
  return before;
}

}  // namespace

extern "C" {

// The bits of `x` in a format of at most 32. With four exponent bits the format has no infinity, and uses the top
// exponent for numbers.
u32 __cuferry_ptx_narrow(double x, int exponent_bits, int fraction_bits, Rounding mode, int finite) {
  const Exact value = exact(x);
  const u32 sign = u32{1} << (exponent_bits + fraction_bits);
  const u32 infinite = ((u32{1} << exponent_bits) - 1) << fraction_bits;
  u64 result = 0;
  if (exponent_bits == 4) {
    // Divided by 2^8 and put in a format whose bias is larger by 8, it has the same bits and room above them.
    result = encode(value.significand, 0, value.exponent + 52 - 8, 5, fraction_bits, mode, value.negative);
    result = select<u64>(result > sign - 2, sign - 2, result);
  } else {
    result = encode(value.significand, 0, value.exponent + 52, exponent_bits, fraction_bits, mode, value.negative);
    result = select<u64>(magnitude(x) == infinity<double>, infinite, result);
    result = select<u64>((finite != 0) & (result == infinite), infinite - 1, result);
  }
  return select<u32>(x != x, sign - 1, result | (value.negative ? sign : 0));
}

u32 __cuferry_ptx_to_bfloat(float x) { return to_bfloat(x); }

u32 __cuferry_ptx_atomic_bfloat_add(unsigned short* address, u32 value) {
  return update_bfloat(address, value, [](float a, float b) { return a + b; });
}
u32 __cuferry_ptx_atomic_bfloat_min(unsigned short* address, u32 value) {
  return update_bfloat(address, value, [](float a, float b) { return __builtin_fminf(a, b); });
}
u32 __cuferry_ptx_atomic_bfloat_max(unsigned short* address, u32 value) {
  return update_bfloat(address, value, [](float a, float b) { return __builtin_fmaxf(a, b); });
}

double __cuferry_ptx_integer_to_double(u64 value, int is_signed, Rounding mode) {
  const bool negative = is_signed != 0 && static_cast<i64>(value) < 0;
  return value == 0 ? 0.0 : to_double({negative, negative ? -value : value, 0}, mode);
}

// a * b + c for values that came from floats, rounded to odd. `mode` decides only the sign of a zero.
double __cuferry_ptx_fma_to_odd(double a, double b, double c, Rounding mode) {
  const double whole = a * b;
  const auto [sum, error] = exact_sum(whole, c);
  const u64 odd = (bits_of(sum) - (is_negative(sum) != is_negative(error) ? 1 : 0)) | 1;
  const double result = select(magnitude(error) > 0, from_bits<double>(odd), sum);
  return select(sum == 0, zero_sum(is_negative(whole), is_negative(c), mode), result);
}

double __cuferry_ptx_fma(double a, double b, double c, Rounding mode) { return fma_in_mode(a, b, c, mode); }

double __cuferry_ptx_divide(double a, double b, Rounding mode) {
  const double quotient = a / b;
  if (!is_ordinary(a) || !is_ordinary(b)) return quotient;
  return redirected(quotient, fma_in_mode(magnitude(quotient), magnitude(b), -magnitude(a), Rounding::away), mode);
}

double __cuferry_ptx_sqrt(double x, Rounding mode) {
  const double root = __builtin_sqrt(x);
  return is_ordinary(root) ? redirected(root, fma_in_mode(root, root, -x, Rounding::away), mode) : root;
}

float __cuferry_flush_denormal(float x) {
  return select(magnitude(x) < smallest_normal<float>, with_sign_of(0.0F, x), x);
}

}  // extern "C"

}  // namespace cuferry::library
