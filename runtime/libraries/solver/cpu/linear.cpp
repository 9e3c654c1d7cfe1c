// Factorisations, reductions and linear systems. Most are LAPACK's routine of the same name.
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "runtime/libraries/solver/cpu/lapack.hpp"

namespace cuferry::libraries::solver::cpu {
namespace {

using enum Role;

// A number of the call's type. A real one is the first half of a complex one.
class Scalar {
 public:
  Scalar(const Call& call, std::complex<double> value)
      : is_wide_(real_type(call.type) == CUDA_R_64F), wide_(value), narrow_(value) {}
  const void* address() const { return is_wide_ ? static_cast<const void*>(&wide_) : &narrow_; }

 private:
  bool is_wide_;
  std::complex<double> wide_;
  std::complex<float> narrow_;
};

std::complex<double> diagonal_at(const Call& call, int i) {
  return number_at(call.type, element(call, A, lda, i, i), 0);
}

// Counted from 1, or else 0.
int first_zero_on_diagonal(const Call& call) {
  for (int i = 0; i < std::min(call[m], call[n]); ++i) {
    if (diagonal_at(call, i) == 0.0) return i + 1;
  }
  return 0;
}

int factor_cholesky(const Call& call) {
  const int failed = lapack(call, "potrf", {uplo, n, A, lda});
  // OpenBLAS takes a NaN for a positive number.
  for (int i = 0; i < (failed ? failed : call[n]); ++i) {
    if (std::isnan(diagonal_at(call, i).real())) return i + 1;
  }
  return failed;
}

// LAPACK always pivots. This splits the block at (first, first) in two, so that nearly all the work is in products.
void factor_lu_in_order(const Call& call, int first, int rows, int columns) {
  if (rows == 0 || columns == 0) return;
  const Scalar one(call, 1), minus_one(call, -1);
  const int half = std::max(1, std::min(rows, columns) / 2), next = first + half;
  const auto at = [&](int i, int j) { return element(call, A, lda, i, j); };
  if (columns == 1 || rows == 1) {
    if (diagonal_at(call, first) != 0.0)
      auxiliary(call, "trsm",
                {'R', 'U', 'N', 'N', rows - 1, 1, one.address(), at(first, first), lda, at(next, first), lda});
    return;
  }
  factor_lu_in_order(call, first, rows, half);
  auxiliary(call, "trsm",
            {'L', 'L', 'N', 'U', half, columns - half, one.address(), at(first, first), lda, at(first, next), lda});
  auxiliary(call, "gemm",
            {'N', 'N', rows - half, columns - half, half, minus_one.address(), at(next, first), lda, at(first, next),
             lda, one.address(), at(next, next), lda});
  factor_lu_in_order(call, next, rows - half, columns - half);
}

// L D L^T or U^T D U, where D is diagonal. With pivots, the upper form is LAPACK's U D U^T instead.
void factor_symmetric_in_order(const Call& call) {
  const bool is_lower = call[uplo] == CUBLAS_FILL_MODE_LOWER;
  const int step = is_lower ? 1 : int(call[lda]);
  for (int j = 0, rest = int(call[n]) - 1; rest > 0; ++j, --rest) {
    const std::complex<double> pivot = diagonal_at(call, j);
    if (pivot == 0.0) continue;
    const void* line = is_lower ? element(call, A, lda, j + 1, j) : element(call, A, lda, j, j + 1);
    auxiliary(call, "syr",
              {uplo, rest, Scalar(call, -1.0 / pivot).address(), line, step, element(call, A, lda, j + 1, j + 1), lda});
    auxiliary(call, "scal", {rest, Scalar(call, 1.0 / pivot).address(), line, step});
  }
}

void solve_symmetric_in_order(const Call& call) {
  const bool is_lower = call[uplo] == CUBLAS_FILL_MODE_LOWER;
  const Scalar one(call, 1);
  auxiliary(call, "trsm", {'L', uplo, is_lower ? 'N' : 'T', 'U', n, nrhs, one.address(), A, lda, B, ldb});
  for (int i = 0; i < call[n]; ++i)
    auxiliary(call, "scal",
              {nrhs, Scalar(call, 1.0 / diagonal_at(call, i)).address(), element(call, B, ldb, i, 0), ldb});
  auxiliary(call, "trsm", {'L', uplo, is_lower ? 'T' : 'N', 'U', n, nrhs, one.address(), A, lda, B, ldb});
}

// The caller's pivots in 32 bits; with none given, those that move no row.
std::vector<int> pivots_of(const Call& call) {
  const Word count = std::min(call[m], call[n]);
  if (call[ipiv]) return {call.pointer<int>(ipiv), call.pointer<int>(ipiv) + count};
  if (call[ipiv64]) return {call.pointer<std::int64_t>(ipiv64), call.pointer<std::int64_t>(ipiv64) + count};
  std::vector<int> in_order(count);
  std::iota(in_order.begin(), in_order.end(), 1);
  return in_order;
}

int factor_lu(const Call& call) {
  if (call[ipiv]) {
    lapack(call, "getrf", {m, n, A, lda, ipiv});
  } else if (call[ipiv64]) {
    std::vector<int> pivots(std::min(call[m], call[n]));
    lapack(call, "getrf", {m, n, A, lda, pivots.data()});
    std::ranges::copy(pivots, call.pointer<std::int64_t>(ipiv64));
  } else {
    factor_lu_in_order(call, 0, int(call[m]), int(call[n]));
  }
  return first_zero_on_diagonal(call);
}

// A and B stay as they are, as when NVIDIA's refinement converges.
int solve_out_of_place(const Call& call) {
  const int ld = std::max(1, int(call[m]));
  Array a(call.type, ld * call[n]), b(call.type, ld * call[nrhs]);
  auxiliary(call, "lacpy", {'A', m, n, A, lda, a.data(), ld});
  auxiliary(call, "lacpy", {'A', m, nrhs, B, ldb, b.data(), ld});
  std::vector<int> pivots(call[n]);
  const int result = call.is(Routine::gesv)
                         ? lapack(call, "gesv", {n, nrhs, a.data(), ld, pivots.data(), b.data(), ld})
                         : lapack(call, "gels", {'N', m, n, nrhs, a.data(), ld, b.data(), ld, Workspace::elements});
  if (call[ipiv]) std::ranges::copy(pivots, call.pointer<int>(ipiv));
  if (result == 0) auxiliary(call, "lacpy", {'A', n, nrhs, b.data(), ld, X, ldx});
  return result;
}

// LAPACK writes to the reflectors for a while, and another stream may be reading them.
int multiply_by_q(const Call& call) {
  const int order = int(call[call[side] == CUBLAS_SIDE_LEFT ? m : n]), ld = std::max(1, order);
  Array reflectors(call.type, ld * call[k]);
  auxiliary(call, "lacpy", {'A', order, k, A, lda, reflectors.data(), ld});
  return lapack(call, call.twin("ormqr"),
                {side, trans, m, n, k, reflectors.data(), ld, tau, C, ldc, Workspace::elements});
}

}  // namespace

int solve_linear(const Call& call) {
  using enum Routine;
  constexpr Workspace space = Workspace::elements;
  switch (call.routine) {
    case potrf:
    case potrfBatched:
      return factor_cholesky(call);
    case potrs:
    case potrsBatched:
      return lapack(call, "potrs", {uplo, n, nrhs, A, lda, B, ldb});
    case potri:
      return lapack(call, "potri", {uplo, n, A, lda});
    case lauum:
      return lapack(call, "lauum", {uplo, n, A, lda});
    case trtri:
      return lapack(call, "trtri", {uplo, diag, n, A, lda});
    case getrf:
      return factor_lu(call);
    case getrs:
      return lapack(call, "getrs", {trans, n, nrhs, A, lda, pivots_of(call).data(), B, ldb});
    case laswp:
      auxiliary(call, "laswp", {n, A, lda, k1, k2, ipiv, incx});
      return 0;
    case gesv:
    case gels:
      return solve_out_of_place(call);
    case sytrf:
      if (call[ipiv]) return lapack(call, "sytrf", {uplo, n, A, lda, ipiv, space});
      factor_symmetric_in_order(call);
      return first_zero_on_diagonal(call);
    case sytrs:
      if (call[ipiv64]) return lapack(call, "sytrs", {uplo, n, nrhs, A, lda, pivots_of(call).data(), B, ldb});
      solve_symmetric_in_order(call);
      return 0;
    case sytri:
      return lapack(call, "sytri", {uplo, n, A, lda, ipiv, Array(call.type, 2 * call[n]).data()});
    case geqrf:
      return lapack(call, "geqrf", {m, n, A, lda, tau, space});
    case orgqr:
      return lapack(call, call.twin("orgqr"), {m, n, k, A, lda, tau, space});
    case ormqr:
      return multiply_by_q(call);
    case larft:
      auxiliary(call, "laset", {'A', k, k, Scalar(call, 0).address(), Scalar(call, 0).address(), T, ldt});
      auxiliary(call, "larft", {call[direct] == CUBLAS_DIRECT_FORWARD ? 'F' : 'B', 'C', n, k, V, ldv, tau, T, ldt});
      return 0;
    case gebrd:
      return lapack(call, "gebrd", {m, n, A, lda, D, E, tauq, taup, space});
    case orgbr:
      return lapack(call, call.twin("orgbr"),
                    {call[side] == CUBLAS_SIDE_LEFT ? 'Q' : 'P', m, n, k, A, lda, tau, space});
    case sytrd:
      return lapack(call, call.twin("sytrd"), {uplo, n, A, lda, D, E, tau, space});
    case orgtr:
      return lapack(call, call.twin("orgtr"), {uplo, n, A, lda, tau, space});
    case ormtr:
      return lapack(call, call.twin("ormtr"), {side, uplo, trans, m, n, A, lda, tau, C, ldc, space});
    default:
      throw std::logic_error("no such linear routine");
  }
}

}  // namespace cuferry::libraries::solver::cpu
