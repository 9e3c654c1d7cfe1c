// Eigenvalues and singular values. The Jacobi, polar and randomised forms use LAPACK's divide and conquer, which is
// faster on a processor and runs to full precision.
#include <bit>
#include <climits>
#include <cmath>
#include <cstring>

#include "runtime/libraries/solver/cpu/lapack.hpp"

namespace cuferry::libraries::solver::cpu {
namespace {

using enum Role;

// Only the triangle that is read counts.
bool is_finite(const Call& call, Role matrix, Role ld) {
  const bool is_lower = call.has(uplo) && call[uplo] == CUBLAS_FILL_MODE_LOWER, is_upper = call.has(uplo) && !is_lower;
  for (Word j = 0; j < call[n]; ++j) {
    for (Word i = is_lower ? j : 0; i < (is_upper ? j + 1 : call[m]); ++i) {
      const std::complex<double> value = number_at(call.type, element(call, matrix, ld, i, j), 0);
      if (!std::isfinite(value.real()) || (!std::isfinite(value.imag()) && !(call.has(uplo) && i == j))) return false;
    }
  }
  return true;
}

// With such input LAPACK may print complaints, or never end. The values become NaNs, which have all bits set.
int fail_to_converge(const Call& call) {
  const Word count = call.has(k) ? call[k] : std::min(call[m], call[n]);
  std::memset(call.pointer(call.has(W) ? W : S), 0xff,
              count * size_of(real_type(call.type)) * (call.is(Routine::geev) ? 2 : 1));
  return int(call.has(jacobi) ? count + 1 : call.has(uplo) ? 1 : count);
}

// Moves the eigenpairs that are in the range to the front.
void select_range(const Call& call) {
  const cudaDataType real = real_type(call.type);
  Word first = 0, end = call[n];
  if (call[range] == CUSOLVER_EIG_RANGE_I) {
    first = call[il] - 1;
    end = call[iu];
  } else if (call[range] == CUSOLVER_EIG_RANGE_V) {
    const auto count_up_to = [&](Role bound) {
      Word count = 0;
      while (count < call[n] && number_at(real, call.pointer(W), count).real() <= std::bit_cast<double>(call[bound]))
        ++count;
      return count;
    };
    first = count_up_to(vl);
    end = count_up_to(vu);
  }
  *call.found = int(end - first);
  if (first == 0) return;
  std::memmove(call.pointer(W), call.pointer(W) + first * size_of(real), (end - first) * size_of(real));
  for (Word j = first; j < end && call[jobz]; ++j)
    auxiliary(call, "copy", {n, element(call, A, lda, 0, j), 1, element(call, A, lda, 0, j - first), 1});
}

int symmetric_eigenvalues(const Call& call) {
  using enum Workspace;
  const int result =
      call.has(B)
          ? lapack(call, call.twin("sygvd"), {itype, jobz, uplo, n, A, lda, B, ldb, W, elements, reals, integers})
          : lapack(call, call.twin("syevd"), {jobz, uplo, n, A, lda, W, elements, reals, integers});
  if (result == 0 && call.has(range)) select_range(call);
  // Where B is not definite, NVIDIA's sygvj gives the order of the minor alone.
  return call.is(Routine::sygvj) && result > call[n] ? result - int(call[n]) : result;
}

int general_eigenvalues(const Call& call) {
  const Word count = call[n], size = size_of(real_type(call.type));
  Array reals(real_type(call.type), 2 * count);
  if (is_complex(call.type))
    return lapack(call, "geev", {'N', jobz, n, A, lda, W, VL, 1, V, ldv, Workspace::elements, reals.data()});
  // A real W has the real parts, and then the imaginary ones.
  const char* imaginary = reals.data() + count * size;
  const int result =
      lapack(call, "geev", {'N', jobz, n, A, lda, reals.data(), imaginary, VL, 1, V, ldv, Workspace::elements});
  const int step = call[dataTypeW] == call.type ? 1 : 2;
  auxiliary(call, "copy", {n, reals.data(), 1, W, step});
  auxiliary(call, "copy", {n, imaginary, 1, call.pointer(W) + (step == 1 ? count : 1) * size, step});
  return result;
}

// An array of reals that only the complex routine has.
Operand if_complex(const Call& call, Array& array) { return is_complex(call.type) ? Operand(array.data()) : Operand(); }

int singular_values_by_qr(const Call& call) {
  Array reals(real_type(call.type), 5 * std::min(call[m], call[n]));
  return lapack(call, "gesvd",
                {jobu, jobv, m, n, A, lda, S, U, ldu, V, ldv, Workspace::elements, if_complex(call, reals)});
}

// As singular_values_by_qr, where both jobs are the same.
int singular_values_by_division(const Call& call) {
  const Word least = std::min(call[m], call[n]), most = std::max(call[m], call[n]);
  // The length of the workspace must fit an int.
  if (least * most > INT_MAX / 8) return singular_values_by_qr(call);
  Array reals(real_type(call.type),
              is_complex(call.type) ? least * (call[jobu] == 'N' ? 7 : 5 * least + 2 * most + 7) : 0);
  std::vector<int> integers(8 * least);
  return lapack(call, "gesdd",
                {jobu, m, n, A, lda, S, U, ldu, V, ldv, Workspace::elements, if_complex(call, reals), integers.data()});
}

// These routines give V, where LAPACK gives its adjoint. Those that have k give only so many triplets, and keep A.
int singular_triplets(const Call& call) {
  const bool wants_u = call[jobz] || call[jobu] == 'S', wants_v = call[jobz] || call[jobv] == 'S';
  const bool is_truncated = call.has(k), is_full = !is_truncated && !call[econ];
  const Word least = std::min(call[m], call[n]), rows = !wants_u && !wants_v ? 0 : is_full ? call[n] : least;
  Array adjoint(call.type, rows * call[n]), values(real_type(call.type), least);
  Array a(call.type, is_truncated ? call[m] * call[n] : 0), u(call.type, is_truncated ? call[m] * rows : 0);
  Call whole = call;
  whole[jobu] = whole[jobv] = rows == 0 ? Word('N') : is_full ? Word('A') : Word('S');
  whole[V] = Word(adjoint.data());
  whole[ldv] = rows;
  if (is_truncated) {
    auxiliary(call, "lacpy", {'A', m, n, A, lda, a.data(), m});
    whole[A] = Word(a.data());
    whole[S] = Word(values.data());
    whole[U] = Word(u.data());
    whole[lda] = whole[ldu] = call[m];
  }
  const int result = singular_values_by_division(whole);
  if (is_truncated) std::memcpy(call.pointer(S), values.data(), call[k] * size_of(real_type(call.type)));
  if (is_truncated && wants_u) auxiliary(call, "lacpy", {'A', m, k, u.data(), m, U, ldu});
  for (Word j = 0; wants_v && least > 0 && j < (is_truncated ? call[k] : rows); ++j) {
    auxiliary(call, "copy", {n, adjoint.data() + j * size_of(call.type), int(rows), element(call, V, ldv, 0, j), 1});
    if (is_complex(call.type)) auxiliary(call, "lacgv", {n, element(call, V, ldv, 0, j), 1});
  }
  return result;
}

}  // namespace

int solve_spectral(const Call& call) {
  if (!is_finite(call, A, lda) || (call.has(B) && !is_finite(call, B, ldb))) return fail_to_converge(call);
  if (call.is(Routine::geev)) return general_eigenvalues(call);
  if (call.has(W)) return symmetric_eigenvalues(call);
  return call.is(Routine::gesvd) ? singular_values_by_qr(call) : singular_triplets(call);
}

}  // namespace cuferry::libraries::solver::cpu
