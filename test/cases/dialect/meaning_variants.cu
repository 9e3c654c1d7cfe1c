// nvcc:
// Source that clang also compiles, but to which it would give another meaning.
#include "expect.cuh"

struct Mixed { char tag; long double wide; int last; };

template <class T> __device__ unsigned first_of(T v) { return v.x; }
struct Launch { dim3 blockDim; };

__global__ void __maxnreg__(64) run(int *out, float large, int power) {
  if (threadIdx.x != 2) return;
  out[0] = sizeof(Mixed);
  out[1] = (unsigned char)large;
  out[2] = (short)(large * 1000);
  out[3] = (unsigned)-large;
  out[4] = first_of(threadIdx) + 10 * first_of(blockDim) + 100 * Launch{blockDim}.blockDim.y;
  out[5] = sizeof pow(large, power) + sizeof std::pow(large, power);
  out[6] = (1u << (power + 30)) - 1;
  __stcg(out + 7, 3);
  __stwt((long *)(out + 8), 4);
  out[7] = __ldca(out + 7) + __ldcv((long *)(out + 8)) + __ldcg((uchar2 *)(out + 8)).x;
  __nv_atomic_store_n(out + 10, 5, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  int expected = __nv_atomic_fetch_max(out + 10, 6, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE) + 1;
  __nv_atomic_compare_exchange_n(out + 10, &expected, 50, false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_SYSTEM);
}

// A constructor that runs before main can launch the kernels of its file.
__global__ void mark(int *out) { *out = 1; }
struct Early {
  int *out = results();
  Early() { mark<<<1, 1>>>(out); }
} early;

int main() {
  int *out = results();
  run<<<1, 3>>>(out, 300.0f, 2);
  finish_kernels();
  EXPECT(*early.out, 1);
  EXPECT(out[0], sizeof(Mixed));
  EXPECT(out[1], 44);
  EXPECT(out[2], (short)300000);
  EXPECT(out[3], 0);
  EXPECT(out[4], 132);
  EXPECT(out[5], 16);
  EXPECT(out[6], -1);
  EXPECT(out[7], 11);
  EXPECT(out[10], 50);
  EXPECT(min(-1, 2u) + max(1L, 2UL) + umax(1, 3) + sizeof min(1.0f, 2.0f) + 1 / rsqrt(4.0), 13);
  return verdict();
}
