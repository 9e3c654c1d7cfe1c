// A loop that clears the lowest bit until none is left is one population count.
#include "bench/support/elementwise.hpp"

using namespace cuferry::bench;

struct CountBits {
  __host__ __device__ float operator()(float seed) const {
    int count = 0;
    for (uint64_t word = static_cast<uint64_t>(seed * 0x1p24F) * 0x9e3779b97f4a7c15U; word != 0; word &= word - 1) ++count;
    return static_cast<float>(count);
  }
};

int main() { return measure_elementwise<float>(CountBits{}, 0); }
