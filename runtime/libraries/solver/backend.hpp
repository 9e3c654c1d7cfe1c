// What cuSOLVER asks of LAPACK's side or of hipSOLVER's. Arguments have been checked; a failure throws its status.
#pragma once

#include "runtime/libraries/solver/call.hpp"

namespace cuferry::libraries::solver::backend {

// What a handle needs of the library below, for the current device.
std::shared_ptr<Session> open();

// These two are steps in the stream. A routine finds its own workspace.
void run(const Call& call);
void set_info(cudaStream_t stream, int* info, int value);

// These two wait for the stream, so they fail during a capture.
void wait(cudaStream_t stream);
void read(cudaStream_t stream, void* to, const void* from, std::size_t size);

std::shared_ptr<JacobiState> open_jacobi(bool is_svd);

// Of the last call that used the state.
struct Convergence {
  int sweeps = 0;
  double residual = 0;
};
Convergence convergence(const cusolverDnContext& context, const JacobiState& state);

}  // namespace cuferry::libraries::solver::backend
