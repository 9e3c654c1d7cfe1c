// The built-in functions of g++ that clang lacks, for host code that sees g++'s macros.
#pragma once
#pragma clang system_header

#if __cplusplus >= 201103L

namespace __cuferry_dialect {

// This is no function, since one could not return a vector of AVX to a caller that alone has that target.
template <class _Vector>
struct __shuffled {
  _Vector __vector;

  // The indices count on from the first vector into the second, and wrap.
  template <class _Indices>
  __attribute__((always_inline, nodebug)) __shuffled(const _Vector& __first, const _Vector& __second,
                                                     const _Indices& __indices)
      : __vector(__first) {
    constexpr unsigned __count = __builtin_vectorelements(_Vector);
#pragma unroll
    for (unsigned __i = 0; __i < __count; ++__i) {
      __vector[__i] = (__indices[__i] & __count ? __second : __first)[__indices[__i] & (__count - 1)];
    }
  }
  template <class _Indices>
  __attribute__((always_inline, nodebug)) __shuffled(const _Vector& __only, const _Indices& __indices)
      : __shuffled(__only, __only, __indices) {}
};

template <class _Vector, class... _Others>
__shuffled<_Vector> __shuffled_type(const _Vector&, const _Others&...);

}  // namespace __cuferry_dialect

#define __builtin_shuffle(...) decltype(::__cuferry_dialect::__shuffled_type(__VA_ARGS__))(__VA_ARGS__).__vector

#endif
