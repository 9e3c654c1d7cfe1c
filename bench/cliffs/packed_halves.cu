// Two floats become a pair of halves in one quick instruction, but only if the PTX packs them with a `mov`.
#include <cuda_fp16.h>

#include "bench/support/elementwise.hpp"

struct Round {
  __host__ __device__ float operator()(float x) const {
    __half2 product = make_half2(1.0f, 1.0f);
    for (int i = 0; i < 32; ++i) product = __hmul2(product, make_half2(1 + x * (i / 1024.0f), 1 - x * (i / 1024.0f)));
    return __low2float(product) - __high2float(product);
  }
};

int main() { return cuferry::bench::measure_elementwise<float>(Round(), 1e-2); }
