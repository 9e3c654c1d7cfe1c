// The intrinsics that treat a 32-bit word as four bytes or two halves, and the three-way minima and maxima (DPX).
#pragma once

#include "bits.h"

namespace __cuferry {

enum class PartOperation {
  __add,
  __subtract,
  __add_saturating,
  __subtract_saturating,
  __distance,
  __distance_saturating,
  __average,
  __average_down,
  __min,
  __max,
  __eq,
  __ne,
  __lt,
  __le,
  __gt,
  __ge
};

template <PartOperation _Op, class _Part>
__CUFERRY_HOST_DEVICE int apply_to_part(int __a, int __b) {
  constexpr int __range = 1 << 8 * sizeof(_Part), __lowest = _Part(-1) < 0 ? -__range / 2 : 0;
  constexpr int __highest = __lowest + __range - 1;
  switch (_Op) {
    case PartOperation::__add:
      return __a + __b;
    case PartOperation::__subtract:
      return __a - __b;
    case PartOperation::__add_saturating:
      return clamped(__a + __b, __lowest, __highest);
    case PartOperation::__subtract_saturating:
      return clamped(__a - __b, __lowest, __highest);
    case PartOperation::__distance:
      return greater(__a - __b, __b - __a);
    case PartOperation::__distance_saturating:
      return lesser(greater(__a - __b, __b - __a), __highest);
    case PartOperation::__average:
      return (__a + __b + (__a + __b >= 0)) >> 1;  // Halves round away from zero.
    case PartOperation::__average_down:
      return (__a + __b) >> 1;
    case PartOperation::__min:
      return lesser(__a, __b);
    case PartOperation::__max:
      return greater(__a, __b);
    case PartOperation::__eq:
      return __a == __b;
    case PartOperation::__ne:
      return __a != __b;
    case PartOperation::__lt:
      return __a < __b;
    case PartOperation::__le:
      return __a <= __b;
    case PartOperation::__gt:
      return __a > __b;
    case PartOperation::__ge:
      return __a >= __b;
  }
}

// Sums and differences need not take the word apart: the top bit of each part is kept out of the carries.
template <bool _Subtracts, bool _Saturates, class _Part>
__CUFERRY_HOST_DEVICE unsigned add_parts(unsigned __a, unsigned __b) {
  constexpr unsigned __below = 8 * sizeof(_Part) - 1, __top = ~0U / BitsOf<_Part>(-1) << __below;
  const unsigned __term = _Subtracts ? ~__b : __b;
  const unsigned __low = _Subtracts ? (__a | __top) - (__b & ~__top) : (__a & ~__top) + (__b & ~__top);
  const unsigned __sum = __low ^ ((__a ^ __term) & __top);
  if (!_Saturates) return __sum;
  const unsigned __carries = (__a & __term) | ((__a | __term) & ~__sum);
  const unsigned __overflows = __top & (_Part(-1) < 0 ? ~(__a ^ __term) & (__a ^ __sum)
                                        : _Subtracts  ? ~__carries
                                                      : __carries);
  const unsigned __limit = _Part(-1) < 0 ? ~__top + ((__a & __top) >> __below) : _Subtracts ? 0 : ~0U;
  return __sum ^ ((__sum ^ __limit) & ((__overflows << 1) - (__overflows >> __below)));
}

template <class _Part>
__CUFERRY_HOST_DEVICE unsigned nonzero_parts(unsigned __x) {
  constexpr unsigned __below = 8 * sizeof(_Part) - 1, __top = ~0U / BitsOf<_Part>(-1) << __below;
  return ((((__x & ~__top) + ~__top) | __x) & __top) >> __below;
}

template <PartOperation _Op, class _Part>
__CUFERRY_HOST_DEVICE unsigned apply_to_parts(unsigned __a, unsigned __b) {
  constexpr bool __subtracts = _Op == PartOperation::__subtract || _Op == PartOperation::__subtract_saturating;
  constexpr bool __saturates = _Op == PartOperation::__add_saturating || _Op == PartOperation::__subtract_saturating;
  if (_Op == PartOperation::__add || __subtracts || __saturates)
    return add_parts<__subtracts, __saturates, _Part>(__a, __b);
  if (_Op == PartOperation::__ne) return nonzero_parts<_Part>(__a ^ __b);
  if (_Op == PartOperation::__eq) return nonzero_parts<_Part>(__a ^ __b) ^ nonzero_parts<_Part>(~0U);
  unsigned __result = 0;
#pragma unroll
  for (unsigned __shift = 0; __shift < 32; __shift += 8 * sizeof(_Part)) {
    __result |= unsigned(BitsOf<_Part>(apply_to_part<_Op, _Part>(_Part(__a >> __shift), _Part(__b >> __shift))))
                << __shift;
  }
  return __result;
}

__CUFERRY_DEVICE unsigned sum_of_2_parts(unsigned __x) { return (__x & 0xffff) + (__x >> 16); }
__CUFERRY_DEVICE unsigned sum_of_4_parts(unsigned __x) {
  return sum_of_2_parts((__x & 0xff00ff) + (__x >> 8 & 0xff00ff));
}

}  // namespace __cuferry

#define __CUFERRY_PARTS(operation, Part) __cuferry::apply_to_parts<__cuferry::PartOperation::__##operation, Part>
#define __CUFERRY_BINARY(name, operation, Part) \
  __CUFERRY_INTRINSIC unsigned name(unsigned __a, unsigned __b) { return __CUFERRY_PARTS(operation, Part)(__a, __b); }
#define __CUFERRY_FROM_ZERO(name, operation, Part) \
  __CUFERRY_INTRINSIC unsigned name(unsigned __a) { return __CUFERRY_PARTS(operation, Part)(0, __a); }
// __vset... gives 1 in each part for which the relation holds, and __vcmp... all ones.
#define __CUFERRY_RELATION(relation, ending, Part)                                    \
  __CUFERRY_BINARY(__vset##relation##ending, relation, Part)                          \
  __CUFERRY_INTRINSIC unsigned __vcmp##relation##ending(unsigned __a, unsigned __b) { \
    return __vset##relation##ending(__a, __b) * __cuferry::BitsOf<Part>(-1);          \
  }
#define __CUFERRY_OF_SIGNEDNESS(s, n, Part)                               \
  __CUFERRY_BINARY(__vabsdiff##s##n, distance, Part)                      \
  __CUFERRY_BINARY(__vavg##s##n, average, Part)                           \
  __CUFERRY_BINARY(__vmin##s##n, min, Part)                               \
  __CUFERRY_BINARY(__vmax##s##n, max, Part)                               \
  __CUFERRY_RELATION(lt, s##n, Part)                                      \
  __CUFERRY_RELATION(le, s##n, Part)                                      \
  __CUFERRY_RELATION(gt, s##n, Part)                                      \
  __CUFERRY_RELATION(ge, s##n, Part)                                      \
  __CUFERRY_INTRINSIC unsigned __vsad##s##n(unsigned __a, unsigned __b) { \
    return __cuferry::sum_of_##n##_parts(__vabsdiff##s##n(__a, __b));     \
  }
#define __CUFERRY_OF_COUNT(n, Signed, Unsigned)                 \
  __CUFERRY_OF_SIGNEDNESS(s, n, Signed)                         \
  __CUFERRY_OF_SIGNEDNESS(u, n, Unsigned)                       \
  __CUFERRY_BINARY(__vadd##n, add, Unsigned)                    \
  __CUFERRY_BINARY(__vsub##n, subtract, Unsigned)               \
  __CUFERRY_BINARY(__vaddss##n, add_saturating, Signed)         \
  __CUFERRY_BINARY(__vaddus##n, add_saturating, Unsigned)       \
  __CUFERRY_BINARY(__vsubss##n, subtract_saturating, Signed)    \
  __CUFERRY_BINARY(__vsubus##n, subtract_saturating, Unsigned)  \
  __CUFERRY_BINARY(__vhaddu##n, average_down, Unsigned)         \
  __CUFERRY_RELATION(eq, n, Unsigned)                           \
  __CUFERRY_RELATION(ne, n, Unsigned)                           \
  __CUFERRY_FROM_ZERO(__vabs##n, distance, Signed)              \
  __CUFERRY_FROM_ZERO(__vabsss##n, distance_saturating, Signed) \
  __CUFERRY_FROM_ZERO(__vneg##n, subtract, Signed)              \
  __CUFERRY_FROM_ZERO(__vnegss##n, subtract_saturating, Signed)
__CUFERRY_OF_COUNT(2, short, unsigned short)
__CUFERRY_OF_COUNT(4, signed char, unsigned char)

// `extreme` is min or max; `pick` applies it to two values of type T, and `add` adds them with wrap-around.
#define __CUFERRY_THREE_WAY(extreme, ending, T, pick, add)                                                        \
  __CUFERRY_HOST_INTRINSIC T __vi##extreme##3_##ending(T __a, T __b, T __c) { return pick(pick(__a, __b), __c); } \
  __CUFERRY_HOST_INTRINSIC T __viadd##extreme##_##ending(T __a, T __b, T __c) { return pick(add(__a, __b), __c); }
#define __CUFERRY_RELU(extreme, ending, T, pick, maximum)                                                         \
  __CUFERRY_HOST_INTRINSIC T __vi##extreme##_##ending##_relu(T __a, T __b) { return maximum(pick(__a, __b), 0); } \
  __CUFERRY_HOST_INTRINSIC T __vi##extreme##3_##ending##_relu(T __a, T __b, T __c) {                              \
    return maximum(__vi##extreme##3_##ending(__a, __b, __c), 0);                                                  \
  }                                                                                                               \
  __CUFERRY_HOST_INTRINSIC T __viadd##extreme##_##ending##_relu(T __a, T __b, T __c) {                            \
    return maximum(__viadd##extreme##_##ending(__a, __b, __c), 0);                                                \
  }
#define __CUFERRY_ADD_WORDS(a, b) unsigned(a) + unsigned(b)
#define __CUFERRY_WORD_EXTREME(extreme, ending, T, pick)                              \
  __CUFERRY_THREE_WAY(extreme, ending, T, __cuferry::pick<T>, __CUFERRY_ADD_WORDS)    \
  __CUFERRY_HOST_INTRINSIC T __vib##extreme##_##ending(T __a, T __b, bool* __first) { \
    *__first = __cuferry::pick(__a, __b) == __a;                                      \
    return __cuferry::pick(__a, __b);                                                 \
  }
#define __CUFERRY_HALVES_EXTREME(extreme, ending, Part)                                                                \
  __CUFERRY_THREE_WAY(extreme, ending, unsigned, (__CUFERRY_PARTS(extreme, Part)), (__CUFERRY_PARTS(add, Part)))       \
  __CUFERRY_HOST_INTRINSIC unsigned __vib##extreme##_##ending(unsigned __a, unsigned __b, bool* __high, bool* __low) { \
    const unsigned __result = __CUFERRY_PARTS(extreme, Part)(__a, __b);                                                \
    *__high = (__result ^ __a) >> 16 == 0;                                                                             \
    *__low = (__result ^ __a) << 16 == 0;                                                                              \
    return __result;                                                                                                   \
  }
#define __CUFERRY_DPX(extreme, pick)                                     \
  __CUFERRY_WORD_EXTREME(extreme, s32, int, pick)                        \
  __CUFERRY_WORD_EXTREME(extreme, u32, unsigned, pick)                   \
  __CUFERRY_HALVES_EXTREME(extreme, s16x2, short)                        \
  __CUFERRY_HALVES_EXTREME(extreme, u16x2, unsigned short)               \
  __CUFERRY_RELU(extreme, s32, int, __cuferry::pick, __cuferry::greater) \
  __CUFERRY_RELU(extreme, s16x2, unsigned, (__CUFERRY_PARTS(extreme, short)), (__CUFERRY_PARTS(max, short)))
__CUFERRY_DPX(min, lesser)
__CUFERRY_DPX(max, greater)

#undef __CUFERRY_PARTS
#undef __CUFERRY_BINARY
#undef __CUFERRY_FROM_ZERO
#undef __CUFERRY_RELATION
#undef __CUFERRY_OF_SIGNEDNESS
#undef __CUFERRY_OF_COUNT
#undef __CUFERRY_THREE_WAY
#undef __CUFERRY_RELU
#undef __CUFERRY_ADD_WORDS
#undef __CUFERRY_WORD_EXTREME
#undef __CUFERRY_HALVES_EXTREME
#undef __CUFERRY_DPX
