// wmma as shuffles and ordinary arithmetic, for compilers that take no PTX and for warps of 64 lanes. A part of mma.h.
#pragma once

namespace __cuferry {

// __start + __sum, as an accumulator holds it.
__CUFERRY_DEVICE void store_sum(int& __to, int __start, int __sum, bool __saturate) {
  __to = __saturate ? __builtin_elementwise_add_sat(__start, __sum) : int(unsigned(__start) + __sum);
}
__CUFERRY_DEVICE void store_sum(double& __to, double __start, double __sum, bool) { __to = __start + __sum; }
__CUFERRY_DEVICE float widened(float __x) { return __x; }
template <class _Start>
__CUFERRY_DEVICE void store_sum(float& __to, _Start __start, float __sum, bool) {
  __to = widened(__start) + __sum;
}
template <class _Start>
__CUFERRY_DEVICE void store_sum(__half& __to, _Start __start, float __sum, bool) {
  __to = __float2half(widened(__start) + __sum);
}

template <int _M, int _N, int _K, class _Tp, class _Out, class _Stored, class _In, class _Product>
__CUFERRY_DEVICE void multiply_fragments(_Out* __d, const _Stored* __a, const _Stored* __b, const _In* __c,
                                         bool __saturate, _Product __product) {
  typedef FragmentLayout<nvcuda::wmma::matrix_a, _M, _N, _K, _Tp> _Layout;
  typedef FragmentLayout<nvcuda::wmma::matrix_b, _M, _N, _K, _Tp> _LayoutOfB;
  constexpr int __row_tiles = _M / 8, __column_tiles = _N / 8, __count = 2 * __row_tiles * __column_tiles;
  struct _Run {
    _Stored __elements[_Layout::__run];
  };
  const auto __run_from = [](const _Stored* __operand, int __tile, unsigned __lane) {
    _Run __run;
    __builtin_memcpy(&__run, __operand + __tile * _Layout::__run, sizeof __run);
    return shuffle_from(__all_lanes, __run, indexed_lane(__lane, 32));
  };
  const unsigned __lane = __cuferry_lane_index() % 32;
  decltype(__product(*__a, *__b)) __sums[__count] = {};
#pragma unroll
  for (int __depth = 0; __depth < _Layout::__tiles_across; __depth++) {
    for (unsigned __holder = 0; __holder < 4; __holder++) {
      _Run __rows[__row_tiles];
#pragma unroll
      for (int __i = 0; __i < __row_tiles; __i++)
        __rows[__i] = __run_from(__a, _Layout::reordered(__depth * __row_tiles + __i), (__lane & ~3u) + __holder);
#pragma unroll
      for (int __j = 0; __j < 2 * __column_tiles; __j++) {
        const _Run __column = __run_from(__b, _LayoutOfB::reordered(__depth * __column_tiles + __j / 2),
                                         (__lane % 4 * 2 + __j % 2) * 4 + __holder);
#pragma unroll
        for (int __i = 0; __i < __row_tiles; __i++) {
#pragma unroll
          for (int __k = 0; __k < _Layout::__run; __k++) {
            __sums[(__j / 2 * __row_tiles + __i) * 2 + __j % 2] +=
                __product(__rows[__i].__elements[__k], __column.__elements[__k]);
          }
        }
      }
    }
  }
#pragma unroll
  for (int __i = 0; __i < __count; __i++) store_sum(__d[__i], __c[__i], __sums[__i], __saturate);
}

template <int _Lines, int _K, class _Fragment>
__CUFERRY_DEVICE void load_operand(_Fragment& __fragment, const void* __memory, unsigned __stride,
                                   bool __lines_are_contiguous) {
  load_fragment(__fragment, __memory, __stride, __lines_are_contiguous);
}

template <int _M, int _N, int _K, class _Fragment, class _Sum>
__CUFERRY_DEVICE void load_sums(_Fragment& __fragment, const _Sum* __memory, unsigned __stride, bool __by_rows) {
  load_fragment(__fragment, __memory, __stride, __by_rows);
}
template <int _M, int _N, int _K, class _Fragment, class _Sum>
__CUFERRY_DEVICE void store_sums(const _Fragment& __fragment, _Sum* __memory, unsigned __stride, bool __by_rows) {
  __syncwarp();
#pragma unroll
  for (int __i = 0; __i < _Fragment::num_storage_elements; __i++) {
    __memory[_Fragment::__Layout::offset_of(__i, __stride, __by_rows)] = __fragment.x[__i];
  }
  __syncwarp();
}

template <int _M, int _N, int _K, class _Tp, class _D, class _A, class _B, class _C>
__CUFERRY_DEVICE void multiply_operands(_Tp*, _D& __d, const _A& __a, const _B& __b, const _C& __c, bool __saturate) {
  typedef MatrixElement<_Tp> _Element;
  typedef typename _Element::Stored _Stored;
  multiply_fragments<_M, _N, _K, _Tp>(__d.x, __a.x, __b.x, __c.x, __saturate,
                                      [](_Stored __x, _Stored __y) { return _Element::product_of(__x, __y); });
}
template <int _M, int _N, int _K, class _D, class _A, class _B>
__CUFERRY_DEVICE void multiply_operands(nvcuda::wmma::experimental::precision::b1*, _D& __d, const _A& __a,
                                        const _B& __b, const _D& __c, bool __ands) {
  multiply_fragments<_M, _N, _K, nvcuda::wmma::experimental::precision::b1>(
      __d.x, __a.x, __b.x, __c.x, false,
      [=](unsigned __x, unsigned __y) { return __popc(__ands ? __x & __y : __x ^ __y); });
}

}  // namespace __cuferry
