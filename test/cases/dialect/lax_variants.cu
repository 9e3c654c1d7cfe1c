// nvcc:
// C++ that only nvcc's front end and g++ accept, in templates and macros.
#include <cuda_fp16.h>

#include "expect.cuh"

#define AT(base, offset) (*static_cast<int *>(base + offset + offset))
#define LOW_BITS(pointer) ((unsigned)(pointer) & 3)

template <class Pointer> __device__ Pointer advance(Pointer p, int n) {
  p += n + 1;
  return p - 1;
}
template <class T> __device__ int alignment(T *p) { return reinterpret_cast<int>(p) & 3; }

template <class T> struct Base {
  __device__ static T twice(T x) { return 2 * x; }
  template <int N> __device__ static T shifted(T x) { return x << N; }
  template <class U> __device__ T plus(U x) const { return x + 1; }
};
template <class T> struct Derived : Base<T> {
  __device__ T eval(T x) const;
  template <int N> __device__ static T nested(T x) { return Base<T>::shifted<N>(x); }
  __device__ T unused() const { return this->missing; }
};
template <class T> __device__ T Derived<T>::eval(T x) const { return plus(twice(x)); }

struct Node;
template <class T> struct Walker {
  __device__ T last(const Node *node) const { return node->values[2]; }
  __device__ T first(const Node &node) const;
};
template <class T> __device__ T Walker<T>::first(const Node &node) const { return node.values[0]; }
struct Node { int values[3]; };

// Its overload is chosen where it is written, although other templates of the file are parsed late.
__device__ int width(long) { return 8; }
template <class T> __device__ T early_width() { return width(1); }
__device__ int width(int) { return 4; }

template <int N> __device__ int skip(int mode) {
  switch (mode) {
  case 0:
    int unreached = N;
    return unreached;
  default:
    return -N;
  }
}

__global__ void run(void *bytes, int *out, int mode) {
  AT(bytes, 2) = 5;
  *(int *)advance(bytes, 8) = 6;
  *advance(out, 3) = LOW_BITS(bytes + 2) + alignment((char *)bytes + 1);
  out[4] = Derived<int>().eval(10) + Derived<int>::nested<2>(25);
  const Node node{{30, 0, 12}};
  out[5] = Walker<int>().last(&node) + Walker<int>().first(node);
  out[6] = early_width<int>() + skip<1>(mode);
  __half2 pair = __float2half2_rn(1);
  pair = {};
  out[7] = 1 + __low2float(pair);
}

template <class T> T sum_of_initialized(int n) {
  T values[n] = {1, 2, 3}, after = 100;
  T zeros[n][2] = {{0}};
  for (int i = 0; i < n; ++i) after += values[i] + zeros[i][1];
  return after;
}

int main() {
  int *out = results();
  run<<<1, 1>>>(out, out, 1);
  finish_kernels();
  EXPECT(out[1], 5);
  EXPECT(out[2], 6);
  EXPECT(out[3], 3);
  EXPECT(out[4], 121);
  EXPECT(out[5], 42);
  EXPECT(out[6], 7);
  EXPECT(out[7], 1);
  EXPECT(sum_of_initialized<int>(9) + sum_of_initialized<double>(3), 212);
  int length = 6;
  char text[length] = "ab";
  EXPECT(text[1] + text[5], 'b');
  return verdict();
}
