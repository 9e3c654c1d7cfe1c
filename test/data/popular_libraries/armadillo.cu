// nvcc: -larmadillo
#include <armadillo>

#include "check.cuh"

int main() {
  const arma::mat matrix = {{1, 2}, {3, 4}};
  HOLDS(arma::accu(matrix * matrix.t()) == 52 && arma::det(matrix) == -2);
  return verdict();
}
