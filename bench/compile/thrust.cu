// Compile time: a file whose cost is in Thrust's and CUB's templates.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cstdio>

constexpr int count = 1024;

struct Shuffle {
  __host__ __device__ int operator()(int value) const { return value * 77 % count; }
};

int main() {
  thrust::device_vector<int> values(count);
  thrust::sequence(values.begin(), values.end());
  thrust::transform(values.begin(), values.end(), values.begin(), Shuffle());
  thrust::sort(values.begin(), values.end());
  const int total = thrust::reduce(values.begin(), values.end());
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::puts(total == count * (count - 1) / 2 && values[3] == 6 && values.back() == total ? "PASSED" : "FAILED");
}
