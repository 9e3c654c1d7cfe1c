// A loop of at most four trips is unrolled although its count is unknown, and the array it indexes becomes registers.
#include "bench/support/elementwise.hpp"

using namespace cuferry::bench;

struct Smooth {
  __host__ __device__ float operator()(float x) const {
    const int order = (static_cast<int>(x * 64) & 3) + 1;
    float state[4] = {x, 0.5f, 0.25f, 0.125f};
    for (int step = 0; step < 200; ++step) {
      for (int i = 0; i < order; ++i) x = state[i] = 0.5f * (state[i] + x);
    }
    return x;
  }
};

int main() { return measure_elementwise<float>(Smooth{}, 1e-5); }
