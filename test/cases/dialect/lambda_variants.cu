// nvcc: --extended-lambda
// The traits of extended lambdas in templates, and kernels named by them where the passes see different lambdas.
#include "expect.cuh"

template <class F> struct Kind {
  static constexpr int value = (__nv_is_extended_device_lambda_closure_type(F) ? 1 : 0) +
                               (__nv_is_extended_host_device_lambda_closure_type(F) ? 2 : 0) +
                               (__nv_is_extended_device_lambda_with_preserved_return_type(F) ? 4 : 0);
};
template <class F> __global__ void apply(int *out, F f) { *out = f(1) + 1000 * Kind<F>::value; }

template <class T> void in_template(int *out, T bias) {
  apply<<<1, 1>>>(out, [=] __device__(int x) -> int { return x + bias; });
}

void beside_host_lambda(int *out) {
#ifndef __CUDA_ARCH__
  const auto only_here = [](int x) { return x; };
  out += only_here(0);
#endif
  const char small = 10;
  double large = 20;
  apply<<<1, 1>>>(out, [=] __device__(int x) { return x + small + (int)large; });
  apply<<<1, 1>>>(out + 1, [=] __device__(int x) { return x + 2 * (int)large; });
}

struct Scale {
  int by = 7;
  void launch(int *out) const {
    apply<<<1, 1>>>(out, [*this] __host__ __device__(int x) { return x * by; });
  }
};

__global__ void local(int *out) {
  const auto inner = [] __device__(int x) { return x; };
  *out = 1 + Kind<decltype(inner)>::value;
}

int main() {
  int *out = results();
  in_template(out, 5);
  beside_host_lambda(out + 1);
  Scale().launch(out + 3);
  local<<<1, 1>>>(out + 4);
  finish_kernels();
  EXPECT(out[0], 5006);
  EXPECT(out[1], 1031);
  EXPECT(out[2], 1041);
  EXPECT(out[3], 2007);
  EXPECT(out[4], 1);
  const auto plain = [](int x) { return x; };
  const auto extended = [] __device__(int x) { return x; };
  static_assert(Kind<decltype(plain)>::value == 0 && Kind<Scale>::value == 0 && Kind<int>::value == 0, "");
  static_assert(Kind<decltype(extended)>::value == 1, "");
  return verdict();
}
