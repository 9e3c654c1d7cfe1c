/* Libraries that are opened by NVIDIA's names have NVIDIA's versions of functions, and the static runtime's state. */
#include <cublas_v2.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>

#define CHECK(condition) \
  if (!(condition)) return printf("line %d: %s\n", __LINE__, #condition), 1
#define CALL(library, name) ((__typeof__(name)*)dlsym(library, #name))

static PFN_cuGetProcAddress_v12000 get;
static CUdriverProcAddressQueryResult status;

static void* find(const char* name, int version, int flags) {
  void* found = &found;
  return get(name, &found, version, flags, &status) ? &status : found;
}

int main(void) {
  void *driver = dlopen("libcuda.so", RTLD_NOW), *runtime = dlopen("libcudart.so.12", RTLD_NOW);
  void *blas = dlopen("libcublas.so.12", RTLD_NOW), *found;
  const int per_thread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  const float values[] = {1, 2, 3};
  float *x, dot = 0;
  unsigned narrow[2] = {0, 7};
  size_t size = 0;
  CUcontext context;
  cublasHandle_t handle;
  CHECK(driver && runtime && driver == dlopen("libcuda.so.1", RTLD_NOW));

  CHECK(!cudaMalloc((void**)&x, sizeof values));
  CHECK(!CALL(runtime, cudaMemcpy)(x, values, sizeof values, cudaMemcpyHostToDevice));
  CHECK(!CALL(driver, cuMemGetAddressRange_v2)(NULL, &size, (CUdeviceptr)x) && size >= sizeof values);
  CHECK(CALL(runtime, cudaSetDevice)(99) && cudaGetLastError() == cudaErrorInvalidDevice);
  if (blas) {
    CHECK(!CALL(blas, cublasCreate_v2)(&handle));
    CHECK(!CALL(blas, cublasSdot_v2)(handle, 3, x, 1, x, 1, &dot) && dot == 14);
    CHECK(((float (*)(int, float*, int))dlsym(blas, "cublasSasum"))(3, x, 1) == 6);
  }

  get = (PFN_cuGetProcAddress_v12000)dlsym(driver, "cuGetProcAddress_v2");
  CHECK(find("cuCtxCreate", 3020, 0) == dlsym(driver, "cuCtxCreate_v2"));
  CHECK(find("cuCtxCreate", 12040, 0) == dlsym(driver, "cuCtxCreate_v3"));
  CHECK(find("cuCtxCreate", 12050, 0) == dlsym(driver, "cuCtxCreate_v4"));
  CHECK(find("cuMemcpyHtoD", 12080, per_thread) == dlsym(driver, "cuMemcpyHtoD_v2_ptds"));
  CHECK(find("cuMemcpyHtoD", 6000, per_thread) == dlsym(driver, "cuMemcpyHtoD_v2"));
  CHECK(find("cuStreamBeginCapture", 10000, per_thread) == dlsym(driver, "cuStreamBeginCapture_ptsz"));
  CHECK(find("cuMemAlloc", 3000, 0) == dlsym(driver, "cuMemAlloc"));
  CHECK(find("cuMemAlloc", 3000, 0) != find("cuMemAlloc", 3020, 0));
  CHECK(!find("cuLaunchKernelEx", 11000, 0) && status == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  CHECK(!find("cuMemAlloc_v2", 12000, 0) && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  CHECK(get("cuInit", &found, CUDA_VERSION + 10, 0, NULL) == CUDA_ERROR_INVALID_VALUE);
  CHECK(((PFN_cuGetProcAddress_v11030)dlsym(driver, "cuGetProcAddress"))("cuAbsent", &found, 11030, 0) ==
        CUDA_ERROR_NOT_FOUND);
  CHECK(!((PFN_cuDeviceTotalMem_v2000)dlsym(driver, "cuDeviceTotalMem"))(narrow, 0) && narrow[0] && narrow[1] == 7);
  CHECK(!((PFN_cuCtxCreate_v11040)find("cuCtxCreate", 12000, 0))(&context, NULL, 0, CU_CTX_SCHED_YIELD, 0));
  CHECK(!CALL(driver, cuCtxGetFlags)(narrow) && narrow[0] == CU_CTX_SCHED_YIELD);
  puts("PASSED");
  return 0;
}
