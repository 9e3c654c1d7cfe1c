// A function for each family of routines. Its parameters give the kinds of the arguments, and its body checks the rest.
#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/libraries/blas/backend.hpp"

namespace cuferry::libraries::blas::checks {

using Int = Parameter<Kind::integer, int>;
using Size = Parameter<Kind::size, int>;
using Step = Parameter<Kind::step, int>;
using Stride = Parameter<Kind::stride, long long>;
using Operation = Parameter<Kind::operation, cublasOperation_t>;
using Fill = Parameter<Kind::fill, cublasFillMode_t>;
using Diagonal = Parameter<Kind::diagonal, cublasDiagType_t>;
using Side = Parameter<Kind::side, cublasSideMode_t>;
using Type = Parameter<Kind::data_type, cudaDataType>;
using Compute = Parameter<Kind::integer, cublasComputeType_t>;
using Array = Parameter<Kind::array, void*>;
using Arrays = Parameter<Kind::arrays, void*>;
using Scalar = Parameter<Kind::scalar, const void*>;
using RealScalar = Parameter<Kind::real_scalar, const void*>;
using Rotation = Parameter<Kind::rotation, const void*>;
using Result = Parameter<Kind::result, void*>;
using Info = Parameter<Kind::info, int*>;

inline void holds(int ld, long long rows) { check(ld >= std::max(rows, 1LL)); }
inline int rows_of(cublasOperation_t operation, int rows, int columns) {
  return operation == CUBLAS_OP_N ? rows : columns;
}
inline int order_of(cublasSideMode_t side, int m, int n) { return side == CUBLAS_SIDE_LEFT ? m : n; }

inline void forward_unless_empty(Call& call, int m, int n = 1, int count = 1) {
  if (m > 0 && n > 0 && count > 0) call.forward();
}

// Level 1, where a size below 0 means an empty vector.

inline void reduction(Call& call, Int, Array, Int, Result) { call.forward(); }
inline void extremum(Call& call, Int, Array, Int, Result) { call.forward(); }
inline void dot(Call& call, Int, Array, Int, Array, Int, Result) { call.forward(); }
template <class Alpha>
void scal(Call& call, Int n, Alpha, Array, Int incx) {
  forward_unless_empty(call, n, incx);
}
inline void axpy(Call& call, Int n, Scalar, Array, Int, Array, Int) { forward_unless_empty(call, n); }
inline void copy(Call& call, Int n, Array, Int, Array, Int) { forward_unless_empty(call, n); }
template <class Sine>
void rot(Call& call, Int n, Array, Int, Array, Int, RealScalar, Sine) {
  forward_unless_empty(call, n);
}
inline void rotg(Call& call, Result, Result, Result, Result) { call.forward(); }
inline void rotm(Call& call, Int n, Array, Int, Array, Int, Rotation) { forward_unless_empty(call, n); }
inline void rotmg(Call& call, Result, Result, Result, Result, Result) { call.forward(); }

inline bool executes(cudaDataType data, cudaDataType execution) {
  return is_standard(execution) && execution == (is_16_bit(data) ? CUDA_R_32F : data);
}
inline void nrm2_ex(Call& call, Int, Array, Type x, Int, Result, Type result, Type execution) {
  support(result == real_type(x) && (executes(result, execution) || executes(x, execution)));
  call.forward();
}
inline void dot_ex(Call& call, Int, Array, Type x, Int, Array, Type y, Int, Result, Type result, Type execution) {
  support(x.value == y && x.value == result && executes(x, execution));
  call.forward();
}
inline void scal_ex(Call& call, Int n, Scalar, Type alpha, Array, Type x, Int incx, Type execution) {
  support(alpha.value == execution && executes(x, execution));
  call.routine.type = alpha;
  forward_unless_empty(call, n, incx);
}
inline void axpy_ex(Call& call, Int n, Scalar, Type alpha, Array, Type x, Int, Array, Type y, Int, Type execution) {
  support(alpha.value == execution && x.value == y && executes(x, execution));
  call.routine.type = alpha;
  forward_unless_empty(call, n);
}

// Level 2

inline void gemv(Call& call, Operation, Size m, Size n, Scalar, Array, Int lda, Array, Step, Scalar, Array, Step) {
  check(lda >= m);
  forward_unless_empty(call, m, n);
}
inline void gemv_batched(Call& call, Operation, Size m, Size n, Scalar, Arrays, Int lda, Arrays, Step, Scalar, Arrays,
                         Step, Size count) {
  check(lda >= m);
  forward_unless_empty(call, m, n, count);
}
inline void gemv_strided(Call& call, Operation, Size m, Size n, Scalar, Array, Int lda, Stride, Array, Step, Stride,
                         Scalar, Array, Step, Stride, Size count) {
  check(lda >= m);
  forward_unless_empty(call, m, n, count);
}
inline void gbmv(Call& call, Operation, Size m, Size n, Size kl, Size ku, Scalar, Array, Int lda, Array, Step, Scalar,
                 Array, Step) {
  holds(lda, 1LL + kl + ku);
  forward_unless_empty(call, m, n);
}
inline void symv(Call& call, Fill, Size n, Scalar, Array, Int lda, Array, Step, Scalar, Array, Step) {
  holds(lda, n);
  forward_unless_empty(call, n);
}
inline void sbmv(Call& call, Fill, Size n, Size k, Scalar, Array, Int lda, Array, Step, Scalar, Array, Step) {
  holds(lda, 1LL + k);
  forward_unless_empty(call, n);
}
inline void spmv(Call& call, Fill, Size n, Scalar, Array, Array, Step, Scalar, Array, Step) {
  forward_unless_empty(call, n);
}
inline void trmv(Call& call, Fill, Operation, Diagonal, Size n, Array, Int lda, Array, Step) {
  holds(lda, n);
  forward_unless_empty(call, n);
}
inline void tbmv(Call& call, Fill, Operation, Diagonal, Size n, Size k, Array, Int lda, Array, Step) {
  holds(lda, 1LL + k);
  forward_unless_empty(call, n);
}
inline void tpmv(Call& call, Fill, Operation, Diagonal, Size n, Array, Array, Step) { forward_unless_empty(call, n); }
inline void ger(Call& call, Size m, Size n, Scalar, Array, Step, Array, Step, Array, Int lda) {
  holds(lda, m);
  forward_unless_empty(call, m, n);
}
template <class Alpha>
void syr(Call& call, Fill, Size n, Alpha, Array, Step, Array, Int lda) {
  holds(lda, n);
  forward_unless_empty(call, n);
}
inline void spr(Call& call, Fill, Size n, RealScalar, Array, Step, Array) { forward_unless_empty(call, n); }
inline void syr2(Call& call, Fill, Size n, Scalar, Array, Step, Array, Step, Array, Int lda) {
  holds(lda, n);
  forward_unless_empty(call, n);
}
inline void spr2(Call& call, Fill, Size n, Scalar, Array, Step, Array, Step, Array) { forward_unless_empty(call, n); }

// Level 3

inline void multiply(Call& call, Product product, Scalar alpha, Scalar beta, cublasComputeType_t compute) {
  holds(product.a.ld, rows_of(product.transa, product.m, product.k));
  holds(product.b.ld, rows_of(product.transb, product.k, product.n));
  holds(product.c.ld, product.m);
  if (product.m == 0 || product.n == 0 || product.count == 0) return;
  product.d = product.c;
  product.precision = precision_of(compute);
  product.scale_type = scale_type_of(compute, product.a.type, product.b.type, product.c.type);
  product.alpha = call.scalar(alpha, size_of(product.scale_type));
  product.beta = call.scalar(beta, size_of(product.scale_type));
  support(backend::can_multiply(product));
  backend::multiply(call.context.session, call.context.stream, product);
}
inline void gemm_strided_ex(Call& call, Operation transa, Operation transb, Size m, Size n, Size k, Scalar alpha,
                            Array a, Type a_type, Int lda, Stride a_stride, Array b, Type b_type, Int ldb,
                            Stride b_stride, Scalar beta, Array c, Type c_type, Int ldc, Stride c_stride, Size count,
                            Compute compute, Int) {
  multiply(call,
           {transa,
            transb,
            m,
            n,
            k,
            count,
            {a, a_type, lda, a_stride},
            {b, b_type, ldb, b_stride},
            {c, c_type, ldc, c_stride}},
           alpha, beta, compute);
}
inline void gemm_batched_ex(Call& call, Operation transa, Operation transb, Size m, Size n, Size k, Scalar alpha,
                            Arrays a, Type a_type, Int lda, Arrays b, Type b_type, Int ldb, Scalar beta, Arrays c,
                            Type c_type, Int ldc, Size count, Compute compute, Int) {
  multiply(
      call,
      {transa, transb, m, n, k, count, {a, a_type, lda, 0, true}, {b, b_type, ldb, 0, true}, {c, c_type, ldc, 0, true}},
      alpha, beta, compute);
}
inline void gemm_ex(Call& call, Operation transa, Operation transb, Size m, Size n, Size k, Scalar alpha, Array a,
                    Type a_type, Int lda, Array b, Type b_type, Int ldb, Scalar beta, Array c, Type c_type, Int ldc,
                    Compute compute, Int) {
  multiply(call, {transa, transb, m, n, k, 1, {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}}, alpha, beta,
           compute);
}
inline void gemm_single_ex(Call& call, Operation transa, Operation transb, Size m, Size n, Size k, Scalar alpha,
                           Array a, Type a_type, Int lda, Array b, Type b_type, Int ldb, Scalar beta, Array c,
                           Type c_type, Int ldc) {
  support(is_complex(c_type) == is_complex(call.routine.type));
  gemm_ex(call, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
          {CUBLAS_COMPUTE_32F}, {});
}
inline void gemm_strided(Call& call, Operation transa, Operation transb, Size m, Size n, Size k, Scalar alpha, Array a,
                         Int lda, Stride a_stride, Array b, Int ldb, Stride b_stride, Scalar beta, Array c, Int ldc,
                         Stride c_stride, Size count) {
  const Type type{call.routine.type};
  gemm_strided_ex(call, transa, transb, m, n, k, alpha, a, type, lda, a_stride, b, type, ldb, b_stride, beta, c, type,
                  ldc, c_stride, count, {cublasComputeType_t(type.value)}, {});
}
inline void gemm_batched(Call& call, Operation transa, Operation transb, Size m, Size n, Size k, Scalar alpha, Arrays a,
                         Int lda, Arrays b, Int ldb, Scalar beta, Arrays c, Int ldc, Size count) {
  const Type type{call.routine.type};
  gemm_batched_ex(call, transa, transb, m, n, k, alpha, a, type, lda, b, type, ldb, beta, c, type, ldc, count,
                  {cublasComputeType_t(type.value)}, {});
}
inline void gemm(Call& call, Operation transa, Operation transb, Size m, Size n, Size k, Scalar alpha, Array a, Int lda,
                 Array b, Int ldb, Scalar beta, Array c, Int ldc) {
  gemm_strided(call, transa, transb, m, n, k, alpha, a, lda, {}, b, ldb, {}, beta, c, ldc, {}, {1});
}

inline void symm(Call& call, Side side, Fill, Size m, Size n, Scalar, Array, Int lda, Array, Int ldb, Scalar, Array,
                 Int ldc) {
  holds(lda, order_of(side, m, n));
  holds(std::min<int>(ldb, ldc), m);
  forward_unless_empty(call, m, n);
}
// A real beta marks the Hermitian routines. NVIDIA's take either transposition for the one that suits them.
template <class Beta>
void syrk(Call& call, Fill, Operation trans, Size n, Size k, Beta, Array, Int lda, Beta, Array, Int ldc) {
  if (trans != CUBLAS_OP_N) call.arguments[1].word = Beta::kind == Kind::real_scalar ? CUBLAS_OP_C : CUBLAS_OP_T;
  holds(lda, rows_of(trans, n, k));
  holds(ldc, n);
  forward_unless_empty(call, n);
}
template <class Beta>
void syr2k(Call& call, Fill fill, Operation trans, Size n, Size k, Scalar, Array a, Int lda, Array, Int ldb, Beta beta,
           Array c, Int ldc) {
  holds(ldb, rows_of(trans, n, k));
  syrk(call, fill, trans, n, k, beta, a, lda, beta, c, ldc);
}
inline void trsm_batched(Call& call, Side side, Fill, Operation, Diagonal, Size m, Size n, Scalar, Arrays, Int lda,
                         Arrays, Int ldb, Size count) {
  holds(lda, order_of(side, m, n));
  holds(ldb, m);
  forward_unless_empty(call, m, n, count);
}
inline void trsm(Call& call, Side side, Fill, Operation, Diagonal, Size m, Size n, Scalar, Array, Int lda, Array,
                 Int ldb) {
  trsm_batched(call, side, {}, {}, {}, m, n, {}, {}, lda, {}, ldb, {1});
}
inline void trmm(Call& call, Side side, Fill, Operation, Diagonal, Size m, Size n, Scalar, Array, Int lda, Array,
                 Int ldb, Array, Int ldc) {
  holds(ldc, m);
  trsm(call, side, {}, {}, {}, m, n, {}, {}, lda, {}, ldb);
}

// Beyond BLAS

inline void geam(Call& call, Operation transa, Operation transb, Size m, Size n, Scalar, Array a, Int lda, Scalar,
                 Array b, Int ldb, Array c, Int ldc) {
  holds(lda, rows_of(transa, m, n));
  holds(ldb, rows_of(transb, m, n));
  holds(ldc, m);
  if (m == 0 || n == 0) return;
  check(a.value != c || (transa == CUBLAS_OP_N && lda.value == ldc));
  check(b.value != c || (transb == CUBLAS_OP_N && ldb.value == ldc));
  call.forward();
}
inline void dgmm(Call& call, Side, Size m, Size n, Array, Int lda, Array, Int, Array, Int ldc) {
  holds(std::min<int>(lda, ldc), m);
  forward_unless_empty(call, m, n);
}
inline void tpttr(Call& call, Fill, Size n, Array, Array, Int lda) {
  holds(lda, n);
  forward_unless_empty(call, n);
}
inline void trttp(Call& call, Fill fill, Size n, Array, Int lda, Array) { tpttr(call, fill, n, {}, {}, lda); }

inline void getrf(Call& call, Size n, Arrays, Int lda, Array, Array, Size count) {
  holds(lda, n);
  forward_unless_empty(call, n, count);
}
inline void getri(Call& call, Size n, Arrays, Int lda, Array, Arrays, Int ldc, Array, Size count) {
  holds(std::min<int>(lda, ldc), n);
  forward_unless_empty(call, n, count);
}
inline void matinv(Call& call, Size n, Arrays, Int lda, Arrays, Int ldc, Array, Size count) {
  check(n <= 32);
  getri(call, n, {}, lda, {}, {}, ldc, {}, count);
}

// `info` gets minus the number that NVIDIA's library gives the first parameter that is wrong.
inline void report(Info info, std::initializer_list<std::pair<int, bool>> conditions) {
  const auto wrong = std::ranges::find(conditions, false, &std::pair<int, bool>::second);
  *info.value = wrong == conditions.end() ? 0 : -wrong->first;
  check(wrong == conditions.end());
}
inline void getrs(Call& call, Operation, Int n, Int nrhs, Arrays, Int lda, Array, Arrays, Int ldb, Info info,
                  Int count) {
  const int rows = std::max<int>(n, 1);
  report(info, {{2, n >= 0}, {3, nrhs >= 0}, {5, lda >= rows}, {8, ldb >= rows}, {10, count >= 0}});
  forward_unless_empty(call, n, nrhs, count);
}
inline void geqrf(Call& call, Int m, Int n, Arrays, Int lda, Arrays, Info info, Int count) {
  report(info, {{1, m >= 0}, {2, n >= 0}, {4, lda >= std::max<int>(m, 1)}, {7, count >= 0}});
  forward_unless_empty(call, m, n, count);
}
inline void gels(Call& call, Operation trans, Int m, Int n, Int nrhs, Arrays, Int lda, Arrays, Int ldc, Info info,
                 Array, Int count) {
  const int rows = std::max<int>(m, 1);
  report(info, {{1, m >= 0}, {3, n >= 0}, {2, nrhs >= 0}, {5, lda >= rows}, {7, ldc >= rows}, {8, count >= 0}});
  support(trans == CUBLAS_OP_N && (m >= n || m == 0));
  if (m == 0) return;
  forward_unless_empty(call, n, nrhs, count);
}

}  // namespace cuferry::libraries::blas::checks
