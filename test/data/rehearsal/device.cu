// Prints what a program meets on the device, one "name value" a line.
#include <cstdio>

__global__ void warp_facts(unsigned long long* facts) {
  const int lane = threadIdx.x % warpSize;
  int sum = 1;
  for (int offset = warpSize / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  const unsigned long long active = __activemask();
  const unsigned long long odd = __ballot_sync(active, lane % 2);
  const int last = __shfl_sync(active, threadIdx.x, warpSize - 1);
  if (threadIdx.x != 0) return;
  facts[0] = warpSize;
  facts[1] = sum;
  facts[2] = active;
  facts[3] = odd;
  facts[4] = last;
}

__global__ void count_threads(int* count) { atomicAdd(count, 1); }
__global__ void __launch_bounds__(1024) count_bounded(int* count) { atomicAdd(count, 1); }

__global__ void use_shared(int* count, int bytes) {
  extern __shared__ char shared[];
  shared[bytes - 1] = 1;
  *count = shared[bytes - 1];
}

__device__ int initialised_by_the_language;

int* counter;

int counted() {
  int count = 0;
  const bool launched = cudaGetLastError() == cudaSuccess;
  cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost);
  cudaMemset(counter, 0, sizeof count);
  return launched ? count : -1;
}

unsigned first_word(const void* memory) {
  unsigned word = 1;
  cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDefault);
  return word;
}

int main() {
  unsigned long long* facts;
  cudaMallocManaged(&facts, 5 * sizeof *facts);
  std::printf("managed %u\n", first_word(facts));
  warp_facts<<<1, 128>>>(facts);
  cudaDeviceSynchronize();
  std::printf("warp %llu\nsum %llu\nactive %llu\nodd %llu\nlast %llu\n", facts[0], facts[1], facts[2], facts[3], facts[4]);

  void* memory;
  size_t pitch;
  cudaMalloc(&memory, 1 << 20);
  cudaMemset(memory, 0, 1 << 20);
  cudaFree(memory);
  cudaMalloc(&memory, 1 << 20);
  std::printf("reused %u\n", first_word(memory));
  cudaMallocPitch(&memory, &pitch, 100, 3);
  std::printf("pitched %u\n", first_word(memory));
  cudaMallocAsync(&memory, 64, 0);
  std::printf("pooled %u\n", first_word(memory));
  cudaGetSymbolAddress(&memory, initialised_by_the_language);
  std::printf("variable %u\n", first_word(memory));

  cudaMalloc(&counter, sizeof(int));
  counted();
  for (const int threads : {256, 512, 4096, 4097}) {
    count_threads<<<1, threads>>>(counter);
    std::printf("threads%d %d\n", threads, counted());
  }
  count_bounded<<<1, 1024>>>(counter);
  std::printf("bounded %d\n", counted());
  for (const int kilobytes : {64, 128, 129}) {
    use_shared<<<1, 1, kilobytes << 10>>>(counter, kilobytes << 10);
    std::printf("shared%d %d\n", kilobytes, counted());
  }
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  std::printf("reported %d\n", properties.warpSize);
}
