// nvcc: -std=c++17
// only: cpu (nvcc takes no address of a managed variable in an initial value)
// What a back end with its own data layout and address spaces can get wrong: the padding around __int128, parameters
// and results by value, and addresses in initial values.
#include <cmath>
#include <cstdio>

struct Wide {
  char tag;
  __int128 value;
  short tail;
};
struct alignas(32) Aligned {
  int words[5];
};
struct Empty {};

__device__ Wide table[2] = {{1, (__int128)2 << 64, 3}, {4, 5, 6}};
__constant__ Wide fixed = {7, (__int128)8 << 100, 9};
__managed__ int counter = 10, zeroed[4];
__device__ struct { long before; int* address; } holders[2] = {{11, &counter}, {12, &zeroed[2]}};
__managed__ int* managed_holder = &zeroed[1];
__device__ const char* const names[] = {"ab", "cd"};

__device__ __noinline__ Wide changed(Wide wide, int step) {
  wide.value += step;
  return wide;
}
__device__ __noinline__ int pick(Aligned aligned, int index) { return aligned.words[index]++; }
__device__ int (*picker)(Aligned, int) = pick;

__global__ void read_all(char c, __int128 number, bool flag, Wide wide, Empty, Aligned aligned, short last, const Wide* array,
                         int one, double nan, long long* out) {
  __shared__ Wide shared[2];
  Wide local[2] = {array[0], array[1]};
  shared[one] = array[one];
  *out++ = c + (number >> 64) + flag + last;
  *out++ = wide.tag + (changed(wide, 1).value >> 64) + (wide.value >> 64) + wide.tail;
  *out++ = picker(aligned, 3 + one) + pick(aligned, 3 + one) + aligned.words[3 + one];
  *out++ = array[one].tail + local[one].value + shared[one].tag;
  *out++ = (table[one - 1].value >> 64) + table[one].tail + (fixed.value >> 100) + fixed.tail;
  *out++ = *holders[one - 1].address + holders[one].before + names[one][one];
  *out++ = __isConstant(&fixed.tail) + 2 * __isGlobal(array) + 4 * __isShared(shared) + 8 * __isLocal(&local[one]);
  *out++ = 1u << (31 + one);
  *out++ = (long long)int(1e10f * one) + int(float(nan)) + int(nan);
  *holders[one].address = 13;
  *managed_holder = 14;
}

int main() {
  Wide* array;
  long long* out;
  const long long expected[] = {1 + 2 + 1 + 3, 4 + 1 + 0 + 5, 15, 26 + 25 + 24, 2 + 6 + 8 + 9, 10 + 12 + 'd', 15, 0, -1};
  cudaMallocManaged(&array, 2 * sizeof(Wide));
  cudaMallocManaged(&out, sizeof expected);
  array[0] = {21, 22, 23};
  array[1] = {24, 25, 26};
  read_all<<<1, 1>>>(1, (__int128)2 << 64, true, {4, ~0ull, 5}, {}, {{1, 2, 3, 4, 5}}, 3, array, 1, NAN, out);
  if (const cudaError_t error = cudaDeviceSynchronize()) return printf("%s\n", cudaGetErrorName(error));
  int wrong = zeroed[1] != 14 || zeroed[2] != 13;
  for (unsigned i = 0; i < sizeof expected / sizeof *expected; ++i) {
    if (out[i] != expected[i]) wrong += printf("result %u is %lld, not %lld\n", i, out[i], expected[i]);
  }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
