// What cuBLAS asks of OpenBLAS's side or of hipBLAS's. Arguments have been checked; a failure throws its status.
#pragma once

#include "runtime/libraries/blas/product.hpp"

namespace cuferry::libraries::blas::backend {

// What a handle needs of the library below, for the current device.
std::shared_ptr<Session> open();
// Waits for the device, as destroying a handle does.
void finish();

void run(const Call& call);

bool can_multiply(const Product& product);
void multiply(const std::shared_ptr<Session>& session, cudaStream_t stream, const Product& product);

// Between any two kinds of memory, as cudaMemcpy2D.
struct Copy {
  void* to;
  std::size_t to_pitch;
  const void* from;
  std::size_t from_pitch, width, height;
};
void copy(const Copy& copy, cudaStream_t stream, bool waits);

}  // namespace cuferry::libraries::blas::backend
