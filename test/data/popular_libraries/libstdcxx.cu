// nvcc: --expt-relaxed-constexpr -D_GLIBCXX_USE_TBB_PAR_BACKEND=0 -Xcompiler -fopenmp,-msse3
// only: x86-64
#include <bits/stdc++.h>

#include <execution>
#include <experimental/simd>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/random>
#include <parallel/algorithm>

#include "check.cuh"

__global__ void largest(int *out, std::array<int, 3> values) {
  const auto [a, b] = std::make_tuple(values[0], std::optional<int>(values[1]).value_or(0));
  *out = std::max({a, b, std::gcd(values[2], 12)}) + std::string_view("four").size();
}

int main() {
  HOLDS(result_of(largest, std::array<int, 3>{1, 2, 18}) == 10);
  const std::vector<int> values{1, 2, 3};
  HOLDS(std::reduce(std::execution::unseq, values.begin(), values.end()) == 6);
  HOLDS(std::get<1>(std::variant<int, float>(2.0f)) == 2 && std::any_cast<int>(std::any(1)) == 1);
  HOLDS(std::filesystem::path("a/b.c").stem() == "b");
#if __cplusplus >= 202002L
  HOLDS(*(values | std::views::reverse).begin() == 3 && std::bit_cast<int>(1.0f) == 0x3f800000);
  HOLDS(std::source_location::current().line() == __LINE__);
#endif
  return verdict();
}
