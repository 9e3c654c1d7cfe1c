/* Loads each module that is named, and prints the result and the value of its variable `factor`. */
#include <cuda.h>
#include <stdio.h>

int main(int count, char** paths) {
  CUcontext context;
  CUresult result = cuInit(0);
  if (result == CUDA_SUCCESS) result = cuCtxCreate(&context, 0, 0);
  if (result != CUDA_SUCCESS) return printf("start %d\n", result), 0;
  for (int i = 1; i < count; ++i) {
    CUmodule module;
    CUdeviceptr factor;
    int value = 0;
    result = cuModuleLoad(&module, paths[i]);
    if (result == CUDA_SUCCESS) result = cuModuleGetGlobal(&factor, NULL, module, "factor");
    if (result == CUDA_SUCCESS) result = cuMemcpyDtoH(&value, factor, sizeof value);
    printf("%d %d\n", result, value);
  }
  return 0;
}
