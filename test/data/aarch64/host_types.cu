// What Arm's hosts have otherwise than x86's: unsigned char, a long double of 128 bits, NEON, and large pages.
#include <arm_neon.h>

#include <cfloat>
#include <cmath>
#include <cstdio>

struct Mixed {
  char letter;
  long double values[2];
  int last;
};

__managed__ int results[6];

__global__ void look(Mixed mixed, char4 bytes, double x) {
  results[0] = mixed.letter;
  results[1] = mixed.last;
  results[2] = bytes.x;
  results[3] = LDBL_MANT_DIG + sizeof mixed;
  long double own[2] = {x, -x};
  own[threadIdx.x] *= 1.5L;
  results[4] = own[0] + std::signbit(own[1]);
}

__global__ void add_one() { ++results[5]; }

int main() {
  look<<<1, 1>>>({static_cast<char>(200), {}, 7}, make_char4(-3, 0, 0, 0), 4);
  int devices = 0;
  cudaGetDeviceCount(&devices);
  for (int device = 0; device < devices; ++device) {
    cudaSetDevice(device);
    add_one<<<1, 1>>>();
    cudaDeviceSynchronize();
  }
  const int expected[] = {200, 7, -3, 113 + sizeof(Mixed), 7, 2};
  int wrong = vaddvq_s32(vdupq_n_s32(devices)) != 8;
  for (int i = 0; i < 6; ++i) {
    if (results[i] != expected[i]) wrong = printf("result %d is %d, not %d\n", i, results[i], expected[i]);
  }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
