// nvcc: -arch=sm_90
// Integer, SIMD-in-word, rounding, memory and atomic intrinsics.
#include <cfenv>
#include <climits>

#include "../topics.h"
#include "check.h"

__global__ void integers(unsigned zero) {
  const unsigned a = 0x80ff7f01 + zero, b = 0x7f02ff81 + zero;
  CHECK(__popc(a) == 17 && __clz(zero) == 32 && __clzll(a) == 32 && __ffs(zero) == 0 && __ffsll(1ll << 40 | zero) == 41);
  CHECK(__brev(a) == 0x80feff01 && __brevll(1 + zero) == 1ull << 63 && __byte_perm(a, b, 0xf42b) == 0x7f81ff80);
  CHECK(__funnelshift_l(a, b, 40) == 0x02ff8180 && __funnelshift_lc(a, b, 40) == a && __funnelshift_rc(a, b, 40) == b);
  CHECK(__mul24(0x1800000 + zero, 3) == -0x1800000 && __umul24(0x1800000 + zero, 3) == 0x1800000);
  CHECK(__mulhi(a, 4) == -2 && __umulhi(a, 4) == 2 && __mul64hi(-1ll + zero, 5) == -1 && __umul64hi(~0ull + zero, 5) == 4);
  CHECK(__hadd(INT_MAX, int(b)) == 0x7f817fc0 && __rhadd(int(zero) - 4, 1) == -1 && __uhadd(~zero, ~0u) == ~0u);
  CHECK(__sad(INT_MIN + zero, INT_MAX, 2) == 1 && __usad(zero, 5, 1) == 6);
  CHECK(__fns(0xa6 + zero, 2, 2) == 5 && __fns(0xa6 + zero, 6, -2) == 2 && __fns(0xa6 + zero, 6, 2) == ~0u);
  CHECK_EQUAL(__dp4a(int(a), int(b), 1), 1 - 127 - 127 - 2 - 128 * 127);
  CHECK_EQUAL(__dp4a(a, b, 0u), 129 + 127 * 255 + 510 + 128 * 127);
  CHECK_EQUAL(__dp2a_hi(int(a), int(b), 0), 0x7f01 * 2 - 0x7f01 * 127);

  CHECK(__vadd4(a, b) == 0xff017e82 && __vaddus4(a, b) == 0xffffff82 && __vaddss4(a, a) == 0x80fe7f02);
  CHECK(__vsub2(a, b) == 0x01fd7f80 && __vsubss4(a, b) == 0x80fd7f7f && __vsubus4(a, b) == 0x01fd0000);
  CHECK(__vabs4(a) == 0x80017f01 && __vabsss4(a) == 0x7f017f01 && __vneg4(a) == 0x800181ff && __vnegss4(a) == 0x7f0181ff);
  CHECK(__vavgs4(a, b) == 0xff013fc1 && __vavgu4(a, b) == 0x8081bf41 && __vhaddu4(a, b) == 0x7f80bf41);
  CHECK(__vmaxs4(a, b) == 0x7f027f01 && __vminu2(a, b) == 0x7f027f01 && __vabsdiffs4(a, b) == 0xff038080);
  CHECK(__vcmplts4(a, b) == 0xffff0000 && __vsetgtu4(a, b) == 0x01010000 && __vcmpne2(a, a ^ 1) == 0xffff);
  CHECK(__vsadu4(a, b) == 1 + 253 + 128 + 128 && __vsads2(a, b) == 0xfe03 + 0x7f80);
  bool high, low;
  CHECK(__vimax3_s32(a, 3, -9) == 3 && __viaddmin_s32_relu(a, 1, 5) == 0 && __vimax_s16x2_relu(a, a) == 0x7f01);
  CHECK(__vibmax_s16x2(a, b, &high, &low) == 0x7f027f01 && !high && low);

  const float nan = __uint_as_float(0x7fc00000 + zero), large = 3e9f + zero, tie = 2.5f + zero;
  CHECK(__float2int_rn(nan) == 0 && __float2ll_rz(nan) == LLONG_MIN && __double2int_rn(nan) == INT_MIN);
  CHECK(__float2int_rz(large) == INT_MAX && __float2uint_ru(-large) == 0 && __float2uint_rd(large) == 3000000000u);
  CHECK(__float2int_rn(tie) == 2 && __float2int_ru(tie) == 3 && __double2ll_rd(-tie) == -3);
  CHECK(__hiloint2double(__double2hiint(tie), __double2loint(tie)) == 2.5 && double2int(tie, cudaRoundPosInf) == 3);
}

const int SAMPLES = 512, OPERATIONS = 12;

// Operands of every size, with pairs of them close enough to cancel.
__host__ __device__ double operand(int i, int which) {
  const unsigned long long bits = scramble(3 * i + which);
  return ldexp(double(static_cast<long long>(bits)), int(i % 2 ? bits % 8 : bits % 160) - 140);
}

#define ROUNDED(mode, ...)                                                                              \
  {__fadd_##mode(x, y),       __fmul_##mode(x, y),       __fdiv_##mode(x, y),   __fsqrt_##mode(fabsf(x)), \
   __fmaf_##mode(x, y, z),    __dsub_##mode(a, b),       __dmul_##mode(a, b),   __ddiv_##mode(a, b),      \
   __fma_##mode(a, b, c),     __double2float_##mode(a),  __ll2float_##mode(n),  __ull2double_##mode(n)}

__global__ void round_in_each_mode(double (*out)[4][OPERATIONS]) {
  const int i = threadIdx.x;
  const double a = operand(i, 0), b = operand(i, 1), c = operand(i, 2);
  const float x = a, y = b, z = c;
  const long long n = scramble(i);
  const double results[4][OPERATIONS] = {ROUNDED(rn), ROUNDED(rz), ROUNDED(ru), ROUNDED(rd)};
  memcpy(out[i], results, sizeof results);
}

void check_rounding() {
  auto* got = managed<double[4][OPERATIONS]>(SAMPLES);
  round_in_each_mode<<<1, SAMPLES>>>(got);
  finish_kernels();
  const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  for (int i = 0; i < SAMPLES; i++) {
    const volatile double a = operand(i, 0), b = operand(i, 1), c = operand(i, 2);
    const volatile float x = a, y = b, z = c;
    const volatile long long n = scramble(i);
    for (int mode = 0; mode < 4; mode++) {
      fesetround(modes[mode]);
      const volatile double want[] = {x + y, x * y, x / y, sqrtf(fabsf(x)), fmaf(x, y, z), a - b, a * b, a / b,
                                      fma(a, b, c), float(a), float(n), double(static_cast<long double>(n + 0ull))};
      fesetround(FE_TONEAREST);
      for (int k = 0; k < OPERATIONS; k++) CHECK_EQUAL(got[i][mode][k], want[k]);
    }
  }
}

__constant__ int constant_word;

__global__ void spaces(int4* global) {
  __shared__ int shared[4];
  shared[2] = 7;
  CHECK(__isGlobal(global) && !__isGlobal(shared) && __isShared(shared) && __isConstant(&constant_word));
  CHECK_EQUAL(*static_cast<int*>(__cvta_shared_to_generic(unsigned(__cvta_generic_to_shared(shared)) + 8)), 7);
  __stcs(global, make_int4(1, 2, 3, 4));
  CHECK(__ldcg(global).w == 4 && __ldcv(&global->y) == 2 && __ldg(&global[1].x) == 0);
  const long long before = clock64();
  __nanosleep(100);
  CHECK(clock64() > before);
}

struct __align__(16) Wide {
  long long count, twice;
};

struct Totals {
  Wide wide;
  float2 pair;
  int sum, least, swapped, modern;
  unsigned up, down, flipped;
  unsigned short narrow;
  unsigned long long greatest;
  double real;
};

__global__ void atomics(Totals* t) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicSub(&t->sum, i);
  atomicMin_system(&t->least, 5 - i);
  atomicMax(&t->greatest, 1ull * i << 40);
  atomicInc(&t->up, 99);
  atomicDec(&t->down, 99);
  atomicXor(&t->flipped, i + 1u);
  atomicAdd(&t->real, 0.25);
  atomicAdd(&t->pair, make_float2(1, -2));
  atomicAdd(&t->swapped, atomicCAS(&t->narrow, static_cast<unsigned short>(0), static_cast<unsigned short>(9)) == 0);
  __nv_atomic_fetch_add(&t->modern, 2, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
  for (Wide seen = {}, expected = {-1}; seen.count != expected.count;) {
    expected = seen;
    seen = atomicCAS(&t->wide, expected, Wide{expected.count + 1, expected.twice + 2});
  }
}

int main() {
  TOPIC(integers) integers<<<1, 1>>>(0);
  TOPIC(rounding) check_rounding();
  TOPIC(spaces) spaces<<<1, 1>>>(managed<int4>(2));
  TOPIC(atomics) {
    Totals* t = managed<Totals>(1);
    atomics<<<4, 64>>>(t);
    finish_kernels();
    CHECK(t->sum == -255 * 128 && t->least == -250 && t->greatest == 255ull << 40 && t->flipped == 256);
    CHECK(t->up == 56 && t->down == 44 && t->real == 64 && t->pair.x == 256 && t->pair.y == -512);
    CHECK(t->swapped == 1 && t->narrow == 9 && t->modern == 512 && t->wide.count == 256 && t->wide.twice == 512);
  }
  return verdict();
}
