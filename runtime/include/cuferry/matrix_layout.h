// How a wmma fragment is spread over a warp, and the multiplication over that layout. A part of mma.h.
// A matrix is cut into tiles of eight lines. Four neighbouring lanes share a line, each with one run of elements.
// For 16x16 accumulators this is NVIDIA's own layout, on which some programs rely.
#pragma once

namespace __cuferry {

// Stored is what a fragment holds, __packed elements to each; a lane's run is __run of those.
template <class _Stored, int _Run, class _Sum>
struct PlainElement {
  typedef _Stored Stored, Source;
  static constexpr int __packed = 1, __run = _Run;
  __CUFERRY_DEVICE Stored replicated(Stored __value) { return __value; }
  __CUFERRY_DEVICE _Sum product_of(Stored __a, Stored __b) { return _Sum(__a) * _Sum(__b); }
};
template <class _Stored>
struct NarrowElement : PlainElement<_Stored, 2, float> {
  __CUFERRY_DEVICE float product_of(_Stored __a, _Stored __b) { return widened(__a) * widened(__b); }
};
template <class _Stored, int _Bits>
struct PackedElement {
  typedef _Stored Stored;
  typedef void Source;
  static constexpr int __packed = 32 / _Bits, __run = 1;
  __CUFERRY_DEVICE Stored replicated(Stored __value) {
    return (__value & ((1 << _Bits) - 1)) * (~0u / ((1 << _Bits) - 1));
  }
  __CUFERRY_DEVICE int product_of(Stored __a, Stored __b) {
    const auto __part = [](unsigned __word, int __i) { return int(Stored(__word << __i * _Bits) >> (32 - _Bits)); };
    int __sum = 0;
    for (int __i = 0; __i < __packed; __i++) __sum += __part(__a, __i) * __part(__b, __i);
    return __sum;
  }
};

// clang-format off
template <class _Tp> struct MatrixElement;
template <> struct MatrixElement<__half> : NarrowElement<__half> {};
template <> struct MatrixElement<__nv_bfloat16> : NarrowElement<__nv_bfloat16> {};
template <> struct MatrixElement<float> : PlainElement<float, 1, float> {};
template <> struct MatrixElement<double> : PlainElement<double, 1, double> {};
template <> struct MatrixElement<int> : PlainElement<int, 1, int> {};
template <> struct MatrixElement<signed char> : PlainElement<signed char, 4, int> {};
template <> struct MatrixElement<unsigned char> : PlainElement<unsigned char, 4, int> {};
template <> struct MatrixElement<nvcuda::wmma::experimental::precision::s4> : PackedElement<int, 4> {};
template <> struct MatrixElement<nvcuda::wmma::experimental::precision::u4> : PackedElement<unsigned, 4> {};
template <> struct MatrixElement<nvcuda::wmma::experimental::precision::b1> : PackedElement<unsigned, 1> {};
// clang-format on
template <>
struct MatrixElement<nvcuda::wmma::precision::tf32> : MatrixElement<float> {
  __CUFERRY_DEVICE float product_of(float __a, float __b) {
    return __uint_as_float(__float_as_uint(__a) & ~0x1fffu) * __uint_as_float(__float_as_uint(__b) & ~0x1fffu);
  }
};

// The lines of A and of an accumulator are its rows; those of B are its columns.
template <class _Use, int _M, int _N, int _K, class _Tp>
struct FragmentLayout {
  static constexpr bool __accumulates = __is_same(_Use, nvcuda::wmma::accumulator);
  static constexpr int __packed = MatrixElement<_Tp>::__packed;
  static constexpr int __run = __accumulates ? 2 : MatrixElement<_Tp>::__run;
  static constexpr int __tiles_down = (__is_same(_Use, nvcuda::wmma::matrix_b) ? _N : _M) / 8;
  static constexpr int __tiles_across = (__accumulates ? _N : _K) / (4 * __run * __packed);
  static constexpr int __distinct_count = __tiles_down * __tiles_across * __run;
  // NVIDIA's half operands always have 16 elements, some of them repeated.
  static constexpr int __stored_count = !__accumulates && __is_same(_Tp, __half) ? 16 : __distinct_count;
  static_assert(__distinct_count > 0, "wmma has no such shape for this type");

  // Where this lane's element __i is in memory.
  __CUFERRY_DEVICE size_t offset_of(int __i, size_t __stride, bool __lines_are_contiguous) {
    const unsigned __lane = __cuferry_lane_index() % 32, __tile = __i % __distinct_count / __run;
    const unsigned __line = __tile % __tiles_down * 8 + __lane / 4;
    const unsigned __along = (__tile / __tiles_down * 4 + __lane % 4) * __run + __i % __run;
    return __lines_are_contiguous ? __line * (__stride / __packed) + __along : __along * __stride + __line;
  }
};

template <class _Fragment>
__CUFERRY_DEVICE void load_fragment(_Fragment& __fragment, const void* __memory, unsigned __stride,
                                    bool __lines_are_contiguous) {
  const auto* __elements = static_cast<const typename _Fragment::storage_element_type*>(__memory);
  __syncwarp();
#pragma unroll
  for (int __i = 0; __i < _Fragment::num_storage_elements; __i++) {
    __fragment.x[__i] = __elements[_Fragment::__Layout::offset_of(__i, __stride, __lines_are_contiguous)];
  }
  __syncwarp();
}

// __start + __sum, as an accumulator holds it.
__CUFERRY_DEVICE void store_sum(int& __to, int __start, int __sum, bool __saturate) {
  __to = __saturate ? __builtin_elementwise_add_sat(__start, __sum) : int(unsigned(__start) + __sum);
}
__CUFERRY_DEVICE void store_sum(double& __to, double __start, double __sum, bool) { __to = __start + __sum; }
__CUFERRY_DEVICE float made_finite(float __x, float __largest) {
  return __x != __x ? 0 : clamped(__x, -__largest, __largest);
}
__CUFERRY_DEVICE float widened(float __x) { return __x; }
template <class _Start>
__CUFERRY_DEVICE void store_sum(float& __to, _Start __start, float __sum, bool __saturate) {
  __sum += widened(__start);
  __to = __saturate ? made_finite(__sum, __FLT_MAX__) : __sum;
}
template <class _Start>
__CUFERRY_DEVICE void store_sum(__half& __to, _Start __start, float __sum, bool __saturate) {
  __sum += widened(__start);
  __to = __float2half(__saturate ? made_finite(__sum, 65504) : __sum);
}

template <int _M, int _N, int _K, class _Tp, class _Out, class _Stored, class _In, class _Product>
__CUFERRY_DEVICE void multiply_fragments(_Out* __d, const _Stored* __a, const _Stored* __b, const _In* __c,
                                         bool __saturate, _Product __product) {
  typedef FragmentLayout<nvcuda::wmma::matrix_a, _M, _N, _K, _Tp> _Layout;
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
        __rows[__i] = __run_from(__a, __depth * __row_tiles + __i, (__lane & ~3u) + __holder);
#pragma unroll
      for (int __j = 0; __j < 2 * __column_tiles; __j++) {
        const _Run __column =
            __run_from(__b, __depth * __column_tiles + __j / 2, (__lane % 4 * 2 + __j % 2) * 4 + __holder);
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

}  // namespace __cuferry
