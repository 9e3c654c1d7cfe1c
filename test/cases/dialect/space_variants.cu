// nvcc: --extended-lambda --expt-relaxed-constexpr
// Execution spaces that are inherited, merged, or crossed where nvcc does not mind: in templates, classes and macros.
#include <array>
#include <type_traits>
#include <vector>

#include "expect.cuh"

#define BOTH __host__ __device__
#ifdef __CUDA_ARCH__
#define DEVICE_PASS_ONLY __host__ __device__
#else
#define DEVICE_PASS_ONLY
#endif

namespace shapes {
template <class T> struct Box {
  T side;
  BOTH Box(T side);
  __device__ T area() const;
  template <int N> BOTH T times() const;
  __device__ T special() const { return 0; }
  friend BOTH int corners(Box<int>);
};
template <class T> __device__ T scaled(T x);
template <class T> __device__ T scaled(T x, T by) { return x * by; }
int later(int x);
}
template <class T> shapes::Box<T>::Box(T side) : side(side) {}
template <class T> T shapes::Box<T>::area() const { return side * side + threadIdx.x; }
template <class T> template <int N> T shapes::Box<T>::times() const { return N * side; }
template <> int shapes::Box<int>::special() const { return 7 + threadIdx.x; }
template <class T> T shapes::scaled(T x) { return 2 * x + threadIdx.x; }
namespace shapes {
int corners(Box<int>) { return 4; }
template <> char scaled(char x, char) { return x + threadIdx.x; }
BOTH int later(int x) { return x + 1; }
}

template <class T> __global__ void store(int *out, T value) { *out = value; }
template __global__ void store<char>(int *, char);
template int shapes::scaled<int>(int);

struct OnHost { int get() const { return std::vector<int>(20).size(); } };
struct OnDevice {
  __device__ int get() const { return 5 + threadIdx.x; }
  __device__ double operator()(int) const { return 0; }
};
template <class T> struct Holder {
  T item;
#pragma nv_exec_check_disable
  BOTH int read() const { return item.get(); }
};
template struct Holder<OnHost>;
template struct Holder<OnDevice>;

#pragma hd_warning_disable
template <class T> BOTH int read_if(bool wanted, T item) { return wanted ? item.get() : -1; }

template <class F> auto result_size(F f) -> std::integral_constant<int, sizeof(f(1))> { return {}; }
template <class T> __global__ void measure(int *out, T item) { *out = sizeof(item.get()) + sizeof(decltype(OnHost().get())); }

struct Cube { DEVICE_PASS_ONLY int operator()(int x) const { return x * x * x; } };
template <class F> __global__ void apply(int *out, F f) { *out = f(3); }

__device__ int undefined_anywhere(int);
struct Unused { __device__ int call(int x); };
__device__ int Unused::call(int x) { return undefined_anywhere(x); }

__global__ void run(int *out, bool never, std::array<int, 2> pair) {
  const shapes::Box<int> box(3);
  out[0] = box.area() + box.times<10>() + box.special() + corners(box);
  out[1] = shapes::scaled(4) + shapes::scaled('\1', '\2') + shapes::later(0);
  out[2] = Holder<OnDevice>().read() + pair[1];
  out[3] = read_if(never, OnHost());
}

int main() {
  int *out = results();
  run<<<1, 1>>>(out, false, {1, 2});
  store<<<1, 1>>>(out + 4, 'a');
  measure<<<1, 1>>>(out + 5, OnHost());
  apply<<<1, 1>>>(out + 6, Cube());
  apply<<<1, 1>>>(out + 7, [] __device__(int x) { return Cube()(x + 1); });
  decltype(OnDevice().get()) typed = 9;
  store<<<1, 1>>>(out + 8, typed);
  finish_kernels();
  EXPECT(out[0], 50);
  EXPECT(out[1], 10);
  EXPECT(out[2], 7);
  EXPECT(out[3], -1);
  EXPECT(out[4], 'a');
  EXPECT(out[5], 8);
  EXPECT(out[6], 27);
  EXPECT(out[7], 64);
  EXPECT(out[8], 9);
  EXPECT(Holder<OnHost>().read() + shapes::Box<int>(2).times<3>() + shapes::later(1), 28);
  EXPECT(result_size(OnDevice()), 8);
  EXPECT(sizeof(std::invoke_result_t<OnDevice, int>), 8);
  return verdict();
}
