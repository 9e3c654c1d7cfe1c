// cuBLAS's functions that compute nothing: handles and their settings, copies, names, and cublas.h's hidden state.
#include <atomic>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <mutex>

#include <cublas.h>
#include "runtime/libraries/blas/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::blas;

namespace {

template <class Value>
cublasStatus_t set(cublasHandle_t handle, Value cublasContext::* field, Value value, bool is_valid = true) {
  return entry([&] {
    cublasContext& context = context_of(handle);
    check(is_valid);
    context.*field = value;
  });
}

template <class Value>
cublasStatus_t get(cublasHandle_t handle, Value cublasContext::* field, Value* value) {
  return entry([&] {
    const cublasContext& context = context_of(handle);
    check(value != nullptr);
    *value = context.*field;
  });
}

// A vector is a matrix of one row.
cublasStatus_t copy(int rows, int columns, int size, const void* from, int from_ld, void* to, int to_ld,
                    cudaStream_t stream, bool waits) {
  return entry([&] {
    check(rows >= 0 && columns >= 0 && size > 0 && from_ld > 0 && to_ld > 0);
    if (rows == 0 || columns == 0) return;
    const std::size_t bytes = size, width = bytes * rows, whole = width * columns;
    const bool is_dense = columns == 1 || (from_ld == rows && to_ld == rows);
    backend::copy(is_dense ? backend::Copy{to, whole, from, whole, whole, 1}
                           : backend::Copy{to, bytes * to_ld, from, bytes * from_ld, width, std::size_t(columns)},
                  stream, waits);
  });
}

struct Description {
  cublasStatus_t status;
  const char *name, *text;
};

#define DESCRIBE(name, text) {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text}
constexpr Description descriptions[] = {
    DESCRIBE(SUCCESS, "success"),
    DESCRIBE(NOT_INITIALIZED, "the library was not initialized"),
    DESCRIBE(ALLOC_FAILED, "the resource allocation failed"),
    DESCRIBE(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
    DESCRIBE(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
    DESCRIBE(MAPPING_ERROR, "an access to GPU memory space failed"),
    DESCRIBE(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    DESCRIBE(INTERNAL_ERROR, "an internal operation failed"),
    DESCRIBE(NOT_SUPPORTED, "the requested functionality is not supported"),
    DESCRIBE(LICENSE_ERROR, "the license check failed"),
};

Description describe(cublasStatus_t status) {
  for (const Description& description : descriptions) {
    if (description.status == status) return description;
  }
  return {status, "unrecognized status", "unrecognized status"};
}

std::mutex legacy_mutex;
cublasHandle_t legacy_handle;
std::atomic<cublasStatus_t> legacy_error;

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return entry([&] {
    check(handle != nullptr);
    *handle = nullptr;
    *handle = new cublasContext{backend::open()};
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return entry([&] {
    const std::unique_ptr<cublasContext> context(&context_of(handle));
    backend::finish();
  });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int* version) {
  return entry([&] {
    check(version != nullptr);
    *version = CUBLAS_VERSION;
  });
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return entry([&] {
    check(value && static_cast<unsigned>(type) <= PATCH_LEVEL);
    *value = type == MAJOR_VERSION ? CUBLAS_VER_MAJOR : type == MINOR_VERSION ? CUBLAS_VER_MINOR : CUBLAS_VER_PATCH;
  });
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }
const char* cublasGetStatusName(cublasStatus_t status) { return describe(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return describe(status).text; }

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return set(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return get(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set(handle, &cublasContext::pointer_mode, mode, static_cast<unsigned>(mode) <= CUBLAS_POINTER_MODE_DEVICE);
}
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get(handle, &cublasContext::pointer_mode, mode);
}
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set(handle, &cublasContext::atomics_mode, mode, static_cast<unsigned>(mode) <= CUBLAS_ATOMICS_ALLOWED);
}
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get(handle, &cublasContext::atomics_mode, mode);
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return set(handle, &cublasContext::math_mode, mode);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(handle, &cublasContext::math_mode, mode);
}
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return set(handle, &cublasContext::multiprocessors, count, count >= 0);
}
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return get(handle, &cublasContext::multiprocessors, count);
}

// The libraries below keep their own workspaces.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void*, size_t) {
  return entry([&] { context_of(handle); });
}

cublasStatus_t cublasSetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return copy(1, n, size, x, incx, y, incy, nullptr, true);
}
cublasStatus_t cublasGetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return cublasSetVector(n, size, x, incx, y, incy);
}
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* A, int lda, void* B, int ldb) {
  return copy(rows, columns, size, A, lda, B, ldb, nullptr, true);
}
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* A, int lda, void* B, int ldb) {
  return cublasSetMatrix(rows, columns, size, A, lda, B, ldb);
}
cublasStatus_t cublasSetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream) {
  return copy(1, n, size, x, incx, y, incy, stream, false);
}
cublasStatus_t cublasGetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream) {
  return cublasSetVectorAsync(n, size, x, incx, y, incy, stream);
}
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void* A, int lda, void* B, int ldb,
                                    cudaStream_t stream) {
  return copy(rows, columns, size, A, lda, B, ldb, stream, false);
}
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void* A, int lda, void* B, int ldb,
                                    cudaStream_t stream) {
  return cublasSetMatrixAsync(rows, columns, size, A, lda, B, ldb, stream);
}

cublasHandle_t cublasCuferryHandle() {
  const std::lock_guard lock(legacy_mutex);
  if (!legacy_handle) cublasCreate_v2(&legacy_handle);
  return legacy_handle;
}

cublasStatus_t cublasCuferryNote(cublasStatus_t status) { return legacy_error = status; }

int cublasCuferryOption(char letter, const char* letters) {
  const char* found = std::strchr(letters, std::toupper(static_cast<unsigned char>(letter)));
  return static_cast<int>(found ? found - letters : std::strlen(letters));
}

cublasStatus_t cublasInit() { return cublasCuferryHandle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED; }

cublasStatus_t cublasShutdown() {
  const std::lock_guard lock(legacy_mutex);
  return legacy_handle ? cublasDestroy_v2(std::exchange(legacy_handle, nullptr)) : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetError() { return legacy_error.exchange(CUBLAS_STATUS_SUCCESS); }
cublasStatus_t cublasSetKernelStream(cudaStream_t stream) { return cublasSetStream_v2(cublasCuferryHandle(), stream); }
cublasStatus_t cublasGetVersion(int* version) { return cublasGetVersion_v2(cublasCuferryHandle(), version); }

void cublasXerbla(const char* routine, int parameter) {
  std::fprintf(stderr, " ** On entry to %s parameter number %d had an illegal value\n", routine, parameter);
}
