// nvcc:
#include <range/v3/algorithm/sort.hpp>
#include <range/v3/numeric/accumulate.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>
#include <range/v3/view/zip.hpp>

#include "check.cuh"

int main() {
  namespace views = ranges::views;
  auto odd = views::iota(0, 6) | views::filter([](int i) { return i % 2; });
  HOLDS(ranges::accumulate(odd | views::transform([](int i) { return i * i; }), 0) == 35);
  return verdict();
}
