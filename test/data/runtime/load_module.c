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
  cuGetErrorName(status, &name);
  status ? puts(name) : printf("%d\n", result);
}

/* The same through the run-time linker and a library. */
static void report_linked(const char* path) {
  CUlinkState link;
  CUlibrary library;
  CUmodule module = NULL;
  CUkernel kernel;
  void* linked;
  CUresult status = cuLinkCreate(0, NULL, NULL, &link);
  if (!status) status = cuLinkAddFile(link, CU_JIT_INPUT_FATBINARY, path, 0, NULL, NULL);
  if (!status) status = cuLinkComplete(link, &linked, NULL);
  if (!status) status = cuLibraryLoadData(&library, linked, NULL, NULL, 0, NULL, NULL, 0);
  if (!status) status = cuLinkDestroy(link);
  if (!status) status = cuLibraryGetKernel(&kernel, library, "compute");
  if (!status) status = cuLibraryGetModule(&module, library);
  report(status, module);
  if (!status && (cuModuleUnload(module) != CUDA_ERROR_NOT_PERMITTED || cuLibraryUnload(library))) abort();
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
  if (!status && cuModuleUnload(module)) abort();
  status = cuModuleLoadData(&module, image);
  report(status, module);
  if (!status) report_linked(words[1]);
  return cuCtxDestroy(context);
}
