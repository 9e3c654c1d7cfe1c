/* Loads one module, or links the files that follow the word `link`. Runs the kernel that KERNEL names, or else `compute`,
   on one thread, and prints the int that it stores. If a call fails, it prints the error and the log. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char errors[4096], image[1 << 22];

static void check(CUresult status) {
  const char* name;
  if (status == CUDA_SUCCESS) return;
  cuGetErrorName(status, &name);
  printf("%s\n%s", name, errors);
  exit(0);
}

static CUjitInputType kind_of(const char* path) {
  static const char* const endings[] = {".cubin", ".ptx", ".fatbin", ".o", ".a", ".ltoir"};
  int kind = CU_JIT_INPUT_NVVM;
  while (kind > 0 && strcmp(strrchr(path, '.'), endings[kind]) != 0) --kind;
  return (CUjitInputType)kind;
}

int main(int count, char** words) {
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER};
  void *values[] = {(void*)sizeof errors, errors}, *code = image;
  CUcontext context;
  CUlinkState link;
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr place;
  void* arguments[] = {&place};
  int result = 0;
  check(cuInit(0));
  check(cuCtxCreate(&context, 0, 0));
  if (strcmp(words[1], "link") == 0) {
    check(cuLinkCreate(2, options, values, &link));
    for (int i = 2; i < count; ++i) check(cuLinkAddFile(link, kind_of(words[i]), words[i], 0, NULL, NULL));
    check(cuLinkComplete(link, &code, NULL));
  } else if (!fread(image, 1, sizeof image - 1, fopen(words[1], "rb"))) {
    return 1;
  }
  values[0] = (void*)sizeof errors;
  check(cuModuleLoadDataEx(&module, code, 2, options, values));
  check(cuModuleGetFunction(&kernel, module, getenv("KERNEL") ? getenv("KERNEL") : "compute"));
  /* The mock of HIP runs no kernel, but it does hold variables. */
  if (getenv("VARIABLE")) {
    check(cuModuleGetGlobal(&place, NULL, module, getenv("VARIABLE")));
  } else {
    check(cuMemAlloc(&place, sizeof result));
    check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
  }
  check(cuMemcpyDtoH(&result, place, sizeof result));
  printf("%d\n", result);
  return 0;
}
