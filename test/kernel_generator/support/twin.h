// CUDA for the twin: the kernels as plain C++, with one thread running at a time. It shares nothing with cuferry.
#pragma once

#include "test.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(threads)
// One block runs at a time. Unlike `static`, this may follow `extern`.
#define __shared__ thread_local
#define memcpy __builtin_memcpy
#define PTX(twin, ...) (void)(twin)
#define WAITING twin::yield()
#define COLD

namespace twin {

struct Axes {
  U x, y, z;
};

U lane();
void yield();

// Waits for the lanes of the mask, and returns what each of them gave; 0 for those that are gone.
const U64* meet(U mask, U64 value);

// A count of 0 stands for all threads that have not exited. Returns how many voted.
U sync(U barrier, U count, bool vote = false);
void arrive(U barrier, U count);

inline U lanes_giving(U mask, U64 value, U64 wanted) {
  const U64* values = meet(mask, value);
  U lanes = 0;
  for (U k = 0; k < 32; ++k) lanes |= U{values[k] == wanted} << k;
  return lanes;
}

template <class T>
T exchange(T* word, T value) {
  const T old = *word;
  *word = value;
  return old;
}

}  // namespace twin

extern twin::Axes threadIdx, blockIdx, blockDim, gridDim;

// clang-format off
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
inline int __popc(U x) { return __builtin_popcount(x); }
inline U __dp4a(U a, U b, U sum) { return a ? __dp4a(a >> 8, b >> 8, sum + (a & 255) * (b & 255)) : sum; }
inline U __byte_perm(U x, U y, U selectors) {
  U result = 0;
  for (int i = 0; i < 4; ++i) result |= U(((U64)y << 32 | x) >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
  return result;
}
inline int __clz(U x) { return x ? __builtin_clz(x) : 32; }
inline int __ffs(U x) { return __builtin_ffs(x); }
inline U __float_as_uint(float x) { return __builtin_bit_cast(U, x); }
inline S64 __double_as_longlong(double x) { return __builtin_bit_cast(S64, x); }
inline void __threadfence() {}
inline void __nanosleep(U) {}
inline void __trap() { __builtin_trap(); }

template <class T> T atomicAdd(T* p, T x) { return twin::exchange(p, *p + x); }
inline int atomicAdd(int* p, int x) { return twin::exchange(p, int(U(*p) + U(x))); }
template <class T> T atomicSub(T* p, T x) { return twin::exchange(p, *p - x); }
template <class T> T atomicMin(T* p, T x) { return twin::exchange(p, min(*p, x)); }
template <class T> T atomicMax(T* p, T x) { return twin::exchange(p, max(*p, x)); }
inline U atomicAnd(U* p, U x) { return twin::exchange(p, *p & x); }
inline U atomicOr(U* p, U x) { return twin::exchange(p, *p | x); }
inline U atomicXor(U* p, U x) { return twin::exchange(p, *p ^ x); }
inline U atomicExch(U* p, U x) { return twin::exchange(p, x); }
inline U atomicInc(U* p, U x) { return twin::exchange(p, *p >= x ? 0 : *p + 1); }
inline U atomicDec(U* p, U x) { return twin::exchange(p, *p == 0 || *p > x ? x : *p - 1); }
inline U atomicCAS(U* p, U expected, U x) { return twin::exchange(p, *p == expected ? x : *p); }

inline void __syncthreads() { twin::sync(0, 0); }
inline int __syncthreads_count(bool vote) { return twin::sync(0, 0, vote); }
inline int __syncthreads_or(bool vote) { return twin::sync(0, 0, vote) != 0; }
inline int __syncthreads_and(bool vote) { return twin::sync(0, 0, !vote) == 0; }

inline void __syncwarp(U mask = ~0u) { twin::meet(mask, 0); }
inline U __activemask() { return 1u << twin::lane(); }
inline U __ballot_sync(U mask, bool vote) { return twin::lanes_giving(mask, vote, 1); }
inline int __any_sync(U mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(U mask, bool vote) { return __ballot_sync(mask, !vote) == 0; }
inline U __match_any_sync(U mask, U own) { return twin::lanes_giving(mask, own + 1ull, own + 1ull); }
// clang-format on

template <class T>
T __shfl_sync(U mask, T value, U source, U width = 32) {
  return twin::meet(mask, value)[twin::lane() / width * width + source % width];
}

template <class T>
T __shfl_xor_sync(U mask, T value, U bits, U width = 32) {
  return __shfl_sync(mask, value, twin::lane() ^ bits, width);
}

template <class T>
T __shfl_up_sync(U mask, T value, U distance, U width = 32) {
  return __shfl_sync(mask, value, twin::lane() - (twin::lane() % width >= distance ? distance : 0), width);
}

template <class T>
T __shfl_down_sync(U mask, T value, U distance, U width = 32) {
  return __shfl_sync(mask, value, twin::lane() + (twin::lane() % width + distance < width ? distance : 0), width);
}
