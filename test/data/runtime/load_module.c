/* Loads a module from its file, and again from memory. Prints what its kernel computes, or the error. */
#include <cuda.h>
#include <stdio.h>

static char image[1 << 20];

static void report(CUresult status, CUmodule module) {
  const char* name;
  CUfunction function;
  CUdeviceptr base;
  int amount = 2, result = 0;
  void* arguments[2];
  arguments[0] = &base;
  arguments[1] = &amount;
  if (!status) status = cuModuleGetGlobal(&base, NULL, module, "base");
  if (!status) status = cuModuleGetFunction(&function, module, "compute");
  if (!status) status = cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
  if (!status) status = cuMemcpyDtoH(&result, base, sizeof result);
  if (!status) status = cuModuleUnload(module);
  cuGetErrorName(status, &name);
  status ? puts(name) : printf("%d\n", result);
}

int main(int count, char** words) {
  CUcontext context;
  CUmodule module = NULL;
  CUresult status;
  FILE* file = fopen(words[count - 1], "rb");
  if (!file || cuInit(0) || cuCtxCreate(&context, 0, 0)) return 1;
  fread(image, 1, sizeof image - 1, file);
  status = cuModuleLoad(&module, words[1]);
  report(status, module);
  status = cuModuleLoadData(&module, image);
  report(status, module);
  return cuCtxDestroy(context);
}
