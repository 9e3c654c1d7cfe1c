// nvcc: -O2 -arch=sm_90
// Loops and addresses at the edges of what an optimiser may assume give what the same code gives on the host.
#include <climits>
#include <cstring>

#include "check.h"

constexpr int size = 1024;

struct Record {
  unsigned char tag;
  unsigned short words[150];
};

struct Odd {
  unsigned char bytes[71];
};

// `n` runs from 0 to 31, `one` is 1, and `in` points to the middle of its array.
template <int which>
__host__ __device__ unsigned compute(const unsigned* in, int n, int one) {
  unsigned sum = 0;
  const auto mix = [&](unsigned value) { sum = sum * 31 + value; };
  if (which == 0) {  // An unsigned index wraps, in a loop and between neighbours.
    for (unsigned i = -n * one; i != 5; ++i) mix(in[i + 40u]);
    const unsigned last = UINT_MAX * one;
    mix(in[last + 1] + in[last + 2 + n] + in[int(last)]);
  } else if (which == 1) {  // So do narrow ones.
    for (unsigned char i = 240 + one; i != n; ++i) mix(in[i]);
    for (int i = 0; i < n; ++i) mix(in[static_cast<signed char>(120 * one + i)]);
  } else if (which == 2) {  // Strides are negative, zero, or a product that wraps.
    for (int i = n; i > -n; i -= 3) mix(in[i * -7 * one + 2] + in[i * (one - 1)]);
    for (int i = 0; i < n; ++i) mix(in[i * 0x80000000u * (2 * one) + i]);
  } else if (which == 3) {  // Bounds touch the ends of their types.
    for (int i = INT_MAX - n; i < INT_MAX; ++i) mix(in[INT_MAX - i]);
    for (unsigned i = UINT_MAX - 3 * n; i >= 3; i += 3) mix(in[~i]);
    unsigned char left = n;
    do mix(in[left]);
    while (--left);
  } else if (which == 4) {  // Exits come early, in loops of few and of many trips.
    for (int i = 0; i < (n & 7) && in[i] % 5 != 0; ++i) mix(i);
#pragma unroll 3
    for (int i = 0; i < n; ++i) {
      if (in[i] % 4 == 0) continue;
      if (in[i + n] % 11 == 0) break;
      mix(in[i]);
    }
  } else if (which == 5) {  // A loop over set bits gets none, or the sign alone, and its word is used later.
    unsigned word = n < 2 ? 0x80000000u * n : in[n], trips = 0;
    do ++trips;
    while (word &= word - 1);
    mix(trips + word);
    for (unsigned long long wide = in[n] * 0x100000001ull * n; wide; wide &= wide - 1) sum += wide >> 20;
  } else if (which == 6) {  // A branch guards a division and a shift.
    unsigned a = in[n], b = in[n + 1];
    if (n != 0) a /= n;
    if (n * 4 < 32) b <<= n * 4, a ^= b;
    const unsigned late = b / (n + one);
    for (int i = 0; i < n; ++i) b += in[i];
    mix(n % 3 ? late : a + b);
  } else if (which == 7) {  // Long and odd copies, and one onto itself.
    Record records[2];
    memset(records, n, sizeof records);
    for (int i = 0; i < 150; ++i) records[0].words[i] = in[i];
    records[one] = records[n & 1];
    Odd odd = *reinterpret_cast<const Odd*>(reinterpret_cast<const char*>(in) + n);
    for (int i = 0; i < 71; ++i) mix(odd.bytes[(i + n) % 71] + records[1].words[149 - i - n]);
  } else if (which == 8) {  // A sign is applied to zeros and infinities.
    const float values[] = {0.0f, -0.0f, 1.5f, __builtin_inff()};
    const float x = values[n & 3] * one, y = values[n >> 2 & 1] * one, sign = n & 8 ? -1.0f : 1.0f;
    const float results[] = {y + sign * x, x + sign * y};
    unsigned bits[2];
    memcpy(bits, results, sizeof bits);
    mix(bits[0]), mix(bits[1]);
  }
  return sum;
}

template <int which>
__global__ void kernel(const unsigned* in, unsigned* __restrict__ out, int one) {
  out[threadIdx.x] = compute<which>(in + size / 2, threadIdx.x, one);
}

template <int which>
__global__ void kernel_in_shared(const unsigned* in, unsigned* out, int one) {
  __shared__ unsigned tile[size];
  for (int i = threadIdx.x; i < size; i += blockDim.x) tile[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = compute<which>(tile + size / 2, threadIdx.x, one);
}

template <int which>
void check(const unsigned* in, unsigned* out) {
  kernel<which><<<1, 32>>>(in, out, 1);
  kernel_in_shared<which><<<1, 32>>>(in, out + 32, 1);
  FINISH();
  for (int n = 0; n < 64; ++n) {
    if (out[n] == compute<which>(in + size / 2, n % 32, 1)) continue;
    printf("case %d is wrong at %d\n", which, n);
    exit(1);
  }
  if constexpr (which > 0) check<which - 1>(in, out);
}

int main() {
  unsigned *in = zeroed<unsigned>(size), *out = zeroed<unsigned>(64);
  for (unsigned i = 0; i < size; ++i) in[i] = (i + 1) * 2654435761u >> 3;
  check<8>(in, out);
  puts("PASSED");
}
