// nvcc: -std=c++20 --expt-relaxed-constexpr -D_GLIBCXX_ASSERTIONS -w
// A kernel may call a function with a path that only the host can take, as long as it takes another.
#include <array>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "expect.cuh"

struct Failure : std::runtime_error {
  explicit Failure(int code) : std::runtime_error("code " + std::to_string(code)) {}
};
template <class T> constexpr T checked(T value) {
  if (value < 0) throw Failure(value);
  return value;
}
struct Fraction {
  int value;
  constexpr Fraction(int above, int below) : value(below ? above / below : throw 1) {}
};

// No kernel reaches this function.
int host_setting = 20;
__host__ __device__ int setting() { return host_setting; }

__global__ void run(int *out, int one) {
  std::array<int, 3> numbers{1, 3, 4};
  out[1] = checked(one);
  out[2] = Fraction(2, one).value;
  out[3] = numbers.at(one);
  out[4] = std::span<int>(numbers)[2 * one];
  out[5] = *std::optional<int>(std::string_view("abcdef", 6).substr(one).size());
}

int main() {
  int *out = results();
  run<<<1, 1>>>(out, 1);
  finish_kernels();
  for (int i = 1; i <= 5; ++i) EXPECT(out[i], i);
  EXPECT(setting(), 20);
  try {
    EXPECT(checked(-1), 0);
  } catch (const Failure &) {
  }
  return verdict();
}
