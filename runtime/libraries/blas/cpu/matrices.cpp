// cuBLAS's additions to BLAS, from BLAS's and LAPACK's routines.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/libraries/blas/cpu/elements.hpp"
#include "runtime/libraries/blas/cpu/openblas.hpp"
#include "runtime/libraries/blas/cpu/routines.hpp"

namespace cuferry::libraries::blas::cpu {
namespace {

using Members = char* const*;

// Room for `count` elements of the call's type.
std::vector<double> scratch(const Call& call, std::size_t count) {
  return std::vector<double>((count * size_of(call.routine.type) + 7) / 8);
}

char* element(const Call& call, void* matrix, int ld, int i, int j) {
  return static_cast<char*>(matrix) + (i + Word(j) * ld) * size_of(call.routine.type);
}

// `part` is a triangle's letter, or 'A' for all.
void copy(const Call& call, char part, int m, int n, const void* from, int from_ld, void* to, int to_ld) {
  if (from != to) Fortran(call.routine.type, "lacpy")(part, m, n, from, from_ld, to, to_ld);
}

void trmm(const Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t trans,
          cublasDiagType_t diagonal, int m, int n, const void* alpha, void* a, int lda, void* b, int ldb, void* c,
          int ldc) {
  copy(call, 'A', m, n, b, ldb, c, ldc);
  Fortran(call.routine.type, "trmm")(side, fill, trans, diagonal, m, n, alpha, a, lda, c, ldc);
}

// OpenBLAS 0.3.21's complex syr2 reads the wrong elements when a step is negative.
void syr2(const Call& call, cublasFillMode_t fill, int n, const void* alpha, void* x, int incx, void* y, int incy,
          void* a, int lda) {
  const Fortran gather(call.routine.type, "copy");
  auto dense_x = scratch(call, n), dense_y = scratch(call, n);
  gather(n, x, incx, dense_x.data(), 1);
  gather(n, y, incy, dense_y.data(), 1);
  Fortran(call.routine.type, "syr2")(fill, n, alpha, dense_x.data(), 1, dense_y.data(), 1, a, lda);
}

// One triangle of a general product.
void syrkx(const Call& call, cublasFillMode_t fill, cublasOperation_t trans, int n, int k, const void* alpha, void* a,
           int lda, void* b, int ldb, const void* beta, void* c, int ldc) {
  const cudaDataType type = call.routine.type;
  const bool is_hermitian = call.routine.name[1] == 'h';
  const cublasOperation_t other = trans != CUBLAS_OP_N ? CUBLAS_OP_N : is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  const Number factor(type, read(is_hermitian ? real_type(type) : type, beta));
  auto whole = scratch(call, std::size_t(n) * n);
  copy(call, letter_of(fill), n, n, c, ldc, whole.data(), n);
  Fortran(type, "gemm")(trans, other, n, n, k, alpha, a, lda, b, ldb, factor.address(), whole.data(), n);
  copy(call, letter_of(fill), n, n, whole.data(), n, c, ldc);
  for (int i = 0; is_hermitian && i < n; ++i) {
    char* diagonal = element(call, c, ldc, i, i);
    write(type, read(type, diagonal).real(), diagonal);
  }
}

// factor * op(matrix), which is not read if the factor is 0.
template <class T>
struct Term {
  T at(Word i, Word j) const {
    if (factor == T()) return T();
    const T value = operation == CUBLAS_OP_N ? matrix[i + j * ld] : matrix[j + i * ld];
    if constexpr (std::is_class_v<T>) {
      if (operation == CUBLAS_OP_C) return factor * std::conj(value);
    }
    return factor * value;
  }

  T factor;
  cublasOperation_t operation;
  const T* matrix;
  Word ld;
};

void geam(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int m, int n, const void* alpha,
          void* a, int lda, const void* beta, void* b, int ldb, void* c, int ldc) {
  with_type(call.routine.type, [&]<class T>(T) {
    const Term<T> first{*static_cast<const T*>(alpha), transa, static_cast<T*>(a), lda};
    const Term<T> second{*static_cast<const T*>(beta), transb, static_cast<T*>(b), ldb};
    // A transposed operand stays in the cache for a band of this many rows.
    const Word band = transa == CUBLAS_OP_N && transb == CUBLAS_OP_N ? m : 32;
    for (Word top = 0; top < m; top += band) {
      for (Word j = 0; j < n; ++j) {
        for (Word i = top; i < std::min<Word>(top + band, m); ++i)
          static_cast<T*>(c)[i + j * ldc] = first.at(i, j) + second.at(i, j);
      }
    }
  });
}

void dgmm(const Call& call, cublasSideMode_t side, int m, int n, void* a, int lda, void* x, int incx, void* c,
          int ldc) {
  const bool by_row = side == CUBLAS_SIDE_LEFT;
  with_type(call.routine.type, [&]<class T>(T) {
    const T* factors = static_cast<T*>(x) - (incx < 0 ? Word((by_row ? m : n) - 1) * incx : 0);
    for (Word j = 0; j < n; ++j) {
      for (Word i = 0; i < m; ++i)
        static_cast<T*>(c)[i + j * ldc] = static_cast<T*>(a)[i + j * lda] * factors[(by_row ? i : j) * incx];
    }
  });
}

void tpttr(const Call& call, cublasFillMode_t fill, int n, void* packed, void* a, int lda) {
  int info = 0;
  Fortran(call.routine.type, "tpttr")(fill, n, packed, a, lda, &info);
}

void trttp(const Call& call, cublasFillMode_t fill, int n, void* a, int lda, void* packed) {
  int info = 0;
  Fortran(call.routine.type, "trttp")(fill, n, a, lda, packed, &info);
}

// LAPACK always pivots. Returns the position of the first zero on the diagonal, from 1, or else 0.
int factor_in_order(const Call& call, int n, void* a, int lda) {
  const cudaDataType type = call.routine.type;
  const Fortran trsm(type, "trsm"), gemm(type, "gemm");
  const Number one(type, 1), minus_one(type, -1);
  const auto at = [&](int i, int j) { return element(call, a, lda, i, j); };
  int info = 0;
  for (int j = 0, rest = n - 1; j < n; ++j, --rest) {
    if (is_zero(at(j, j), type))
      info = info ? info : j + 1;
    else
      trsm('R', 'U', 'N', 'N', rest, 1, one.address(), at(j, j), lda, at(j + 1, j), lda);
    gemm('N', 'N', rest, rest, 1, minus_one.address(), at(j + 1, j), lda, at(j, j + 1), lda, one.address(),
         at(j + 1, j + 1), lda);
  }
  return info;
}

// A member's pivots; with none given, those that move no row.
std::vector<int> pivots_of(const int* pivots, int n, int member) {
  if (pivots) return {pivots + Word(member) * n, pivots + Word(member + 1) * n};
  std::vector<int> in_order(n);
  std::iota(in_order.begin(), in_order.end(), 1);
  return in_order;
}

void getrf(const Call& call, int n, Members a, int lda, int* pivots, int* infos, int count) {
  const Fortran routine(call.routine.type, "getrf");
  for (int i = 0; i < count; ++i) {
    int info = 0;
    if (pivots)
      routine(n, n, a[i], lda, pivots + Word(i) * n, &info);
    else
      info = factor_in_order(call, n, a[i], lda);
    if (infos) infos[i] = info;
  }
}

void getrs(const Call& call, cublasOperation_t trans, int n, int nrhs, Members a, int lda, const int* pivots, Members b,
           int ldb, int*, int count) {
  const Fortran routine(call.routine.type, "getrs");
  // Not every version of OpenBLAS takes 'C' for real elements.
  if (trans == CUBLAS_OP_C && !is_complex(call.routine.type)) trans = CUBLAS_OP_T;
  for (int i = 0, info = 0; i < count; ++i)
    routine(trans, n, nrhs, a[i], lda, pivots_of(pivots, n, i).data(), b[i], ldb, &info);
}

// What LAPACK's blocked routines want, for a matrix of n columns.
int workspace_for(int n) { return 64 * n; }

void getri(const Call& call, int n, Members a, int lda, const int* pivots, Members c, int ldc, int* infos, int count) {
  const Fortran routine(call.routine.type, "getri");
  auto work = scratch(call, workspace_for(n));
  for (int i = 0, info = 0; i < count; ++i) {
    copy(call, 'A', n, n, a[i], lda, c[i], ldc);
    routine(n, c[i], ldc, pivots_of(pivots, n, i).data(), work.data(), workspace_for(n), &info);
    if (infos) infos[i] = info;
  }
}

void matinv(const Call& call, int n, Members a, int lda, Members c, int ldc, int* infos, int count) {
  std::vector<int> pivots(std::size_t(n) * count);
  for (int i = 0; i < count; ++i) copy(call, 'A', n, n, a[i], lda, c[i], ldc);
  getrf(call, n, c, ldc, pivots.data(), nullptr, count);
  getri(call, n, c, ldc, pivots.data(), c, ldc, infos, count);
}

void geqrf(const Call& call, int m, int n, Members a, int lda, Members tau, int*, int count) {
  const Fortran routine(call.routine.type, "geqrf");
  auto work = scratch(call, workspace_for(n));
  for (int i = 0, info = 0; i < count; ++i) routine(m, n, a[i], lda, tau[i], work.data(), workspace_for(n), &info);
}

void gels(const Call& call, cublasOperation_t trans, int m, int n, int nrhs, Members a, int lda, Members c, int ldc,
          int*, int* infos, int count) {
  const Fortran routine(call.routine.type, "gels");
  const int size = workspace_for(n + nrhs);
  auto work = scratch(call, size);
  for (int i = 0, info = 0; i < count; ++i) {
    routine(trans, m, n, nrhs, a[i], lda, c[i], ldc, work.data(), size, &info);
    if (infos) infos[i] = info;
  }
}

constexpr Special routines[] = {
    special<syr2>("syr2"),
    special<trmm>("trmm"),
    special<syrkx>("rkx"),
    special<geam>("geam"),
    special<dgmm>("dgmm"),
    special<tpttr>("tpttr"),
    special<trttp>("trttp"),
    special<getrf>("getrfBatched"),
    special<getrs>("getrsBatched"),
    special<getri>("getriBatched"),
    special<matinv>("matinvBatched"),
    special<geqrf>("geqrfBatched"),
    special<gels>("gelsBatched"),
};

}  // namespace

std::span<const Special> matrix_routines() { return routines; }

}  // namespace cuferry::libraries::blas::cpu
