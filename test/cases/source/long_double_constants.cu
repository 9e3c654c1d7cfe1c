// nvcc: -std=c++17
// Constants of long double are folded alike on both sides. At run time the device computes it as double.
#include <cfloat>
#include <cstdio>
#include <limits>

using Limits = std::numeric_limits<long double>;

constexpr int count_digits() {
  int digits = 0;
  for (long double step = 1; 1 + step != 1; step /= 2) ++digits;
  return digits;
}
constexpr int digits = count_digits();
constexpr long long odd = (long long)9007199254740993.0L;
constexpr bool has_range = Limits::min() > 0 && Limits::max() / 1e300L / 1e300L < Limits::max();
static_assert(digits == Limits::digits && digits == LDBL_MANT_DIG && sizeof(long double) == __SIZEOF_LONG_DOUBLE__);

struct Sample {
  char before;
  long double values[2];
  int after;
};
struct Padded {
  char bytes[digits];
  int last;
};

__device__ long double scale = 2.5L;
__device__ Sample stored = {1, {0.5L, -4.0L}, 6};

__device__ __noinline__ Sample swapped(Sample sample) {
  const long double first = sample.values[0];
  sample.values[0] = sample.values[1];
  sample.values[1] = first;
  return sample;
}
__device__ __noinline__ long double twice_negated(long double x) { return x < 0 ? -x * 2 : x; }

__global__ void run(long long* out, Padded padded, Sample layout, int n) {
  long double powers[4];
  powers[0] = n;
  for (int i = 1; i < 4; ++i) powers[i] = powers[i - 1] * scale + 1.0L;
  const Sample sample = swapped(stored);
  out[0] = digits, out[1] = odd, out[2] = has_range, out[3] = padded.last, out[4] = layout.after;
  out[5] = (long long)powers[n - 1];
  out[6] = (long long)(twice_negated(sample.values[0]) + (float)sample.values[1] * 2 + sample.after);
  out[7] = &powers[n - 1] - powers;
}

int main() {
  const long long want[] = {digits, odd, has_range, 9, 8, 72, 15, 3};
  long long* got;
  if (cudaMallocManaged(&got, sizeof want) != cudaSuccess) return 2;
  run<<<1, 1>>>(got, Padded{{}, 9}, Sample{0, {}, 8}, 4);
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  for (int i = 0; i < 8; ++i) {
    if (got[i] != want[i]) return printf("value %d: got %lld, want %lld\n", i, got[i], want[i]), 1;
  }
  puts("PASSED");
}
