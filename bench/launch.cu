// The time from launching an empty kernel to the return of cudaDeviceSynchronize.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void nothing() {}

int main() {
  constexpr int launches = 200;
  const double time = time_on_host([] {
    for (int i = 0; i < launches; ++i) {
      nothing<<<1, 32>>>();
      check(cudaDeviceSynchronize());
    }
  });
  return report(time / launches, cudaGetLastError() == cudaSuccess);
}
