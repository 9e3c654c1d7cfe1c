// nvcc:
// Storing the low bits of a floating-point result stores bits, not the value converted to an integer.
#include <cstdio>
#include <cstring>

struct Bits {
  unsigned word;
  unsigned short half;
  unsigned char bytes[9];
};

__global__ void run(Bits* out, double x, float y) {
  const double square = x * x;
  out->word = static_cast<unsigned>(__double_as_longlong(square));
  out->half = static_cast<unsigned short>(__float_as_uint(y * y));
  memcpy(out->bytes + 1, &square, sizeof square);
}

int main() {
  Bits* got;
  cudaMallocManaged(&got, sizeof *got);
  run<<<1, 1>>>(got, 3.3, 1.7f);
  cudaDeviceSynchronize();
  const double square = 3.3 * 3.3;
  const float small = 1.7f * 1.7f;
  if (memcmp(&got->word, &square, 4) || memcmp(&got->half, &small, 2) || memcmp(got->bytes + 1, &square, 8)) return 1;
  puts("PASSED");
}
