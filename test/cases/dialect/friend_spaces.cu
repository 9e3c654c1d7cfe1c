// nvcc: -w
// A function has the execution spaces of its friend declarations too, also of those in class templates.
#include "expect.cuh"

#define BOTH __host__ __device__

class Plain {
  int value = 1;
  friend __device__ int only_as_friend(Plain);
};
int only_as_friend(Plain plain) { return plain.value; }

template <class T> class Box;
template <class T> int befriended_instance(Box<T>);
template <class T> __device__ int annotated_before(Box<T>);
template <class T> int defined_before(T) { return 7; }
template <class T> class Box {
  T value = 2;
  friend BOTH int fixed(Box<int>);
  template <class U> friend __device__ int any(Box<U>, U);
  template <class U> friend BOTH U operator+(Box<U>, U);
  friend BOTH int befriended_instance<>(Box<T>);
  friend int annotated_before<>(Box<T>);
  template <class U> friend int annotated_after(Box<U>);
  template <class U> friend BOTH int defined_before(U);
};
int fixed(Box<int> box) { return box.value; }
template <class U> int any(Box<U> box, U more) { return box.value + more; }
template <class U> U operator+(Box<U> box, U more) { return box.value + more; }
// This overload is no friend, and stays the host's.
template <class U> U operator+(Box<U>, const char *text) { throw text; }
template <class T> int befriended_instance(Box<T> box) { return box.value + 3; }
template <class T> __device__ int annotated_before(Box<T> box) { return box.value + 4; }
template <class T> __device__ int annotated_after(Box<T> box) { return box.value + 6; }

// A class template need not say that its friend is a kernel.
namespace kernels {
template <class S> __global__ void open_before(const S, typename S::Value *);
}
template <class T> class Safe {
  using Value = T;
  T value = 10;
  template <class S> friend void kernels::open_before(const S, typename S::Value *);
  template <class S> friend void open_after(S, int *);
};
template <class S> __global__ void kernels::open_before(const S safe, typename S::Value *out) { *out = safe.value; }
template <class S> __global__ void open_after(S safe, int *out) { *out = safe.value + 1; }

struct Member {
  int get() const;
};
struct Other {
  friend __device__ int Member::get() const;
};
int Member::get() const { return 9; }

__global__ void run(int *out) {
  const Box<int> box;
  out[1] = only_as_friend(Plain());
  out[2] = fixed(box);
  out[3] = any(box, 1);
  out[4] = box + 2;
  out[5] = befriended_instance(box);
  out[6] = annotated_before(box);
  out[7] = defined_before(0);
  out[8] = annotated_after(box);
  out[9] = Member().get();
}

int main() {
  int *out = results();
  run<<<1, 1>>>(out);
  kernels::open_before<<<1, 1>>>(Safe<int>(), out + 10);
  open_after<<<1, 1>>>(Safe<int>(), out + 11);
  finish_kernels();
  for (int i = 1; i <= 11; ++i) EXPECT(out[i], i);
  EXPECT(fixed(Box<int>()) + (Box<int>() + 2), 6);
  return verdict();
}
