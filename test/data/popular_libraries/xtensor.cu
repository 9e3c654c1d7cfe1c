// nvcc:
#include <xtensor/xarray.hpp>
#include <xtensor/xmath.hpp>
#include <xtensor/xview.hpp>

#include "check.cuh"

int main() {
  const xt::xarray<double> matrix = {{1, 4}, {9, 16}};
  const xt::xarray<double> roots = xt::sqrt(xt::view(matrix, 1)) + 1;
  HOLDS(roots(0) == 4 && roots(1) == 5);
  return verdict();
}
