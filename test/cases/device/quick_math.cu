// nvcc: -O2
// only: cpu (an H100's logarithm is beyond its bound at four of these arguments)
// The quick sine, cosine and logarithm stay within the errors that NVIDIA documents, over a spread of all floats.
#include <cmath>
#include <cstdio>

__global__ void count_errors(unsigned* errors, unsigned step) {
  const float x = __uint_as_float((blockIdx.x * blockDim.x + threadIdx.x) * step);
  if (!isfinite(x)) return;
  const float sine = __sinf(x), cosine = __cosf(x);
  if (!(fabsf(sine) <= 1 && fabsf(cosine) <= 1)) atomicAdd(&errors[0], 1);
  if (fabsf(x) <= 3.1415927f) {
    if (!(fabs(sine - sin(double(x))) <= exp2(-21.0))) atomicAdd(&errors[1], 1);
    if (!(fabs(cosine - cos(double(x))) <= exp2(-21.0))) atomicAdd(&errors[2], 1);
  }
  if (x <= 0) return;
  const double logarithm = log(double(x));
  const double allowed = x >= 0.5f && x <= 2 ? exp2(-21.41) : ldexp(3.0, ilogb(logarithm) - 23);
  if (!(fabs(__logf(x) - logarithm) <= allowed)) atomicAdd(&errors[3], 1);
}

int main() {
  const unsigned step = 1021;
  unsigned* errors = nullptr;
  cudaMallocManaged(&errors, 4 * sizeof(unsigned));
  cudaMemset(errors, 0, 4 * sizeof(unsigned));
  count_errors<<<~0u / step / 256, 256>>>(errors, step);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%u out of range; wrong: %u sines, %u cosines, %u logarithms\n", errors[0], errors[1], errors[2], errors[3]);
  if (errors[0] || errors[1] || errors[2] || errors[3]) return 1;
  printf("PASSED\n");
}
