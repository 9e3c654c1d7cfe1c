/* The libraries from C. It exits with a transform in flight. */
#include <cuda_runtime.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>
#include <nvToolsExt.h>

int main(void) {
  enum { side = 512 };
  curandGenerator_t generator;
  cufftHandle plan;
  cusparseHandle_t sparse;
  cufftComplex *data, sum;
  if (cudaMalloc((void**)&data, side * side * sizeof *data) || cusparseCreate(&sparse) || cusparseDestroy(sparse) ||
      curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT) || cufftPlan2d(&plan, side, side, CUFFT_C2C))
    return 1;
  nvtxRangePushA("transform");
  curandGenerateUniform(generator, &data->x, 2 * side * side);
  cufftExecC2C(plan, data, data, CUFFT_FORWARD);
  cudaMemcpy(&sum, data, sizeof sum, cudaMemcpyDeviceToHost);
  nvtxRangePop();
  puts(sum.x > 0.49 * side * side && sum.x < 0.51 * side * side ? "PASSED" : "FAILED");
  return cufftExecC2C(plan, data, data, CUFFT_INVERSE);
}
