// nvcc: -std=c++20 --expt-relaxed-constexpr
// The C++ library's constexpr code works in a kernel, also where it calls strlen, memcmp or memchr.
#include <algorithm>
#include <string_view>

#include "expect.cuh"

__global__ void run(int *out, const char *text) {
  const std::string_view view(text + threadIdx.x);
  out += 8 * threadIdx.x;
  out[0] = view.size();
  out[1] = view == "c\xe9";
  out[2] = view.find('c');
  out[3] = view.find('z') == view.npos;
  out[4] = view > "cd";
  out[5] = std::equal(text, text + threadIdx.x, "ax");
}

int main() {
  int *out = results();
  char *text = reinterpret_cast<char *>(results());
  finish_kernels();
  std::copy_n("abc\xe9", 5, text);
  run<<<1, 3>>>(out, text);
  finish_kernels();
  const int want[3][6] = {{4, 0, 2, 1, 0, 1}, {3, 0, 1, 1, 0, 1}, {2, 1, 0, 1, 1, 0}};
  for (int i = 0; i < 18; ++i) EXPECT(out[i / 6 * 8 + i % 6], want[i / 6][i % 6]);
  return verdict();
}
