// nvcc: -arch=sm_80
// ldmatrix and mma give the same product whatever the block's shape, and after lanes have waited for each other.
#include <cuda_fp16.h>

#include <cstdio>

enum Wait { none, for_neighbour };

template <Wait wait>
__global__ void multiply(const __half* a, const __half* b, float* d, int rounds) {
  __shared__ __align__(16) __half left[16][16], right[16][8];
  __shared__ volatile int turn;
  const unsigned rank = threadIdx.y * blockDim.x + threadIdx.x, lane = rank % 32;
  for (unsigned i = rank; i < 256; i += blockDim.x * blockDim.y) left[i / 16][i % 16] = a[i];
  for (unsigned i = rank; i < 128; i += blockDim.x * blockDim.y) right[i / 8][i % 8] = b[i];
  if (rank == 0) turn = 0;
  __syncthreads();
  if (wait == for_neighbour) {
    if (rank == 3) {
      while (turn == 0) {
      }
      turn = 2;
    } else if (rank == 20) {
      turn = 1;
    }
    __syncwarp();
  }
  float sum[4] = {};
  for (int round = 0; round < rounds; ++round) {
    unsigned x[4], y[2];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"((unsigned)__cvta_generic_to_shared(&left[lane % 16][lane / 16 * 8])));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(y[0]), "=r"(y[1])
                 : "r"((unsigned)__cvta_generic_to_shared(right[lane % 16])));
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
  }
  for (int i = 0; i < 4; ++i) d[rank / 32 * 128 + (lane / 4 + i / 2 * 8) * 8 + lane % 4 * 2 + i % 2] = sum[i];
}

int main() {
  __half *a, *b;
  float* d;
  cudaMallocManaged(&a, 256 * sizeof *a);
  cudaMallocManaged(&b, 128 * sizeof *b);
  cudaMallocManaged(&d, 4 * 128 * sizeof *d);
  for (int i = 0; i < 256; ++i) a[i] = __int2half_rn(i * 7 % 13 - 6);
  for (int i = 0; i < 128; ++i) b[i] = __int2half_rn(i * 5 % 11 - 5);
  for (const dim3 block : {dim3(32), dim3(64, 2), dim3(16, 2), dim3(12, 8)}) {
    for (const auto kernel : {multiply<none>, multiply<for_neighbour>}) {
      cudaMemset(d, 0xff, 4 * 128 * sizeof *d);
      kernel<<<1, block>>>(a, b, d, 3);
      if (cudaDeviceSynchronize() != cudaSuccess) return 1;
      for (unsigned i = 0; i < block.x * block.y * 4; ++i) {
        float expected = 0;
        for (int k = 0; k < 16; ++k) expected += 3 * __half2float(a[i % 128 / 8 * 16 + k]) * __half2float(b[k * 8 + i % 8]);
        if (d[i] == expected) continue;
        printf("block %u x %u, element %u: %g, not %g\n", block.x, block.y, i, d[i], expected);
        return 1;
      }
    }
  }
  puts("PASSED");
}
