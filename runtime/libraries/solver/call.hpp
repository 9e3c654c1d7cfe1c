// A call of a dense routine, with its types erased. Each routine has several forms: one for each element type, a 64-bit
// one, and a query of its workspace. They differ in which arguments they take and in what order, so a call holds its
// arguments by role, and the checks and the back ends are written once for all forms.
#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <cusolverDn.h>
#include "runtime/libraries/blas/types.hpp"
#include "runtime/libraries/common/status.hpp"

namespace cuferry::libraries::solver {

// These are the back end's.
struct Session;
struct JacobiState;

struct Jacobi {
  static constexpr int default_sweeps = 100;

  double tolerance = 0;  // 0 stands for the machine's precision
  int most_sweeps = default_sweeps;
  bool sorts = true;
  bool was_batched = false;
  std::shared_ptr<JacobiState> state;
};

}  // namespace cuferry::libraries::solver

struct cusolverDnContext {
  std::shared_ptr<cuferry::libraries::solver::Session> session;
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t mode = CUSOLVER_DETERMINISTIC_RESULTS;
};

struct syevjInfo : cuferry::libraries::solver::Jacobi {};
struct gesvdjInfo : cuferry::libraries::solver::Jacobi {};

// Systems are solved directly in the main precision, so nothing is refined and the other settings have no use.
struct cusolverDnIRSParams {
  cusolverPrecType_t precision = CUSOLVER_R_AP;  // no main precision, until one is set
  int most_iterations = 50;
};

struct cusolverDnIRSInfos {
  int most_iterations = 0;
};

namespace cuferry::libraries::solver {

using blas::is_complex;
using blas::real_type;

// clang-format off
// The `via` marks of api/cusolver.api. A name for real elements stands for its complex twin too.
enum class Routine {
  potrf, potrfBatched, potrs, potrsBatched, potri, lauum, trtri,
  getrf, getrs, laswp, gesv, sytrf, sytrs, sytri,
  geqrf, orgqr, ormqr, larft, gels,
  gebrd, orgbr, sytrd, orgtr, ormtr,
  syevd, syevdx, syevj, syevjBatched, sygvd, sygvdx, sygvj, geev,
  gesvd, gesvdj, gesvdjBatched, gesvda, gesvdr,
};

// The names of the parameters there. The functions below depend on their order.
enum class Role {
  // Options.
  uplo, diag, side, trans, jobz, jobvl, jobu, jobv, itype, range, direct, storev, econ,
  dataTypeA, dataTypeB, dataTypeTau, dataTypeT, dataTypeW, dataTypeS, dataTypeU, dataTypeV, dataTypeVL, computeType,
  // Numbers that must fit an int.
  m, n, k, nrhs, batchSize, il, iu, k1, k2, incx, p, niters,
  lda, ldb, ldc, ldx, ldu, ldv, ldvl, ldt,
  // Other numbers. The last two hold a double's bits.
  strideA, strideS, strideU, strideV, vl, vu,
  // In device memory. The batched Cholesky routines have a pointer for each member in A and B.
  A, B, C, X, U, V, VL, T, S, W, D, E, tau, tauq, taup, ipiv, ipiv64, info,
  // In host memory.
  handle, params, jacobi, refinement, report, vlPointer, vuPointer, meig, meig64, iter, residuals, perturbation,
  // In a query, the last three point to its results.
  work, rwork, hostWork, lwork, lworkBytes, hostBytes,
};
// clang-format on

constexpr bool is_data_type(Role role) { return role >= Role::dataTypeA && role <= Role::computeType; }
constexpr bool is_leading_dimension(Role role) { return role >= Role::lda && role <= Role::ldt; }
constexpr bool is_count(Role role) { return role >= Role::m && role <= Role::ldt; }
constexpr bool is_workspace(Role role) { return role >= Role::work; }

using Word = std::intptr_t;

inline Word size_of(cudaDataType type) { return (real_type(type) == CUDA_R_64F ? 8 : 4) * (is_complex(type) ? 2 : 1); }

struct Call {
  Word& operator[](Role role) { return words[std::size_t(role)]; }
  Word operator[](Role role) const { return words[std::size_t(role)]; }
  template <class To = char>
  To* pointer(Role role) const {
    return reinterpret_cast<To*>((*this)[role]);
  }
  bool has(Role role) const { return std::ranges::find(roles, role) != roles.end(); }
  template <class... Routines>
  bool is(Routines... routines) const {
    return ((routine == routines) || ...);
  }

  // "orgqr" is "ungqr" for complex elements, and "syevd" is "heevd".
  std::string twin(std::string name) const {
    return is_complex(type) ? name.replace(0, 2, name.starts_with("or") ? "un" : "he") : name;
  }

  Routine routine;
  cudaDataType type;
  // This form's parameters. Of the other roles, m is n, batchSize is 1, and the rest are 0.
  std::span<const Role> roles;
  std::array<Word, std::size_t(Role::hostBytes) + 1> words{};

  // Work that runs later has a copy of the call, and the caller's objects may have changed or gone by then.
  cusolverDnContext context;
  Jacobi jacobi;
  // How many eigenvalues were in the range, once the work is done.
  std::shared_ptr<int> found;
};

// An element of an array in host memory.
inline std::complex<double> number_at(cudaDataType type, const void* array, Word index) {
  const auto part = [&](Word place) -> double {
    if (real_type(type) == CUDA_R_64F) return static_cast<const double*>(array)[place];
    return static_cast<const float*>(array)[place];
  };
  return is_complex(type) ? std::complex(part(2 * index), part(2 * index + 1)) : part(index);
}

inline void check(bool is_valid) { require(is_valid, CUSOLVER_STATUS_INVALID_VALUE); }
inline void support(bool is_supported) { require(is_supported, CUSOLVER_STATUS_NOT_SUPPORTED); }

template <class Body>
cusolverStatus_t entry(const Body& body) {
  return guarded(CUSOLVER_STATUS_ALLOC_FAILED, body);
}

inline cusolverDnContext& context_of(cusolverDnHandle_t handle) {
  require(handle != nullptr, CUSOLVER_STATUS_NOT_INITIALIZED);
  return *handle;
}

}  // namespace cuferry::libraries::solver
