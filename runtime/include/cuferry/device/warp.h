// Operations across the lanes of a warp: votes, shuffles, matches and reductions, for either width of warp and mask.
#pragma once

#include "bits.h"
#include "primitives.h"

// Where two warps share a wave, code that is written for whole waves gets a warning.
#if defined(__CUFERRY_WIDER_WAVES__) && __CUFERRY_WARP_SIZE__ == 32
#define __CUFERRY_WARN_IF(condition, what)                                                   \
  __attribute__((diagnose_if(condition,                                                      \
                             what ", but warps have 32 lanes; code that is written for the " \
                                  "hardware's width needs --warp-size=native",               \
                             "warning")))
// A constant of a wide type may still name only 32 lanes.
#define __CUFERRY_CHECK_MASK(mask)                                                                            \
  __CUFERRY_WARN_IF(sizeof(mask) > 4 && !(__builtin_constant_p(mask) && (unsigned long long)mask >> 32 == 0), \
                    "this mask has 64 bits")
#define __CUFERRY_CHECK_WIDTH(width) __CUFERRY_WARN_IF(width > 32, "this width is above 32")
#else
#define __CUFERRY_CHECK_MASK(mask)
#define __CUFERRY_CHECK_WIDTH(width)
#endif

namespace __cuferry {

typedef UnsignedOfSize<__CUFERRY_MASK_BITS__ / 8>::type LaneMask;
constexpr unsigned long long __all_lanes = ~0ull >> (64 - __CUFERRY_WARP_SIZE__);

// Programs write the whole warp as 0xffffffff, however wide it is.
template <class _Mask>
__CUFERRY_DEVICE unsigned long long lanes_of(_Mask __mask) {
  return (sizeof(_Mask) <= 4 && unsigned(__mask) == ~0u ? ~0ull : (unsigned long long)__mask) & __all_lanes;
}

// A type of mask that would lose lanes as an `unsigned`.
template <class _Mask, bool = (__is_integral(_Mask) || __is_enum(_Mask)) &&
                              (sizeof(_Mask) > 4 || (__CUFERRY_WARP_SIZE__ > 32 && __is_signed(_Mask)))>
struct WideMask {};
template <class _Mask>
struct WideMask<_Mask, true> : Identity<_Mask> {};

__CUFERRY_DEVICE LaneMask active_lanes() { return LaneMask(__cuferry_active_mask()); }

// __value as __source_lane holds it. Any trivially copyable type moves word by word.
template <class _Tp>
__CUFERRY_DEVICE _Tp shuffle_from(unsigned long long __members, _Tp __value, unsigned __source_lane) {
  unsigned __words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(__words, (const void*)__builtin_addressof(__value), sizeof(_Tp));
#pragma unroll
  for (unsigned __i = 0; __i < (sizeof(_Tp) + 3) / 4; __i++)
    __words[__i] = __cuferry_shuffle(__members, __words[__i], __source_lane);
  __builtin_memcpy((void*)__builtin_addressof(__value), __words, sizeof(_Tp));
  return __value;
}

// The source lane of each kind of shuffle, in segments of __width lanes. Out of range, a lane reads itself.
__CUFERRY_DEVICE unsigned indexed_lane(unsigned __index, unsigned __width) {
  return (__cuferry_lane_index() & ~(__width - 1)) | (__index & (__width - 1) & (__CUFERRY_WARP_SIZE__ - 1));
}
__CUFERRY_DEVICE unsigned lane_below(unsigned __distance, unsigned __width) {
  const unsigned __lane = __cuferry_lane_index(), __step = __distance % __CUFERRY_WARP_SIZE__;
  return (__lane & (__width - 1)) >= __step ? __lane - __step : __lane;
}
__CUFERRY_DEVICE unsigned lane_if_not_beyond(unsigned __source, unsigned __width) {
  const unsigned __last = (__cuferry_lane_index() | (__width - 1)) % __CUFERRY_WARP_SIZE__;
  return __source <= __last ? __source : __cuferry_lane_index();
}
__CUFERRY_DEVICE unsigned lane_above(unsigned __distance, unsigned __width) {
  return lane_if_not_beyond(__cuferry_lane_index() + __distance % __CUFERRY_WARP_SIZE__, __width);
}
__CUFERRY_DEVICE unsigned lane_across(unsigned __flipped_bits, unsigned __width) {
  return lane_if_not_beyond(__cuferry_lane_index() ^ __flipped_bits % __CUFERRY_WARP_SIZE__, __width);
}

template <class _Tp>
__CUFERRY_DEVICE LaneMask matching_lanes(unsigned long long __members, _Tp __value) {
  return __cuferry_match(__members, __builtin_bit_cast(BitsOf<_Tp>, __value));
}
template <class _Tp>
__CUFERRY_DEVICE LaneMask match_all(unsigned long long __members, _Tp __value, int* __same) {
  const LaneMask __peers = matching_lanes(__members, __value);
  *__same = __peers == LaneMask(__cuferry_ballot(__members, 1));
  return *__same ? __peers : 0;
}

// __combine is associative and commutative.
template <class _Tp, class _Combine>
__CUFERRY_DEVICE _Tp reduce_lanes(unsigned long long __members, _Tp __value, _Combine __combine) {
  const unsigned long long __present = __cuferry_ballot(__members, 1);
  if (__present == __all_lanes) {
#pragma unroll
    for (unsigned __bit = 1; __bit < __CUFERRY_WARP_SIZE__; __bit *= 2) {
      __value = __combine(__value, shuffle_from(__all_lanes, __value, __cuferry_lane_index() ^ __bit));
    }
    return __value;
  }
  _Tp __total = shuffle_from(__present, __value, __builtin_ctzll(__present));
  for (unsigned long long __rest = __present; (__rest &= __rest - 1) != 0;) {
    __total = __combine(__total, shuffle_from(__present, __value, __builtin_ctzll(__rest)));
  }
  return __total;
}

}  // namespace __cuferry

// A function whose first parameter is a mask, and whose body reads __lanes. The mask is an `unsigned`, as in CUDA, so
// that a program's own overloads win and lose as they do there. Wider hardware adds an overload for wider masks.
#define __CUFERRY_UNPACK(...) __VA_ARGS__
#define __CUFERRY_MASKED_BY(Mask, Result, name, parameters, checks, ...)         \
  Result name(Mask __mask __CUFERRY_UNPACK parameters) __CUFERRY_UNPACK checks { \
    const unsigned long long __lanes = __cuferry::lanes_of(__mask);              \
    __VA_ARGS__;                                                                 \
  }
#if defined(__CUFERRY_WIDER_WAVES__) || __CUFERRY_WARP_SIZE__ > 32 || __CUFERRY_MASK_BITS__ > 32
#define __CUFERRY_MASKED(Result, name, parameters, checks, ...)                              \
  __CUFERRY_INTRINSIC __CUFERRY_MASKED_BY(                                                   \
      unsigned, Result, name, parameters, checks,                                            \
      __VA_ARGS__) template <class _Mask, class = typename __cuferry::WideMask<_Mask>::type> \
  __CUFERRY_DEVICE __CUFERRY_MASKED_BY(_Mask, Result, name, parameters,                      \
                                       (__CUFERRY_CHECK_MASK(__mask) __CUFERRY_UNPACK checks), __VA_ARGS__)
#else
#define __CUFERRY_MASKED(...) __CUFERRY_INTRINSIC __CUFERRY_MASKED_BY(unsigned, __VA_ARGS__)
#endif

__CUFERRY_INTRINSIC __cuferry::LaneMask __activemask() { return __cuferry_active_mask(); }
// clang-format off
__CUFERRY_MASKED(void, __syncwarp, (= ~0u), (), __cuferry_warp_sync(__lanes))
__CUFERRY_MASKED(__cuferry::LaneMask, __ballot_sync, (, int __predicate), (), return __cuferry_ballot(__lanes, __predicate))
__CUFERRY_MASKED(int, __any_sync, (, int __predicate), (), return __cuferry_ballot(__lanes, __predicate) != 0)
__CUFERRY_MASKED(int, __all_sync, (, int __predicate), (), return __cuferry_ballot(__lanes, !__predicate) == 0)
__CUFERRY_MASKED(int, __uni_sync, (, int __predicate), (),
                 return (__cuferry_ballot(__lanes, __predicate) != 0) == (__cuferry_ballot(__lanes, !__predicate) == 0))
// clang-format on

// The forms without _sync, which CUDA has withdrawn, join the lanes that are at the same place.
__CUFERRY_INTRINSIC __cuferry::LaneMask __ballot(int __predicate) {
  return __ballot_sync(__cuferry::active_lanes(), __predicate);
}
__CUFERRY_INTRINSIC int __any(int __predicate) { return __any_sync(__cuferry::active_lanes(), __predicate); }
__CUFERRY_INTRINSIC int __all(int __predicate) { return __all_sync(__cuferry::active_lanes(), __predicate); }
__CUFERRY_INTRINSIC __cuferry::LaneMask ballot(bool __predicate) { return __ballot(__predicate); }
__CUFERRY_INTRINSIC bool any(bool __predicate) { return __any(__predicate); }
__CUFERRY_INTRINSIC bool all(bool __predicate) { return __all(__predicate); }

// The headers of the 16-bit types use these two macros as well.
#define __CUFERRY_SHUFFLE(name, T, Operand, source_lane)                                                         \
  __CUFERRY_MASKED(T, name##_sync, (, T __value, Operand __operand, int __width = __CUFERRY_WARP_SIZE__),        \
                   (__CUFERRY_CHECK_WIDTH(__width)),                                                             \
                   return __cuferry::shuffle_from(__lanes, __value, __cuferry::source_lane(__operand, __width))) \
  __CUFERRY_INTRINSIC T name(T __value, Operand __operand, int __width = __CUFERRY_WARP_SIZE__)                  \
      __CUFERRY_CHECK_WIDTH(__width) {                                                                           \
    return name##_sync(__cuferry::active_lanes(), __value, __operand, __width);                                  \
  }
#define __CUFERRY_SHUFFLES(T)                             \
  __CUFERRY_SHUFFLE(__shfl, T, int, indexed_lane)         \
  __CUFERRY_SHUFFLE(__shfl_up, T, unsigned, lane_below)   \
  __CUFERRY_SHUFFLE(__shfl_down, T, unsigned, lane_above) \
  __CUFERRY_SHUFFLE(__shfl_xor, T, int, lane_across)

#define __CUFERRY_EXCHANGES(T)                                                            \
  __CUFERRY_SHUFFLES(T)                                                                   \
  __CUFERRY_MASKED(__cuferry::LaneMask, __match_any_sync, (, T __value), (),              \
                   return __cuferry::matching_lanes(__lanes, __value))                    \
  __CUFERRY_MASKED(__cuferry::LaneMask, __match_all_sync, (, T __value, int* __same), (), \
                   return __cuferry::match_all(__lanes, __value, __same))
__CUFERRY_EXCHANGES(int)
__CUFERRY_EXCHANGES(unsigned)
__CUFERRY_EXCHANGES(long)
__CUFERRY_EXCHANGES(unsigned long)
__CUFERRY_EXCHANGES(long long)
__CUFERRY_EXCHANGES(unsigned long long)
__CUFERRY_EXCHANGES(float)
__CUFERRY_EXCHANGES(double)
#undef __CUFERRY_EXCHANGES

#define __CUFERRY_REDUCTION(name, T, combined)                   \
  __CUFERRY_MASKED(T, __reduce_##name##_sync, (, T __value), (), \
                   return __cuferry::reduce_lanes(__lanes, __value, [](T __a, T __b) { return T(combined); }))
__CUFERRY_REDUCTION(add, int, unsigned(__a) + __b)
__CUFERRY_REDUCTION(min, int, __cuferry::lesser(__a, __b))
__CUFERRY_REDUCTION(max, int, __cuferry::greater(__a, __b))
__CUFERRY_REDUCTION(add, unsigned, __a + __b)
__CUFERRY_REDUCTION(min, unsigned, __cuferry::lesser(__a, __b))
__CUFERRY_REDUCTION(max, unsigned, __cuferry::greater(__a, __b))
__CUFERRY_REDUCTION(and, unsigned, (__a & __b))
__CUFERRY_REDUCTION(or, unsigned, __a | __b)
__CUFERRY_REDUCTION(xor, unsigned, __a ^ __b)
#undef __CUFERRY_REDUCTION
