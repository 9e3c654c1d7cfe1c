// A division has a slow path, and ptxas moves no load past its branch.
#include "bench/support/columns.hpp"

struct Reciprocal {
  __host__ __device__ float operator()(const float* x) const { return 3 / (1 + *x); }
};

int main() { return cuferry::bench::measure_columns(Reciprocal(), 1e-4); }
