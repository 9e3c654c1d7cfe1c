// nvcc: -arch=sm_90 -std=c++17
// Half, bfloat16 and the 8-bit types: every value converts and rounds correctly, on the device and on the host.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp8.h>

#include "../topics.h"
#include "check.h"

// The value of a code without its sign. The first code with the highest exponent counts as a number.
__host__ __device__ double value_of(int code, int fraction_bits, int bias) {
  const int exponent = code >> fraction_bits, fraction = code & ((1 << fraction_bits) - 1);
  return ldexp(exponent ? fraction + (1 << fraction_bits) + 0.0 : fraction, max(exponent, 1) - bias - fraction_bits);
}

// Rounds numbers between the values of `code` and `code + 1`.
#define CHECK_ROUNDING(name, code, fraction_bits, bias)                                                   \
  const double low = value_of(code, fraction_bits, bias), high = value_of(code + 1, fraction_bits, bias); \
  const double middle = (low + high) / 2, nudge = (high - low) * 1e-9;                                    \
  CHECK_EQUAL(__##name##2float(__ushort_as_##name(code | 0x8000)), -low);                                 \
  CHECK_EQUAL(__##name##_as_ushort(__float2##name(middle)), code + code % 2);                             \
  CHECK_EQUAL(__##name##_as_ushort(__double2##name(middle + nudge)), code + 1);                           \
  CHECK_EQUAL(__##name##_as_ushort(__double2##name(middle - nudge)), code);                               \
  CHECK_EQUAL(__##name##_as_ushort(__float2##name##_rz(middle)), code);                                   \
  CHECK_EQUAL(__##name##_as_ushort(__float2##name##_ru(middle)), code + 1);                               \
  CHECK_EQUAL(__##name##_as_ushort(__float2##name##_ru(low)), code);                                      \
  CHECK_EQUAL(__##name##_as_ushort(__float2##name##_rd(-middle)), 0x8000 + code + 1);

template <class Fp8>
__host__ __device__ void check_fp8(int code, int largest, int fraction_bits, int bias) {
  if (code > largest) return;
  const double low = value_of(code, fraction_bits, bias), middle = (low + value_of(code + 1, fraction_bits, bias)) / 2;
  CHECK(float(Fp8(-low)) == -low && Fp8(low).__x == code);
  CHECK_EQUAL(Fp8(float(middle)).__x, min(code + code % 2, largest));
  CHECK_EQUAL(Fp8(middle * (1 + 1e-12)).__x, min(code + 1, largest));
}

__host__ __device__ void check_code(int code) {
  if (code < 0x7c00) {
    CHECK_ROUNDING(half, code, 10, 15)
  }
  if (code < 0x7f80) {
    CHECK_ROUNDING(bfloat16, code, 7, 127)
  }
  check_fp8<__nv_fp8_e4m3>(code, 0x7e, 3, 7);
  check_fp8<__nv_fp8_e5m2>(code, 0x7b, 2, 15);
}

template <class T>
__host__ __device__ void check_operators(float one) {
  T a = 3 * one, b = 2;
  a += b * a - b / T(4.0);
  CHECK(float(a++) == 8.5f && float(-a) == -9.5f && int(a) == 9 && a > b && a != b && bool(a));
  const T nan = NAN * one, zero = 0 * one;
  CHECK(nan != nan && !__hne(nan, nan) && __hltu(nan, a) && __hisnan(nan) && __hisinf(-b / zero) == -1);
  CHECK(__hmax(nan, b) == b && __hisnan(__hmin_nan(b, nan)) && signbit(float(__hmin(zero, -zero))));
}

__global__ void on_device(float one, half* sum, nv_bfloat162* pair_sum) {
  check_code(blockIdx.x * blockDim.x + threadIdx.x);
  if (blockIdx.x != 0) return;
  check_operators<half>(one);
  check_operators<nv_bfloat16>(one);

  // The product is a tie, which an addend far below a float's last place decides.
  CHECK_EQUAL(float(__hfma(half(683 * one), half(3), __ushort_as_half(1))), 2050);
  CHECK_EQUAL(float(__hfma(nv_bfloat16(7 * one), nv_bfloat16(37), nv_bfloat16(-1e-30f))), 258);
  const half2 v = __floats2half2_rn(1.5f * one, -2.5f), w = __hfma2(v, __lowhigh2highlow(v), v);
  CHECK(__low2float(w) == -2.25f && __high2float(w) == -6.25f && __hgt2_mask(v, __half2half2(half(0))) == 0xffff);
  half2 cleared = v;
  cleared = {};
  CHECK(cleared == __float2half2_rn(0));
  CHECK(__half2int_rn(v.y) == -2 && __half2int_rd(v.y) == -3 && __half2uint_rn(v.y) == 0 && float(__hadd_sat(v.x, v.x)) == 1);
  CHECK(__half2short_rz(half(6e4f * one)) == 32767 && float(__int2half_rz(70000 * int(one))) == 65504);
  CHECK_EQUAL(float(__ll2bfloat16_rn((257ll << 40) + int(one))), 258ll << 40);
  CHECK(float(__hcmadd(v, v, v).x) == -2.5f && float(h2rint(v).y) == -2 && float(hsqrt(half(9 * one))) == 3);
  CHECK_NEAR(float(hexp(v.x)) + float(hlog2(nv_bfloat16(8 * one))), 7.4817, 4e-3);
  CHECK_EQUAL(float(__shfl_xor_sync(0xffffffff, half(threadIdx.x), 1)), threadIdx.x ^ 1);
  const float4 wide = float4(__nv_fp8x4_e4m3(make_float4(one, -1e9f, 0.3f, 17)));
  CHECK(wide.x == 1 && wide.y == -448 && wide.z == 0.3125f && wide.w == 16);
  CHECK_EQUAL(__nv_cvt_float_to_fp8(1e9f * one, __NV_NOSAT, __NV_E5M2), 0x7c);
  const __nv_fp4x4_e2m1 nibbles(make_float4(one, -1e9f, 0.26f, 2.5f));
  CHECK(nibbles.__x == 0x41f2 && float4(nibbles).y == -6 && float4(nibbles).z == 0.5f && sizeof nibbles == 2);
  CHECK_EQUAL(__nv_cvt_float2_to_fp6x2(make_float2(1.24f * one, -9), __NV_E2M3, cudaRoundZero), 0x3f09);
  CHECK_EQUAL(float(__nv_fp6_e3m2(27 * one)), 28);
  atomicAdd(sum + 1, half(0.5f));
  atomicAdd(pair_sum, __floats2bfloat162_rn(1, -1));
}

int main() {
  TOPIC(on_device) {
    half* sum = managed<half>(2);
    nv_bfloat162* pair_sum = managed<nv_bfloat162>(1);
    on_device<<<256, 128>>>(1, sum, pair_sum);
    finish_kernels();
    CHECK(float(sum[0]) == 0 && float(sum[1]) == 64 && float(pair_sum->x) == 128 && float(pair_sum->y) == -128);
  }
  TOPIC(codes_on_host) {
    for (int code = 0; code < 0x8000; code++) check_code(code);
  }
  TOPIC(operators_on_host) {
    check_operators<half>(1);
    check_operators<nv_bfloat16>(1);
  }
  return verdict();
}
