// How a wmma fragment is spread over a warp. A part of mma.h.
// A matrix is cut into tiles of eight lines. Four neighbouring lanes share a line, each with one run of elements.
// A fragment's elements are where an H200 has them, since programs rely on that.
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
  static constexpr bool __is_b = __is_same(_Use, nvcuda::wmma::matrix_b);
  static constexpr int __packed = MatrixElement<_Tp>::__packed;
  static constexpr int __run = __accumulates ? 2 : MatrixElement<_Tp>::__run;
  static constexpr int __tiles_down = (__is_b ? _N : _M) / 8;
  static constexpr int __tiles_across = (__accumulates ? _N : _K) / (4 * __run * __packed);
  static constexpr int __distinct_count = __tiles_down * __tiles_across * __run;
  // NVIDIA's half operands always have 16 elements, some of them repeated.
  static constexpr int __stored_count = !__accumulates && __is_same(_Tp, __half) ? 16 : __distinct_count;
  static_assert(__distinct_count > 0, "wmma has no such shape for this type");

  // Products take the tiles down one column of tiles, and then down the next. Fragments of A and B that are two tiles
  // across keep some in another order. This gives a tile's place in either order from its place in the other.
  static constexpr __host__ __device__ int reordered(int __tile) {
    return __accumulates || __tiles_across != 2 ? __tile
           : __tiles_down == 4                  ? __tile % 2 + (__tile & 2) * 2 + (__tile & 4) / 2
           : __tiles_down == 2 && __is_b        ? (__tile & 4) + __tile % 2 * 2 + (__tile & 2) / 2
                                                : __tile;
  }

  // Where this lane's element __i is in memory.
  __CUFERRY_DEVICE size_t offset_of(int __i, size_t __stride, bool __lines_are_contiguous) {
    const unsigned __lane = __cuferry_lane_index() % 32, __tile = reordered(__i % __distinct_count / __run);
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

__CUFERRY_DEVICE float made_finite(float __x, float __largest) {
  return __x != __x ? 0 : clamped(__x, -__largest, __largest);
}
// What saturation does to a sum of floats or halves. One of integers is saturated as it is made.
__CUFERRY_DEVICE void make_finite(float& __sum) { __sum = made_finite(__sum, __FLT_MAX__); }
__CUFERRY_DEVICE void make_finite(__half& __sum) { __sum = __float2half(made_finite(widened(__sum), 65504)); }
template <class _Sum>
__CUFERRY_DEVICE void make_finite(_Sum&) {}

}  // namespace __cuferry
