// nvcc: -std=c++17 --extended-lambda
// Overloads and traits see the functions of both sides, in a file that needs no repair.
#include <string>
#include <type_traits>
#include <utility>

#include "expect.cuh"

struct Square {
  __device__ int operator()(int x) const { return x * x; }
};
struct Handle {
  __device__ Handle(int) {}
};

template <class T> auto adds_atomically(int) -> decltype(atomicAdd(std::declval<T *>(), T()), std::true_type());
template <class T> std::false_type adds_atomically(...);

template <class T> __device__ auto has_length(const T *text) -> decltype(text->length(), 1) { return 1; }
__device__ int has_length(...) { return 0; }

__device__ char pick(int);
long pick(long);

template <class T> __global__ void run(int *out) {
  out[0] = std::is_invocable_v<Square, int>;
  out[1] = has_length(static_cast<std::string *>(nullptr));
  out[2] = sizeof(decltype(std::declval<T>()));
  out[3] = decltype(adds_atomically<T>(0))::value;
}

int main() {
  int *out = results();
  run<float><<<1, 1>>>(out);
  finish_kernels();
  EXPECT(out[0], 1);
  EXPECT(out[1], 1);
  EXPECT(out[2], 4);
  EXPECT(out[3], 1);
  EXPECT((std::is_invocable_r_v<int, Square, int>), true);
  EXPECT((std::is_constructible_v<Handle, int>), true);
  EXPECT(decltype(adds_atomically<float>(0))::value, true);
  EXPECT(decltype(adds_atomically<char>(0))::value, false);
  EXPECT(sizeof(pick(1)), 1);
  return verdict();
}
