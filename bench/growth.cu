// growth BLOCKS LAUNCHES: queues that many launches of a kernel with a barrier, and checks that every block ran.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void count_blocks(unsigned long long* total) {
  __shared__ int last;
  if (threadIdx.x == blockDim.x - 1) last = 1;
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, last);
}

int main(int argc, char** argv) {
  if (argc != 3) return EXIT_FAILURE;
  const unsigned long long blocks = std::atoll(argv[1]), launches = std::atoll(argv[2]);
  DeviceArray<unsigned long long> total(std::vector<unsigned long long>(1));
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  for (unsigned long long i = 0; i < launches; ++i) count_blocks<<<blocks, 128, 0, stream>>>(total.data());
  check(cudaStreamSynchronize(stream));
  return total.to_host()[0] == blocks * launches ? EXIT_SUCCESS : EXIT_FAILURE;
}
