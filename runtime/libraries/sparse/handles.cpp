// cuSPARSE's handles, version and texts.
#include <array>
#include <iterator>

#include "runtime/libraries/sparse/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

namespace {

struct Texts {
  const char* name;
  const char* meaning;
};

Texts texts_of(cusparseStatus_t status) {
  constexpr Texts texts[] = {
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
  };
  return status < std::size(texts) ? texts[status] : Texts{"unrecognized error code", "unrecognized error code"};
}

}  // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return call([&] {
    check(handle != nullptr);
    *handle = new cusparseContext{backend::make_session()};
  });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return call(handle, [&] { delete handle; });
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return call(handle, [&] { handle->stream = stream; });
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream) {
  return call(handle, [&] { give(stream, handle->stream); });
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return call(handle, [&] {
    check(mode <= CUSPARSE_POINTER_MODE_DEVICE);
    handle->pointer_mode = mode;
  });
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  return call(handle, [&] { give(mode, handle->pointer_mode); });
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version) {
  return call(handle, [&] { give(version, CUSPARSE_VERSION); });
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value) {
  return call([&] {
    check(type <= PATCH_LEVEL);
    give(value, std::array{CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH}[type]);
  });
}

const char* cusparseGetErrorName(cusparseStatus_t status) { return texts_of(status).name; }

const char* cusparseGetErrorString(cusparseStatus_t status) { return texts_of(status).meaning; }
