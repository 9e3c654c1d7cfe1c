// cuSOLVER on the CPU: device memory is the host's, so a call becomes LAPACK's, as a step in the stream.
#include "runtime/libraries/solver/backend.hpp"

#include <cstring>

#include "runtime/libraries/blas/cpu/openblas.hpp"
#include "runtime/libraries/common/host_work.hpp"
#include "runtime/libraries/solver/cpu/lapack.hpp"

namespace cuferry::libraries::solver::backend {
namespace {

Call member_of(const Call& batch, Word index) {
  using enum Role;
  Call member = batch;
  if (batch.is(Routine::potrfBatched, Routine::potrsBatched)) {
    member[A] = batch.pointer<Word>(A)[index];
    if (batch.has(B)) member[B] = batch.pointer<Word>(B)[index];
    return member;
  }
  // With no strides given, the members are next to each other.
  const bool is_strided = batch.has(strideA);
  const Word step = index * size_of(batch.type), real_step = index * size_of(real_type(batch.type));
  member[A] += step * (is_strided ? batch[strideA] : batch[lda] * batch[n]);
  member[U] += step * (is_strided ? batch[strideU] : batch[ldu] * batch[m]);
  member[V] += step * (is_strided ? batch[strideV] : batch[ldv] * batch[n]);
  member[S] += real_step * (is_strided ? batch[strideS] : std::min(batch[m], batch[n]));
  member[W] += real_step * batch[n];
  return member;
}

void execute(const Call& call) {
  const blas::cpu::InOpenBlas guard;
  const auto solve = call.has(Role::W) || call.has(Role::S) ? cpu::solve_spectral : cpu::solve_linear;
  int* infos = call.pointer<int>(Role::info);
  for (Word index = 0; index < call[Role::batchSize]; ++index) {
    const int result = solve(member_of(call, index));
    // This one has a single `info` for the whole batch.
    if (infos) infos[call.is(Routine::potrsBatched) ? 0 : index] = result;
  }
}

void check_started(cudaError_t error) { require(error == cudaSuccess, CUSOLVER_STATUS_EXECUTION_FAILED); }

}  // namespace

std::shared_ptr<Session> open() {
  require(blas::cpu::load_openblas(), CUSOLVER_STATUS_NOT_INITIALIZED);
  return nullptr;
}

void run(const Call& call) {
  // Beyond this order, the length of syevd's workspace does not fit an int.
  constexpr Word largest_with_vectors = 32766;
  support(!call.has(Role::uplo) || !call[Role::jobz] || call[Role::n] <= largest_with_vectors);
  check_started(enqueue(call.context.stream, [call] { execute(call); }));
}

void set_info(cudaStream_t stream, int* info, int value) {
  check_started(enqueue(stream, [info, value] { *info = value; }));
}

void wait(cudaStream_t stream) {
  check_started(run_after(stream, [] {}));
}

void read(cudaStream_t stream, void* to, const void* from, std::size_t size) {
  check_started(run_after(stream, [&] { std::memcpy(to, from, size); }));
}

// No sweep is made here.
std::shared_ptr<JacobiState> open_jacobi(bool /*is_svd*/) { return nullptr; }
Convergence convergence(const cusolverDnContext& /*context*/, const JacobiState& /*state*/) { return {}; }

}  // namespace cuferry::libraries::solver::backend
