// nvcc: -G -arch=sm_90
// An array that is read through a cast to a wider type is aligned for it, behind an odd neighbour and unoptimised too.
// With nvcc that is a matter of luck, and this program faults.
#include "check.h"

__device__ char odd_global[3];
__device__ float global_words[8];
__constant__ char odd_constant[3];
__constant__ float constant_words[8];

__device__ float first_of_second(const float* words, int* misaligned) {
  *misaligned += reinterpret_cast<size_t>(words) % sizeof(float4) != 0;
  const float4 second = reinterpret_cast<const float4*>(words)[1];
  return second.x;
}

__global__ void read_wide(float* out, int* misaligned) {
  __shared__ char odd_shared[3];
  __shared__ float shared_words[8];
  extern __shared__ char dynamic[];
  char odd_local[3];
  float local_words[8];
  for (int i = 0; i < 3; ++i) odd_global[i] = odd_shared[i] = odd_local[i] = odd_constant[i];
  for (int i = 0; i < 8; ++i) global_words[i] = shared_words[i] = local_words[i] = i;
  *reinterpret_cast<float4*>(&dynamic[16]) = *reinterpret_cast<float4*>(&shared_words[4]);
  *out = first_of_second(global_words, misaligned) + first_of_second(constant_words, misaligned) +
         first_of_second(shared_words, misaligned) + first_of_second(local_words, misaligned) +
         first_of_second(reinterpret_cast<float*>(dynamic), misaligned);
}

int main() {
  float* out = zeroed<float>(1);
  int* misaligned = zeroed<int>(1);
  read_wide<<<1, 1, 32>>>(out, misaligned);
  FINISH();
  EXPECT(*misaligned == 0 && *out == 16);
  puts("PASSED");
}
