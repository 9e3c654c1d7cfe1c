// The functions that clang calls to multiply and divide _Complex numbers, and so std::complex ones.
// As in C's Annex G, a number with one infinite part is infinite even if the other part is a NaN.
#pragma once

#include "bits.h"

namespace __cuferry {

template <class _Real>
struct ComplexParts {
  _Real __re, __im;

  __device__ bool is_infinite() const { return __builtin_isinf(__re) || __builtin_isinf(__im); }
  __device__ bool is_all_nan() const { return __re != __re && __im != __im; }
  __device__ ComplexParts times(ComplexParts __z) const {
    return {__re * __z.__re - __im * __z.__im, __re * __z.__im + __im * __z.__re};
  }
  __device__ ComplexParts scaled_by(_Real __factor) const { return {__re * __factor, __im * __factor}; }
  // Finite parts that point the same way.
  __device__ ComplexParts finite_direction() const {
    const auto __part = [this](_Real __x) {
      return is_infinite() || __x != __x ? __builtin_elementwise_copysign(_Real(__builtin_isinf(__x) != 0), __x) : __x;
    };
    return {__part(__re), __part(__im)};
  }
};

template <class _Real>
__device__ ComplexParts<_Real> complex_product(ComplexParts<_Real> __x, ComplexParts<_Real> __y) {
  const ComplexParts<_Real> __product = __x.times(__y);
  if (!__product.is_all_nan() || !(__x.is_infinite() || __y.is_infinite())) return __product;
  return __x.finite_direction().times(__y.finite_direction()).scaled_by(__builtin_inff());
}

// Smith's method, which squares nothing.
template <class _Real>
__device__ ComplexParts<_Real> complex_quotient(ComplexParts<_Real> __x, ComplexParts<_Real> __y) {
  const bool __re_leads = __builtin_elementwise_abs(__y.__re) >= __builtin_elementwise_abs(__y.__im);
  const _Real __ratio = __re_leads ? __y.__im / __y.__re : __y.__re / __y.__im;
  const ComplexParts<_Real> __turn = {__re_leads ? 1 : __ratio, __re_leads ? -__ratio : -1};
  const ComplexParts<_Real> __dividend = __x.times(__turn);
  const _Real __divisor = __y.times(__turn).__re;
  const ComplexParts<_Real> __quotient = {__dividend.__re / __divisor, __dividend.__im / __divisor};
  if (!__quotient.is_all_nan()) return __quotient;
  if (__y.__re == 0 && __y.__im == 0) return __x.scaled_by(1 / __y.__re);
  if (__x.is_infinite() == __y.is_infinite()) return __quotient;
  const ComplexParts<_Real> __way = __y.finite_direction();
  return __x.finite_direction().times({__way.__re, -__way.__im}).scaled_by(__x.is_infinite() ? __builtin_inff() : 0);
}

}  // namespace __cuferry

#define __CUFERRY_COMPLEX_CALL(name, T, function)                            \
  extern "C" __device__ inline _Complex T name(T __a, T __b, T __c, T __d) { \
    const auto __result = __cuferry::function<T>({__a, __b}, {__c, __d});    \
    return {__result.__re, __result.__im};                                   \
  }
__CUFERRY_COMPLEX_CALL(__mulsc3, float, complex_product)
__CUFERRY_COMPLEX_CALL(__muldc3, double, complex_product)
__CUFERRY_COMPLEX_CALL(__divsc3, float, complex_quotient)
__CUFERRY_COMPLEX_CALL(__divdc3, double, complex_quotient)
#undef __CUFERRY_COMPLEX_CALL
