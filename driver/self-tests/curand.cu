// nvcc: -lcurand
// cuRAND: the mean and variance of uniform numbers.
#include <curand.h>

#include "check.cuh"

int main() {
  constexpr int n = 1 << 16;
  Buffer<float> numbers(n);
  curandGenerator_t generator;
  require_library("cuRAND", curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  REQUIRE(curandSetPseudoRandomGeneratorSeed(generator, 7));
  REQUIRE(curandGenerateUniform(generator, numbers.data(), n));
  double mean = 0, variance = 0;
  for (const float x : numbers.read()) {
    mean += x / n;
    variance += (x - 0.5) * (x - 0.5) / n;
  }
  EXPECT(std::fabs(mean - 0.5) < 0.01);
  EXPECT(std::fabs(variance - 1.0 / 12) < 0.003);
  return verdict();
}
