// The functions on four packed bytes, which quantised inference uses, are a few operations on the whole word.
#include "bench/support/elementwise.hpp"

using namespace cuferry::bench;

__host__ __device__ unsigned mix(unsigned a, unsigned b) {
#ifdef __CUDA_ARCH__
  return __vadd4(__vsubss4(a, b), __vcmpltu4(a, b));
#else
  unsigned word = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const uint8_t x = a >> shift, y = b >> shift;
    word |= unsigned{uint8_t(std::clamp(int8_t(x) - int8_t(y), -128, 127) - (x < y))} << shift;
  }
  return word;
#endif
}

struct Scramble {
  __host__ __device__ float operator()(float seed) const {
    unsigned word = seed * 0x1p24f;
    for (int round = 0; round < 64; ++round) word = mix(word * 2654435761U, word + round);
    return (word ^ word >> 16) & 0xffff;
  }
};

int main() { return measure_elementwise<float>(Scramble{}, 0); }
