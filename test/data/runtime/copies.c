/* A C program with a third copy of the runtime, and the driver library as a fourth. All must share one state, also
   after the library that was called first has been closed. */
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <stdio.h>

static int* call(const char* path, const char* name, int* value, int amount, cudaStream_t stream) {
  void* library = dlopen(path, RTLD_NOW);
  int* (*add)(int*, int, cudaStream_t);
  *(void**)&add = dlsym(library, name);
  value = add(value, amount, stream);
  dlclose(library);
  return value;
}

int main(void) {
  int *value = call("./first.so", "first", NULL, 1, NULL), result = 0, round;
  CUstream stream;
  if (!value || cuStreamCreate(&stream, 0)) return 1;
  for (round = 0; round < 50; ++round) {
    if (!call("./second.so", "second", value, 10, stream)) return 2;
  }
  if (cudaStreamSynchronize(stream) || cuMemcpyDtoH(&result, (CUdeviceptr)value, sizeof result)) return 3;
  if (cudaFree(value) || result != 501) return 4;
  puts("PASSED");
  return 0;
}
