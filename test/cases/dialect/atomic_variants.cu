// nvcc: -arch=sm_90
// Scoped atomics compare unsigned numbers as such, and the __nv_atomic functions take each type in each scope.
#include "expect.cuh"

template <class T>
__device__ int wrong_comparisons(T *cell) {
  const T large = ~T(0) - 5;
  int wrong = 0;
  *cell = 7;
  wrong += atomicMin_block(cell, large) != 7 || atomicMin_system(cell, large) != 7;
  wrong += atomicMax_block(cell, large) != 7 || atomicMax_system(cell, T(9)) != large;
  return wrong + (*cell != large);
}

#define UPDATE(name, operand) __nv_atomic_##name(cell, T(operand), __NV_ATOMIC_ACQ_REL, scope)

template <int scope, class T>
__device__ int wrong_sums(T *cell) {
  *cell = 7;
  return (UPDATE(fetch_add, 5) != 7) + (UPDATE(fetch_sub, 2) != 12) + (*cell != 10);
}

template <int scope, class T>
__device__ int wrong_updates(T *cell) {
  const T smaller = T(-1) < T(3) ? T(-1) : T(3), larger = T(-1) < T(3) ? T(3) : T(-1);
  int wrong = wrong_sums<scope>(cell);
  wrong += UPDATE(fetch_and, 6) != 10 || UPDATE(fetch_or, 5) != 2 || UPDATE(fetch_xor, 4) != 7;
  wrong += UPDATE(fetch_min, -1) != 3 || UPDATE(exchange_n, 3) != smaller;
  return wrong + (UPDATE(fetch_max, -1) != 3) + (*cell != larger);
}

template <int scope>
__global__ void update(int *out, void *cell) {
  *out = wrong_updates<scope>((int *)cell) + wrong_updates<scope>((unsigned *)cell) +
         wrong_updates<scope>((unsigned long long *)cell) + wrong_sums<scope>((float *)cell) +
         wrong_sums<scope>((double *)cell);
}

__global__ void compare(int *out, void *cell) {
  *out = wrong_comparisons((unsigned *)cell) + wrong_comparisons((unsigned long long *)cell);
}

int main() {
  int *out = results();
  compare<<<1, 1>>>(out, out + 8);
  update<__NV_THREAD_SCOPE_BLOCK><<<1, 1>>>(out + 1, out + 8);
  update<__NV_THREAD_SCOPE_DEVICE><<<1, 1>>>(out + 2, out + 8);
  update<__NV_THREAD_SCOPE_SYSTEM><<<1, 1>>>(out + 3, out + 8);
  finish_kernels();
  for (int i = 0; i < 4; ++i) EXPECT(out[i], 0);
  return verdict();
}
