// nvcc: -I/usr/include/eigen3 --expt-relaxed-constexpr -DEIGEN_USE_GPU
#include <unsupported/Eigen/CXX11/Tensor>

#include "check.cuh"

int main() {
  float *memory;
  cudaMallocManaged(&memory, 129 * sizeof(float));
  for (int i = 0; i < 64; ++i) memory[i] = i;
  Eigen::GpuStreamDevice stream;
  const Eigen::GpuDevice device(&stream);
  Eigen::TensorMap<Eigen::Tensor<float, 1>> in(memory, 64), out(memory + 64, 64);
  Eigen::TensorMap<Eigen::Tensor<float, 0>> total(memory + 128);
  out.device(device) = in * 2.0f + in.constant(1);
  total.device(device) = out.sum();
  device.synchronize();
  HOLDS(out(63) == 127 && total() == 64 * 64);
  return verdict();
}
