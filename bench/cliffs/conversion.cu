// A saturating conversion to an integer is one instruction, which LLVM surrounds with comparisons.
#include "bench/support/elementwise.hpp"

struct Digits {
  __host__ __device__ double operator()(double x) const {
    int sum = 0;
    for (int i = 1; i <= 64; ++i) sum += static_cast<int>(x * (i * 1000));
    return sum;
  }
};

int main() { return cuferry::bench::measure_elementwise<double>(Digits(), 0); }
