// Kernels with hundreds of branches on one value give what the host computes.
#include <cstdio>

#define TIMES4(each, i) each(4 * (i)) each(4 * (i) + 1) each(4 * (i) + 2) each(4 * (i) + 3)
#define TIMES16(each, i) TIMES4(each, 4 * (i)) TIMES4(each, 4 * (i) + 1) TIMES4(each, 4 * (i) + 2) TIMES4(each, 4 * (i) + 3)
#define TIMES48(each, i) TIMES16(each, 3 * (i)) TIMES16(each, 3 * (i) + 1) TIMES16(each, 3 * (i) + 2)
#define TIMES240(each) TIMES48(each, 0) TIMES48(each, 1) TIMES48(each, 2) TIMES48(each, 3) TIMES48(each, 4)

#define ELSE_IF(i) \
  if (x == table[i]) y = table[x % 7 + (i)]; else
#define RETURN_IF(i)             \
  if (x == table[i]) {           \
    if (y & 1) *out = y + (i);   \
    return;                      \
  }                              \
  y += x * (i) + 1;

__host__ __device__ void else_ifs(const int* table, int x, int* out) {
  int y;
  TIMES240(ELSE_IF) y = -x;
  *out = y;
}

__host__ __device__ void early_returns(const int* table, int x, int* out) {
  int y = 0;
  TIMES240(RETURN_IF)
  *out = -y;
}

constexpr int threads = 300;
__managed__ int table[256], results[threads];

template <void (*branches)(const int*, int, int*)>
__global__ void each_thread() {
  branches(table, threadIdx.x * 7 % threads, results + threadIdx.x);
}

template <void (*branches)(const int*, int, int*)>
bool agrees(const char* name) {
  for (int& result : results) result = 5;
  each_thread<branches><<<1, threads>>>();
  bool is_right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < threads; ++i) {
    int expected = 5;
    branches(table, i * 7 % threads, &expected);
    is_right &= results[i] == expected;
  }
  if (!is_right) std::printf("%s: wrong\n", name);
  return is_right;
}

int main() {
  for (int i = 0; i < 256; ++i) table[i] = i * 11 % 257;
  const bool is_right = agrees<else_ifs>("else_ifs") & agrees<early_returns>("early_returns");
  std::puts(is_right ? "PASSED" : "FAILED");
  return !is_right;
}
