// nvcc: -lquadmath
// only: x86-64
// Source that sees g++'s macros may use g++'s own headers, intrinsics and built-in functions.
#include <emmintrin.h>
#include <quadmath.h>

#include <cstdio>

typedef int Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));

__attribute__((target("avx2"))) static int last_of_eight(int index) {
  typedef int Eight __attribute__((vector_size(32)));
  const Eight values = {0, 1, 2, 3, 4, 5, 6, 70}, indices = {index, 0, 0, 0, 0, 0, 0, 0};
  const Eight shuffled = __builtin_shuffle(values, indices);
  return shuffled[0];
}

__global__ void kernel() {}

int main() {
  const Floats mixed = __builtin_shuffle(Floats{0, 1, 2, 3}, Floats{4, 5, 6, 7}, Ints{5, 2, 8 + 7, -8});
  bool is_right = mixed[0] == 5 && mixed[1] == 2 && mixed[2] == 7 && mixed[3] == 0 && last_of_eight(15) == 70;
  is_right &= _mm_cvtsi128_si64x(_mm_cvtsi64x_si128(1ll << 40)) == 1ll << 40;
  is_right &= sqrtq(4) == 2 && 1 + FLT128_EPSILON > 1;
  puts(is_right ? "PASSED" : "FAILED");
}
