// nvcc: -O2 -arch=sm_90
// The bits of a floating-point result stay bits in every instruction that takes an operand of another width or type.
#include <cstring>

#include "check.h"

// Adding 1.5 times the greatest power of two with a unit of 1 leaves the rounded integer in the low bits.
__device__ int low_bits(float x) { return __float_as_int(x + 12582912.0f); }
__device__ long long low_bits(double x) { return __double_as_longlong(x + 6755399441055744.0); }

struct Results {
  alignas(4) unsigned char bytes[8];
  unsigned short halves[4];
  int words[12];
  long long wide[2];
};

__global__ void kernel(const float* f, const double* d, Results* out) {
  __shared__ unsigned char tile[64];
  out->bytes[0] = low_bits(f[0]);
  out->bytes[2] = low_bits(d[0]);
  asm volatile("st.v2.u8 [%0],{%1,%2};" ::"l"(out->bytes + 4), "r"(low_bits(f[1])), "r"(low_bits(f[2])) : "memory");
  asm volatile("{.reg .pred p; setp.eq.b32 p,1,1;\n@p st\n.u8[%0],%1 /* ; */ ;} // st.u8" ::"l"(out->bytes + 6),
               "r"(low_bits(f[3]))
               : "memory");
  out->halves[0] = low_bits(f[4]);
  out->halves[2] = low_bits(d[1]);
  out->words[0] = low_bits(d[2]);
  out->words[1] = static_cast<signed char>(low_bits(f[5]));
  out->words[2] = static_cast<short>(low_bits(d[3]));
  asm("cvt.s32.s8 %0, %1;" : "=r"(out->words[3]) : "r"(low_bits(f[6])));
  out->words[4] = static_cast<float>(static_cast<unsigned char>(low_bits(f[7])));
  out->words[5] = __funnelshift_l(0, 1, low_bits(f[8]));
  out->words[6] = __shfl_sync(1, 77, low_bits(f[9] - 12));
  // The bits of a denormal are a small number.
  const int amount = __float_as_int(f[10] + f[10]);
  out->words[7] = 1 << amount;
  out->wide[0] = 1ll << amount;
  out->wide[1] = low_bits(f[11]) * 3ll;
  for (int i = 0; i < 64; ++i) tile[i] = i;
  tile[low_bits(f[12]) & 63] = low_bits(f[13]);
  out->words[8] = tile[amount] + tile[15];
  out->words[9] = *reinterpret_cast<const int*>(__double_as_longlong(d[4] + d[5]));
  atomicAdd(&out->words[10], low_bits(f[14]));
  out->words[11] = __byte_perm(0x33221100, 0, low_bits(f[0]));
}

int main() {
  float* f = zeroed<float>(15);
  double* d = zeroed<double>(6);
  Results* out = zeroed<Results>(1);
  int* target = zeroed<int>(1);
  for (int i = 0; i < 15; ++i) f[i] = 3 + i;
  for (int i = 0; i < 4; ++i) d[i] = 20 + i;
  f[10] = 2 * 0x1p-149f;
  *target = 99;
  memcpy(&d[4], &target, sizeof target);
  kernel<<<1, 1>>>(f, d, out);
  FINISH();
  const int bytes[] = {3, 0, 20, 0, 4, 5, 6, 0}, halves[] = {7, 0, 21, 0};
  const int words[] = {22, 8, 23, 9, 10, 1 << 11, 77, 16, 4 + 16, 99, 0x4b400011, 0x33};
  for (int i = 0; i < 8; ++i) EXPECT(out->bytes[i] == bytes[i]);
  for (int i = 0; i < 4; ++i) EXPECT(out->halves[i] == halves[i]);
  for (int i = 0; i < 12; ++i) EXPECT(out->words[i] == words[i]);
  EXPECT(out->wide[0] == 16 && out->wide[1] == 0x4b40000ell * 3);
  puts("PASSED");
}
