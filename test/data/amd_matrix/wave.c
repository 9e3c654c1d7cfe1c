// Runs kernels of AMD's IR on the CPU: the lanes of a wave are coroutines, which meet at each instruction that joins
// them. The matrix instructions follow the layouts in AMD's Matrix Instruction Calculator.
// Usage: wave LANES FAMILY KERNEL..., where FAMILY is cdna, cdna2, rdna3 or rdna4.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { threads = 96, finished = INT_MAX };

typedef struct {
  uint32_t word;
  unsigned char a[32], b[32];
} Operands;

int site;  // The IR sets it before each call. Lanes at the lowest go first.
static int lanes, lane, first_thread, sites[64], wrong[threads], products;
static const char* family;
static uint64_t active;
static Operands offered[64], operands[64];
static ucontext_t scheduler, contexts[64];
static void (*kernel)(int*);

static void meet(uint32_t word) {
  offered[lane].word = word;
  sites[lane] = site;
  swapcontext(&contexts[lane], &scheduler);
}

static void run_lane(void) {
  kernel(wrong);
  sites[lane] = finished;
}

static void run_wave(void) {
  static char stacks[64][1 << 17];
  for (lane = 0; lane < lanes; ++lane) {
    sites[lane] = first_thread + lane < threads ? -1 : finished;
    getcontext(&contexts[lane]);
    contexts[lane].uc_stack = (stack_t){.ss_sp = stacks[lane], .ss_size = sizeof stacks[lane]};
    contexts[lane].uc_link = &scheduler;
    makecontext(&contexts[lane], run_lane, 0);
  }
  for (;;) {
    int next = finished;
    for (int i = 0; i < lanes; ++i) next = sites[i] < next ? sites[i] : next;
    if (next == finished) return;
    active = 0;
    memset(operands, 0xff, sizeof operands);
    for (int i = 0; i < lanes; ++i) {
      if (sites[i] == next) active |= 1ull << i, operands[i] = offered[i];
    }
    for (lane = 0; lane < lanes; ++lane) {
      if (active >> lane & 1) swapcontext(&scheduler, &contexts[lane]);
    }
  }
}

// The sizes of the grid and of the block.
const void* amdgcn_implicitarg_ptr(void) {
  static const struct { uint32_t grid[3]; uint16_t block[4]; } sizes = {{1, 1, 1}, {threads, 1, 1}};
  return &sizes;
}
uint32_t amdgcn_workitem_id_x(void) { return first_thread + lane; }
uint32_t amdgcn_mbcnt_lo(uint32_t mask, uint32_t base) { return base + __builtin_popcount(mask & ((1ull << lane) - 1)); }
uint32_t amdgcn_mbcnt_hi(uint32_t mask, uint32_t base) { return base + __builtin_popcount(mask & ((1ull << lane) - 1) >> 32); }
void amdgcn_wave_barrier(void) { meet(0); }
uint32_t amdgcn_ds_bpermute(uint32_t offset, uint32_t word) { return meet(word), operands[offset / 4 % lanes].word; }
uint32_t amdgcn_readlane_i32(uint32_t word, uint32_t from) { return meet(word), operands[from].word; }
uint32_t amdgcn_readfirstlane_i32(uint32_t word) { return meet(word), operands[__builtin_ctzll(active)].word; }
uint32_t amdgcn_readfirstlane_i1(uint32_t bit) { return amdgcn_readfirstlane_i32(bit & 1); }
uint64_t amdgcn_ballot_i64(uint32_t bit) {
  meet(bit & 1);
  uint64_t ones = 0;
  for (int i = 0; i < lanes; ++i) ones |= (uint64_t)(operands[i].word == 1) << i;
  return ones;
}
uint32_t amdgcn_ballot_i32(uint32_t bit) { return amdgcn_ballot_i64(bit); }

// Element k of row i of A, or of column i of B.
static double element(int is_b, int i, int k, int depth, char type, int is_signed) {
  const int size = type == 'i' ? 1 : type == 'f' ? 4 : 2;
  int group = k / (depth / 4), index = k % (depth / 4);
  if (!strcmp(family, "rdna3")) group = lane / 16, index = k;  // Both halves of the wave must hold all.
  if (!strcmp(family, "rdna4")) group = size == 1 ? k / 8 : k / 4 % 2, index = size == 1 ? k % 8 : k / 8 * 4 + k % 4;
  const unsigned char* at = (is_b ? operands[16 * group + i].b : operands[16 * group + i].a) + index * size;
  if (type == 'i') return is_signed ? (signed char)*at : *at;
  union { uint32_t bits; float single; _Float16 half; } number = {0};
  memcpy(&number, at, size);
  if (type != 'f' && !strcmp(family, "cdna2") && (number.bits & (type == 'h' ? 0x7c00 : 0x7f80)) == 0) return 0;
  if (type == 'b') number.bits <<= 16;
  return type == 'h' ? number.half : number.single;
}

// 16 by 16 sums. `type` is h(alf), b(float16), f(loat) or i(nteger).
void multiply(const void* a, const void* b, void* sums, int depth, int type, int a_is_signed, int b_is_signed) {
  memcpy(offered[lane].a, a, 32);
  memcpy(offered[lane].b, b, 32);
  meet(0);
  if (__builtin_popcountll(active) != lanes) puts("a matrix instruction ran without the whole wave"), exit(1);
  products += lane == 0;
  const int count = 256 / lanes;
  for (int r = 0; r < count; ++r) {
    const int i = !strcmp(family, "rdna3") ? 2 * r + lane / 16 : count * (lane / 16) + r;
    double sum = 0;
    for (int k = 0; k < depth; ++k) {
      sum += element(0, i, k, depth, type, a_is_signed) * element(1, lane % 16, k, depth, type, b_is_signed);
    }
    if (type == 'i') ((uint32_t*)sums)[r] += (int32_t)sum;
    if (type != 'i') ((float*)sums)[r] += sum;
  }
}

int main(int count, char** arguments) {
  lanes = atoi(arguments[1]);
  family = arguments[2];
  for (int k = 3; k < count; ++k) {
    kernel = dlsym(RTLD_DEFAULT, arguments[k]);
    products = 0;
    for (int i = 0; i < threads; ++i) wrong[i] = 1;
    for (first_thread = 0; first_thread < threads; first_thread += lanes) run_wave();
    int total = 0;
    for (int i = 0; i < threads; ++i) total += wrong[i];
    printf("%s %d %d\n", arguments[k], total, products);
  }
}
