// nvcc: -lcufft
// cuFFT: the spectrum of one complex wave.
#include <cufft.h>

#include "check.cuh"

int main() {
  constexpr int n = 96, frequency = 5;
  std::vector<float> wave(2 * n);
  for (int i = 0; i < n; ++i) {
    wave[2 * i] = std::cos(2 * M_PI * frequency * i / n);
    wave[2 * i + 1] = std::sin(2 * M_PI * frequency * i / n);
  }
  Buffer<float> signal(wave);
  cufftHandle plan;
  require_library("cuFFT", cufftPlan1d(&plan, n, CUFFT_C2C, 1));
  REQUIRE(cufftExecC2C(plan, (cufftComplex*)signal.data(), (cufftComplex*)signal.data(), CUFFT_FORWARD));
  expect_each("cufftExecC2C", signal, [](int i) { return i == 2 * frequency ? n : 0; }, 1e-3);
  return verdict();
}
