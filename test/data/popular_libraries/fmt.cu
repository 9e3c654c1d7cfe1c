// nvcc: -DFMT_HEADER_ONLY -DFMT_CONSTEVAL=
// Under nvcc and C++20, fmt 9 needs FMT_CONSTEVAL to be empty.
#include <fmt/chrono.h>
#include <fmt/color.h>
#include <fmt/ostream.h>
#include <fmt/printf.h>
#include <fmt/ranges.h>

#include <vector>

#include "check.cuh"

int main() {
  HOLDS(fmt::format("{:>5.1f} {}", 1.25, std::vector<int>{1, 2}) == "  1.2 [1, 2]");
  HOLDS(fmt::format("{}", 0.1L) == "0.1");
  HOLDS(fmt::sprintf("%03d", 42) == "042");
  return verdict();
}
