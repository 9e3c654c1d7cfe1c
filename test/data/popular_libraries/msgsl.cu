// nvcc: --expt-relaxed-constexpr
#include <gsl/gsl>

#include "check.cuh"

__global__ void count(int *out, gsl::span<int> values) { *out = gsl::narrow_cast<int>(values.size()); }

int main() {
  int values[] = {1, 2, 3};
  HOLDS(gsl::at(values, 2) == 3 && *gsl::not_null<int *>(values) == 1);
  HOLDS(result_of(count, gsl::span<int>(values)) == 3);
  return verdict();
}
