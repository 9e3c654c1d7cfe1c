// Threads copy pieces of 16 bytes between global and shared memory: in order, by rows, in part, and from a private zero.
#include "check.h"

const int ROWS = 21, PIECES = 4, STRIDE = 7;

__global__ void through_tiles(int4* straight, int4* padded, const int4* in, int rows) {
  __shared__ int4 line[ROWS * PIECES], tile[ROWS][PIECES + 1];
  const int4 zero[1] = {};
  for (int i = threadIdx.x; i < ROWS * PIECES; i += blockDim.x) {
    line[i] = in[i];
    tile[i / PIECES][i % PIECES] = *(i / PIECES < rows ? in + i / PIECES * STRIDE + i % PIECES : zero);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < ROWS * PIECES; i += blockDim.x) {
    if (i % 5 != 1 || i < 32) straight[i] = line[i];
    padded[i] = tile[i % ROWS][i / ROWS];
  }
}

int main() {
  int* in = managed<int>(4 * ROWS * STRIDE);
  for (int i = 0; i < 4 * ROWS * STRIDE; ++i) in[i] = i + 1;
  for (const int threads : {7, 32, 96}) {
    int *straight = managed<int>(4 * ROWS * PIECES + 4), *padded = managed<int>(4 * ROWS * PIECES);
    through_tiles<<<1, threads>>>((int4*)straight, (int4*)padded, (int4*)in, ROWS - 2);
    finish_kernels();
    for (int word = 0; word < 4 * ROWS * PIECES; ++word) {
      const int i = word / 4;
      CHECK_EQUAL(straight[word], i % 5 != 1 || i < 32 ? in[word] : 0);
      CHECK_EQUAL(padded[word], i % ROWS < ROWS - 2 ? in[4 * (i % ROWS * STRIDE + i / ROWS) + word % 4] : 0);
    }
    CHECK_EQUAL(straight[4 * ROWS * PIECES], 0);
  }
  return verdict();
}
