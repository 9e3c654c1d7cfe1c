// Warp matrix operations (wmma). A warp's 32 lanes hold a matrix between them.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__
#pragma GCC system_header

#if defined(__cplusplus) && defined(__CUDACC__)

#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

// Rounds to ten bits of fraction, ties away from zero.
__CUFERRY_DEVICE float __float_to_tf32(float __x) {
  return __builtin_isfinite(__x) ? __uint_as_float((__float_as_uint(__x) + 0x1000) & ~0x1fffu) : __x;
}

}  // namespace wmma
}  // namespace nvcuda

#include "cuferry/matrix_layout.h"
#if defined(__CUDA_ARCH__) && __CUFERRY_WARP_SIZE__ == 32 && !defined(__CUFERRY_WMMA_BY_SHUFFLES__)
#include "cuferry/matrix_instructions.h"
#else
#include "cuferry/matrix_shuffles.h"
#endif

namespace nvcuda {
namespace wmma {

template <class _Use, int _M, int _N, int _K, class _Tp, class _Layout = void>
class fragment {
 public:
  // An accumulator of 8x32 is kept as that of the transposed product.
  static constexpr bool __is_transposed = __is_same(_Use, accumulator) && _M < _N;
  enum { __rows = __is_transposed ? _N : _M, __columns = __is_transposed ? _M : _N };
  typedef __cuferry::FragmentLayout<_Use, __rows, __columns, _K, _Tp> __Layout;
  typedef _Tp element_type;
  typedef typename __cuferry::MatrixElement<_Tp>::Stored storage_element_type;
  enum {
    num_storage_elements = __Layout::__stored_count,
    num_elements = __Layout::__stored_count * __cuferry::MatrixElement<_Tp>::__packed
  };

  __align__(8) storage_element_type x[num_storage_elements];
};

template <class _Use, int _M, int _N, int _K, class _Tp, class _Layout>
__CUFERRY_DEVICE void fill_fragment(fragment<_Use, _M, _N, _K, _Tp, _Layout>& __fragment,
                                    const typename __cuferry::MatrixElement<_Tp>::Stored& __value) {
#pragma unroll
  for (auto& __element : __fragment.x) __element = __cuferry::MatrixElement<_Tp>::replicated(__value);
}

template <class _Use, int _M, int _N, int _K, class _Tp, class _Layout>
__CUFERRY_DEVICE void load_matrix_sync(fragment<_Use, _M, _N, _K, _Tp, _Layout>& __fragment,
                                       const typename __cuferry::MatrixElement<_Tp>::Source* __memory,
                                       unsigned __stride) {
  static_assert(!__is_same(_Use, accumulator), "an accumulator is loaded with a layout_t");
  constexpr bool __along_k = __is_same(_Use, matrix_a) == __is_same(_Layout, row_major);
  __cuferry::load_operand<(__is_same(_Use, matrix_a) ? _M : _N), _K>(__fragment, __memory, __stride, __along_k);
}

template <int _M, int _N, int _K, class _Tp>
__CUFERRY_DEVICE void load_matrix_sync(fragment<accumulator, _M, _N, _K, _Tp>& __fragment,
                                       const __cuferry::NotDeduced<_Tp>* __memory, unsigned __stride,
                                       layout_t __layout) {
  typedef fragment<accumulator, _M, _N, _K, _Tp> _Sums;
  __cuferry::load_sums<_Sums::__rows, _Sums::__columns, _K>(__fragment, __memory, __stride,
                                                            (__layout == mem_row_major) != _Sums::__is_transposed);
}

template <int _M, int _N, int _K, class _Tp>
__CUFERRY_DEVICE void store_matrix_sync(__cuferry::NotDeduced<_Tp>* __memory,
                                        const fragment<accumulator, _M, _N, _K, _Tp>& __fragment, unsigned __stride,
                                        layout_t __layout) {
  typedef fragment<accumulator, _M, _N, _K, _Tp> _Sums;
  __cuferry::store_sums<_Sums::__rows, _Sums::__columns, _K>(__fragment, __memory, __stride,
                                                             (__layout == mem_row_major) != _Sums::__is_transposed);
}

// __d = __a * __b + __c
template <int _M, int _N, int _K, class _Out, class _Tp, class _LayoutA, class _LayoutB, class _In>
__CUFERRY_DEVICE void mma_sync(fragment<accumulator, _M, _N, _K, _Out>& __d,
                               const fragment<matrix_a, _M, _N, _K, _Tp, _LayoutA>& __a,
                               const fragment<matrix_b, _M, _N, _K, _Tp, _LayoutB>& __b,
                               const fragment<accumulator, _M, _N, _K, _In>& __c, bool __saturate = false) {
  if constexpr (_M < _N) {
    __cuferry::multiply_operands<_N, _M, _K>(static_cast<_Tp*>(nullptr), __d, __b, __a, __c, __saturate);
  } else {
    __cuferry::multiply_operands<_M, _N, _K>(static_cast<_Tp*>(nullptr), __d, __a, __b, __c, __saturate);
  }
  if (!__saturate) return;
#pragma unroll
  for (auto& __sum : __d.x) __cuferry::make_finite(__sum);
}

template <class _A, class _B>
__CUFERRY_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int>& __d, const _A& __a, const _B& __b,
                                const fragment<accumulator, 8, 8, 128, int>& __c,
                                experimental::bmmaBitOp __operation = experimental::bmmaBitOpXOR,
                                experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  __cuferry::multiply_operands<8, 8, 128>(static_cast<experimental::precision::b1*>(nullptr), __d, __a, __b, __c,
                                          __operation == experimental::bmmaBitOpAND);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
#endif
