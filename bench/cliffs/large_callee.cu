// A long function with several callers is not inlined by clang, so its arrays go through local memory.
#include "bench/support/elementwise.hpp"

constexpr int size = 24;

__host__ __device__ inline void advance(float (&state)[size], float rate) {
#pragma unroll
  for (int i = 0; i < size * size; ++i) state[i % size] += rate * (state[i / size] - state[i % size]);
}

struct Integrate {
  __host__ __device__ float operator()(float x) const {
    float state[size];
    for (int i = 0; i < size; ++i) state[i] = x * i;
    advance(state, x / 16);
    advance(state, x / 32);
    return state[0] + state[size - 1];
  }
};

int main() { return cuferry::bench::measure_elementwise<float>(Integrate(), 1e-4); }
