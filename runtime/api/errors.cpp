// The functions that name errors, and each thread's last error.
#include "runtime/api/errors.hpp"

#include "runtime/api/call.hpp"
#include "runtime/api/error_texts.hpp"

namespace cuferry::runtime {
namespace {

void report(cudaError_t code) {
  if (code != cudaSuccess) throw Error{code, false};
}

}  // namespace

CUresult driver_code(cudaError_t code) {
  return names_of(code).driver ? static_cast<CUresult>(code) : CUDA_ERROR_INVALID_VALUE;
}

const char* api::cudaGetErrorName(cudaError_t code) {
  const char* name = names_of(code).runtime;
  return name ? name : unknown_code;
}

const char* api::cudaGetErrorString(cudaError_t code) { return names_of(code).runtime ? text_of(code) : unknown_code; }

void api::cuGetErrorName(CUresult code, const char** name) {
  given(name) = names_of(code).driver;
  require(*name != nullptr);
}

void api::cuGetErrorString(CUresult code, const char** text) {
  api::cuGetErrorName(code, text);
  *text = text_of(code);
}

void api::cudaGetLastError() { report(std::exchange(this_thread().last_error, cudaSuccess)); }

void api::cudaPeekAtLastError() { report(this_thread().last_error); }

}  // namespace cuferry::runtime
