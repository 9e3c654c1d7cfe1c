// A test of a parameter in every iteration keeps the iterations' loads apart.
#include "bench/support/columns.hpp"

struct Blend {
  bool with_next;

  __host__ __device__ float operator()(const float* x) const { return with_next ? x[0] / (1 + x[1]) : x[0]; }
};

int main() { return cuferry::bench::measure_columns(Blend{false}, 1e-4); }
