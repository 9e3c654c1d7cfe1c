// y = a * x + y, on whichever target was chosen.
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void axpy(int count, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = a * x[i] + y[i];
}

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

int main() {
  const int count = 100000, block = 256;
  const size_t bytes = count * sizeof(float);
  std::vector<float> x(count), y(count, 1.0f);
  for (int i = 0; i < count; ++i) x[i] = static_cast<float>(i);

  float *device_x, *device_y;
  check(cudaMalloc(&device_x, bytes));
  check(cudaMalloc(&device_y, bytes));
  check(cudaMemcpy(device_x, x.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_y, y.data(), bytes, cudaMemcpyHostToDevice));
  axpy<<<(count + block - 1) / block, block>>>(count, 2.0f, device_x, device_y);
  check(cudaGetLastError());
  check(cudaMemcpy(y.data(), device_y, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_x));
  check(cudaFree(device_y));

  for (int i = 0; i < count; ++i) {
    if (y[i] != 2.0f * x[i] + 1.0f) {
      std::printf("y[%d] is %g\n", i, y[i]);
      return 1;
    }
  }
  std::puts("PASSED!");
}
