// The functions that name errors, and each thread's last error.
#include "runtime/api/errors.hpp"

#include <set>
#include <string>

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

void api::__cudaRefuse(const char* function) {
  const std::string name = function;
  const bool is_runtimes = name.starts_with("cuda");
  if (immortal<std::set<std::string>>().insert(name).second) {
    // NVIDIA's runtime and libraries ask for a private table before all else.
    complain(name == "cuGetExportTable"
                 ? "this program holds NVIDIA's own CUDA runtime, which works only with NVIDIA's driver (it calls "
                   "cuGetExportTable). Build it from source with cuferry's nvcc, or run it in a shell without env.sh."
                 : name + " is not implemented on this target, and returns " +
                       (is_runtimes ? "cudaErrorNotSupported." : "CUDA_ERROR_NOT_SUPPORTED."));
  }
  throw Error{cudaErrorNotSupported, is_runtimes};
}

void api::cudaGetLastError() { report(std::exchange(this_thread().last_error, cudaSuccess)); }

void api::cudaPeekAtLastError() { report(this_thread().last_error); }

}  // namespace cuferry::runtime
