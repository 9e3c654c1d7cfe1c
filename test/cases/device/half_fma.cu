// nvcc: -arch=sm_80 --use_fast_math
// Sums, products and fused products of halves and bfloats are rounded once, also where a float would round to a tie.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "check.h"

const int COUNT = 1 << 15;

struct Sample {
  unsigned a, b, c, fused, single, sum, difference, product;
};

template <class Pair>
__global__ void compute(Sample* samples, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  Sample s = samples[i];
  const auto pair = [](unsigned& bits) -> Pair& { return reinterpret_cast<Pair&>(bits); };
  const Pair a = pair(s.a), b = pair(s.b), c = pair(s.c);
  pair(s.fused) = __hfma2(a, b, c);
  pair(s.single) = Pair(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y));
  pair(s.sum) = __hadd2_rn(a, c), pair(s.difference) = __hsub2_rn(a, c), pair(s.product) = __hmul2_rn(a, b);
  samples[i] = s;
}

// The host's arithmetic goes another way: it rounds to odd in a wider type.
template <class Pair>
void check_family(int fraction_bits) {
  Sample* samples = managed<Sample>(COUNT);
  const unsigned fraction = (1 << fraction_bits) - 1;
  for (int i = 0; i < COUNT; ++i) {
    Sample& s = samples[i];
    s.a = scramble(3 * i), s.b = scramble(3 * i + 1), s.c = scramble(3 * i + 2);
    // Only one lane in a gang is likely to be a hard case, so that no other takes the slow path for it.
    const unsigned plain = (0x3fff & ~fraction) * 0x10001, kept = (0x8000 | fraction) * 0x10001;
    if (i % 37) s.a = (s.a & kept) | plain, s.b = (s.b & kept) | plain, s.c = (s.c & kept) | plain;
    // A product with 1.5 is often a tie, and one of 1 + e and 1 - e is just short of a power of two.
    if (i % 74 == 0) s.b = (s.b & ~(fraction * 0x10001)) | (fraction + 1) / 2 * 0x10001;
    if (i % 74 == 1) s.a = (scramble(i) & 0xffff & ~fraction) | 1, s.b = (scramble(~i) & 0x3fff) | (fraction - 1), s.b &= ~1u;
    if (i % 148 == 1) s.c &= 0x8000 | fraction;
  }
  compute<Pair><<<COUNT / 128, 128>>>(samples, COUNT - 3);
  finish_kernels();
  const auto pair = [](unsigned bits) {
    Pair value;
    memcpy(static_cast<void*>(&value), &bits, 4);
    return value;
  };
  const auto bits = [](Pair value) {
    unsigned word;
    memcpy(&word, &value, 4);
    return word;
  };
  int wrong_fused = 0, wrong_single = 0, wrong_others = 0;
  for (int i = 0; i < COUNT - 3; ++i) {
    const Sample& s = samples[i];
    const Pair a = pair(s.a), b = pair(s.b), c = pair(s.c);
    wrong_fused += s.fused != bits(__hfma2(a, b, c));
    wrong_single += s.single != bits(__hfma2(a, b, c));
    wrong_others += s.sum != bits(__hadd2(a, c)) || s.difference != bits(__hsub2(a, c)) || s.product != bits(__hmul2(a, b));
  }
  CHECK_EQUAL(wrong_fused, 0);
  CHECK_EQUAL(wrong_single, 0);
  CHECK_EQUAL(wrong_others, 0);
}

int main() {
  check_family<__half2>(10);
  check_family<__nv_bfloat162>(7);
  return verdict();
}
