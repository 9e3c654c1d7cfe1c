// Once inlined, a loop-invariant power is too tangled to leave its loop, and tests its constant exponent.
#include "bench/support/elementwise.hpp"

struct Relax {
  int steps;
  __host__ __device__ double operator()(double x) const {
    double state = 0;
    for (int step = 0; step < steps; ++step) state += (pow(x + 1, 2.5) * sin(x) - state) / 8;
    return state;
  }
};

int main() { return cuferry::bench::measure_elementwise<double>(Relax{24}, 1e-9); }
