// nvcc: -I/usr/include/eigen3 --expt-relaxed-constexpr
#include <Eigen/Dense>
#include <Eigen/Sparse>

#include "check.cuh"

__global__ void solve(Eigen::Vector3f *out, Eigen::Matrix3f matrix, Eigen::Vector3f right) {
  const Eigen::Quaternionf turn(Eigen::AngleAxisf(0, Eigen::Vector3f::UnitZ()));
  *out = turn * (matrix.inverse() * right) + right.cross(right).array().abs().sqrt().matrix();
}
__global__ void in_half(float *out, float x) { *out = float(Eigen::half(x) * Eigen::half(2)) + float(Eigen::bfloat16(x)); }

int main() {
  const Eigen::Matrix3f matrix = Eigen::Vector3f(1, 2, 4).asDiagonal();
  HOLDS(result_of(solve, matrix, Eigen::Vector3f(1, 4, 12)).isApprox(Eigen::Vector3f(1, 2, 3)));
  HOLDS(result_of(in_half, 1.5f) == 4.5f);
  Eigen::SparseMatrix<double> sparse(2, 2);
  sparse.insert(0, 1) = 3;
  HOLDS((sparse * Eigen::VectorXd::Ones(2)).sum() == 3);
  return verdict();
}
