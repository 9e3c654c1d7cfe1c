// dp4a has every pair of signs, at the bytes where a narrower sum would overflow, in gangs of each width.
#include <cstdio>
#include <initializer_list>

__host__ __device__ unsigned word(int seed) {
  const unsigned char edges[] = {0x80, 0xff, 0x7f, 0x01, 0x00, 0x81};
  if (seed % 5 == 0) return edges[seed / 5 % 6] * 0x01010101u;
  return seed * 2654435761u;
}

int expected(unsigned a, unsigned b, bool a_is_signed, bool b_is_signed) {
  int sum = 0;
  for (; a || b; a >>= 8, b >>= 8)
    sum += (a_is_signed ? int(static_cast<signed char>(a)) : int(a & 255)) * (b_is_signed ? int(static_cast<signed char>(b)) : int(b & 255));
  return sum;
}

template <bool meets>
__global__ void products(int* out, unsigned same) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  unsigned a = word(t), b = word(t / 30 * 5 + t % 5);
  if (meets) b = __shfl_xor_sync(0xffffffff, b, 0);
  int mixed = 0;
  if (t % 3) {
    asm("dp4a.s32.u32 %0, %1, %2, %0;" : "+r"(mixed) : "r"(a), "r"(b));
  } else {
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(mixed) : "r"(a), "r"(b));
  }
  out[4 * t] = __dp4a(int(a), int(b), 0x7fffffff);
  out[4 * t + 1] = __dp4a(a, b, 1u);
  out[4 * t + 2] = mixed;
  out[4 * t + 3] = __dp4a(int(a), int(same), __dp4a(int(same), int(same), 0));
}

int main() {
  constexpr int threads = 192;
  constexpr unsigned same = 0x80ff7f80;
  int* out;
  cudaMallocManaged(&out, 4 * threads * sizeof(int));
  int wrong = 0;
  for (const auto kernel : {products<false>, products<true>}) {
    for (const unsigned row : {192, 8, 3}) {
      cudaMemset(out, 0, 4 * threads * sizeof(int));
      kernel<<<1, dim3(row, threads / row)>>>(out, same);
      wrong += cudaDeviceSynchronize() != cudaSuccess;
      for (int t = 0; t < threads; ++t) {
        const unsigned a = word(t), b = word(t / 30 * 5 + t % 5);
        wrong += unsigned(out[4 * t]) != 0x7fffffffu + expected(a, b, true, true);
        wrong += out[4 * t + 1] != 1 + expected(a, b, false, false);
        wrong += out[4 * t + 2] != expected(a, b, t % 3 != 0, t % 3 == 0);
        wrong += out[4 * t + 3] != expected(a, same, true, true) + expected(same, same, true, true);
      }
    }
  }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
