// A local array under loops too long for clang to unroll stays in local memory, and the sines' coefficients fill the
// registers if their arithmetic is sunk.
#include "bench/support/elementwise.hpp"

struct Twiddle {
  __host__ __device__ double operator()(double x) const {
    double terms[8];
    for (int i = 0; i < 8; ++i) terms[i] = sin(x * (i + 1)) + cos(x + i);
    for (int round = 0; round < 4; ++round) {
      for (int i = 0; i < 8; ++i) terms[i] = terms[i] * x + terms[(i + 3) % 8];
    }
    return terms[0] + terms[7];
  }
};

int main() { return cuferry::bench::measure_elementwise<double>(Twiddle(), 1e-9); }
