// Divisions written before a loop are only done by the few threads that use them after it.
#include "bench/support/elementwise.hpp"

using namespace cuferry::bench;

struct Pick {
  int steps;

  __host__ __device__ double operator()(double x) const {
    const double rare = 1 / (1 + 1 / (2 + 1 / (3 + 1 / (4 + 1 / (5 + x)))));
    for (int step = 0; step < steps; ++step) x *= x;
    if (x > 0.99) return sqrt(rare) * rare;
    return x;
  }
};

int main() { return measure_elementwise<double>(Pick{3}, 1e-12); }
