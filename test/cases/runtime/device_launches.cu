// nvcc: -rdc=true
// Kernels launch kernels. A tail launch follows all else that its grid launched, however deep.
#include "expect.h"

__global__ void append(long long* digits, int digit) { *digits = *digits * 10 + digit; }

__global__ void nested(long long* digits) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 3);
  append<<<1, 1>>>(digits, 2);
}

__global__ void parent(long long* digits) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 4);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 5);
  *digits = 1;
  nested<<<1, 1, 0, cudaStreamFireAndForget>>>(digits);
}

__global__ void tree(int* leaves, int depth) {
  if (depth == 0) atomicAdd(leaves, 1);
  if (depth > 0) tree<<<1, 3>>>(leaves, depth - 1);
}

__global__ void chain(int* links, int left) {
  ++*links;
  if (left > 1) chain<<<1, 1, 0, cudaStreamTailLaunch>>>(links, left - 1);
}

__global__ void refused(int* codes) {
  tree<<<1, threadIdx.x ? 5000 : 1>>>(codes + 2, 0);
  __syncthreads();
  codes[threadIdx.x] = cudaGetLastError();
}

int main() {
  long long* digits = device_array<long long>(1);
  parent<<<1, 1>>>(digits);
  append<<<1, 1>>>(digits, 6);
  EXPECT(fetch(digits), 123456);

  int* counts = device_array<int>(5);
  tree<<<2, 3>>>(counts, 3);
  EXPECT(fetch(counts), 2 * 81);
  chain<<<1, 1>>>(counts + 1, 1000);
  EXPECT(fetch(counts + 1), 1000);
  refused<<<1, 2>>>(counts + 2);
  EXPECT(fetch(counts + 2), cudaSuccess);
  EXPECT(fetch(counts + 3), cudaErrorInvalidConfiguration);
  EXPECT(fetch(counts + 4), 1);
  return verdict();
}
