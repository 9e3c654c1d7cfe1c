// nvcc:
// An input of an asm statement goes through its class's conversion function, wherever the statement stands.
#include "expect.cuh"

struct Explicit {
  int stored;
  __device__ explicit operator int() const { return stored + 1; }
};
struct Reference {
  int *target;
  __device__ operator int &() const { return *target; }
};
template <class T> struct Pointer {
  T *base;
  int index;
  __device__ operator T *() const { return base + index; }
};
struct Constness {
  __device__ operator int() const { return -1; }
  __device__ operator int() { return 4; }
};
struct Inherited : Explicit {
  int *destroyed;
  __device__ Inherited(int value, int *count) : Explicit{value}, destroyed(count) {}
  __device__ ~Inherited() { ++*destroyed; }
};

template <class T> __device__ int moved(T operand) {
  int result;
  asm("mov.b32 %0, %1;" : "=r"(result) : "r"(operand));
  return result;
}
// Its conversion is first needed by an asm statement, and has one itself.
template <int N> struct Nested {
  __device__ operator int() const { return moved(Explicit{N}); }
};

__global__ void run(int *out) {
  out[1] = moved(Explicit{0});
  int two = 2;
  out[2] = moved(Reference{&two});
  asm volatile("st.u32 [%0], 3;" ::"l"(Pointer<int>{out, 3}) : "memory");
  out[4] = moved(Constness());
  asm volatile("mov.b32 %0, %1;" : "=r"(out[5]) : "r"(Inherited(4, out)));
  out[6] = moved(Nested<5>());
  [=](auto operand) { asm("mov.b32 %0, %1;" : "=r"(out[7]) : "r"(operand)); }(Explicit{6});
}

int main() {
  int *out = results();
  run<<<1, 1>>>(out);
  finish_kernels();
  EXPECT(out[0], 1);
  for (int i = 1; i <= 7; ++i) EXPECT(out[i], i);
  return verdict();
}
