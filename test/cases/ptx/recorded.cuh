// Runs pieces of PTX on special and random inputs, and compares a checksum of each one's results with what an H200 gave.
// A program that is given a file name also writes every result there, to find which inputs differ between machines.
#pragma once

#include <cstdint>
#include <cstdio>
#include <vector>

enum Kind { ints, small, f32, f64, f16, bf16, kinds };

constexpr int samples = 2048;
constexpr int block_size = 64;
constexpr int max_lines = 500;

struct Inputs {
  uint64_t a, b, c;
};

struct Thread {
  const Inputs* inputs;  // one set for each kind
  uint32_t shared;       // the address of 512 bytes that the warp owns
  uint64_t* global;      // 32 bytes that the thread owns
  uint32_t expected;     // stays zero on a line without a case
  uint64_t result;
};

// Which NaN comes out is not part of the contract for float and double.
__device__ inline uint64_t without_payload(uint64_t bits, uint64_t magnitude, uint64_t infinity) {
  return (bits & magnitude) > infinity ? magnitude : bits;
}

// The inputs are A, B and C; their lower halves a, b and c; their lowest quarters x, y and z; and all halves r0 to r5.
// The results are whichever of D, d, h, p, q, the double F and the float f are written. s and g are the two addresses.
#define CASE(checksum, kind, text)                                                                              \
  case __LINE__: {                                                                                              \
    uint64_t whole, as_double;                                                                                  \
    uint32_t as_float;                                                                                          \
    asm volatile(                                                                                               \
        "{ .reg .b64 A, B, C, D, F, g, T; .reg .b32 a, b, c, d, f, s, r<6>, t<4>; .reg .b16 x, y, z, h;\n"      \
        ".reg .pred p, q; mov.b64 A, %3; mov.b64 B, %4; mov.b64 C, %5; mov.b32 s, %6; mov.b64 g, %7;\n"         \
        "mov.b64 {r0, r1}, A; mov.b64 {r2, r3}, B; mov.b64 {r4, r5}, C;\n"                                      \
        "mov.b32 a, r0; mov.b32 b, r2; mov.b32 c, r4; cvt.u16.u32 x, a; cvt.u16.u32 y, b; cvt.u16.u32 z, c;\n"  \
        "mov.b64 D, 0; mov.b64 F, 0; mov.b32 d, 0; mov.b32 f, 0; mov.b16 h, 0; mov.pred p, 0; mov.pred q, 0;\n" \
        text ";\n"                                                                                              \
        "cvt.u32.u16 t0, h; @p or.b32 t0, t0, 0x10000; @q or.b32 t0, t0, 0x20000; mov.b64 T, {d, t0};\n"        \
        "xor.b64 %0, D, T; mov.b64 %1, F; mov.b32 %2, f; }"                                                     \
        : "=l"(whole), "=l"(as_double), "=r"(as_float)                                                          \
        : "l"(thread.inputs[kind].a), "l"(thread.inputs[kind].b), "l"(thread.inputs[kind].c),                   \
          "r"(thread.shared), "l"(thread.global)                                                                \
        : "memory");                                                                                            \
    thread.expected = checksum;                                                                                 \
    thread.result = whole ^ without_payload(as_double, ~0ull >> 1, 0x7ffull << 52) ^                            \
                    without_payload(as_float, ~0u >> 1, 0xffu << 23);                                           \
    break;                                                                                                      \
  }

// The program defines this as a switch over `line` whose body is cases.
__device__ __forceinline__ void run_case(int line, Thread& thread);

__global__ void run_cases(const Inputs* inputs, uint64_t* scratch, uint32_t* expected, uint64_t* results) {
  __shared__ __align__(16) char shared[block_size / 32][512];
  const int sample = blockIdx.x * block_size + threadIdx.x;
  const int slot = blockIdx.y * samples + sample;
  Thread thread = {inputs + sample * kinds, (uint32_t)__cvta_generic_to_shared(shared[threadIdx.x / 32]),
                   scratch + 4 * slot, 0, 0};
  run_case(blockIdx.y, thread);
  results[slot] = thread.result;
  if (sample == 0) expected[blockIdx.y] = thread.expected;
}

inline uint64_t random_bits() {
  static uint64_t state = 88172645463325252ull;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

// `choice` below 24 picks an edge case, and anything else a random number, often one with few bits set.
inline uint64_t make_float(int choice, int exponent_bits, int fraction_bits) {
  const uint64_t unit = 1ull << fraction_bits, bias = (1ull << (exponent_bits - 1)) - 1, one = bias * unit;
  const uint64_t infinity = (2 * bias + 1) * unit, sign = unit << exponent_bits;
  const uint64_t edges[] = {0,       1,          unit - 1,         unit,         one - unit, one - 1,
                            one,     one + 1,    one + unit * 5 / 4, infinity - 1, infinity,   infinity + unit / 2};
  if (choice < 24) return edges[choice / 2] | (choice % 2 ? sign : 0);
  const uint64_t spreads[] = {3, 18, 66, 160, bias};
  uint64_t spread = spreads[random_bits() % 5];
  if (spread > bias) spread = bias;
  const uint64_t exponent = bias - spread + random_bits() % (2 * spread + 1);
  uint64_t fraction = random_bits() % unit;
  if (random_bits() % 2) fraction &= ~0ull << random_bits() % fraction_bits;
  return (random_bits() & sign) | exponent * unit | fraction;
}

inline uint64_t make_integer(int choice) {
  const uint64_t edges[] = {0, 1, 31, 32, 64, 0x7f80, 0x7fff, 0x800000, 0x7fffffff, 0x80000000, 0xffffffff, ~0ull >> 1};
  if (choice < 24) return choice % 2 ? ~edges[choice / 2] : edges[choice / 2];
  const uint64_t bits = random_bits();
  return random_bits() % 2 ? bits : (uint64_t)((int64_t)bits >> random_bits() % 64);
}

inline uint64_t make_input(int kind, int choice, bool is_first) {
  if (kind == ints || (kind == small && is_first)) return make_integer(choice);
  if (kind == small) return random_bits() % 70;
  if (kind == f32) return make_float(choice, 8, 23);
  if (kind == f64) return make_float(choice, 11, 52);
  const int exponent_bits = kind == f16 ? 5 : 8;
  const uint64_t low = make_float(choice, exponent_bits, 15 - exponent_bits);
  return low | make_float(random_bits() % 96, exponent_bits, 15 - exponent_bits) << 16;
}

int main(int argc, char** argv) {
  Inputs* inputs;
  uint64_t *scratch, *results;
  uint32_t* expected;
  cudaMallocManaged(&inputs, samples * kinds * sizeof(Inputs));
  cudaMalloc(&scratch, max_lines * samples * 32);
  cudaMallocManaged(&results, max_lines * samples * 8);
  cudaMallocManaged(&expected, max_lines * 4);
  for (int i = 0; i < samples * kinds; ++i) {
    // Every pair of edge cases comes first.
    const int sample = i / kinds;
    const bool is_pair = sample < 24 * 24;
    inputs[i].a = make_input(i % kinds, is_pair ? sample / 24 : random_bits() % 400, true);
    inputs[i].b = make_input(i % kinds, is_pair ? sample % 24 : random_bits() % 400, false);
    inputs[i].c = make_input(i % kinds, random_bits() % (is_pair ? 24 : 400), false);
  }
  run_cases<<<dim3(samples / block_size, max_lines), block_size>>>(inputs, scratch, expected, results);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return puts("the launch failed"), 1;
  if (FILE* dump = argc > 1 ? fopen(argv[1], "wb") : nullptr) {
    fwrite(inputs, sizeof(Inputs), samples * kinds, dump);
    fwrite(results, 8, max_lines * samples, dump);
    fclose(dump);
  }
  int cases = 0, failures = 0;
  for (int line = 0; line < max_lines; ++line) {
    if (expected[line] == 0) continue;
    uint64_t hash = 1;
    for (int i = 0; i < samples; ++i) hash = (hash ^ hash >> 29 ^ results[line * samples + i]) * 0x9e3779b97f4a7c15ull;
    ++cases;
    if (hash >> 32 == expected[line]) continue;
    ++failures;
    printf("line %d: checksum 0x%08x\n", line, (uint32_t)(hash >> 32));
  }
  puts(cases > 0 && failures == 0 ? "PASSED" : "FAILED");
  return failures != 0;
}
