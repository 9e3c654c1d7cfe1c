// A `break` out of a scope with local variables makes clang test the loop's condition twice.
#include "bench/support/elementwise.hpp"

struct Escape {
  int limit;
  __host__ __device__ float operator()(float x) const {
    int steps = 0;
    unsigned state = static_cast<unsigned>(x * 1024);
    for (int i = 0; i < limit; ++i) {
      const unsigned mixed = state * 2654435761u;
      if (mixed > 0xfffff000u) break;
      state = mixed + i;
      ++steps;
    }
    return steps;
  }
};

int main() { return cuferry::bench::measure_elementwise<float>(Escape{400}, 0); }
