// Declares api::NAME for each function of the table. One that reports a status returns nothing here: it
// throws, and it runs with the API's lock held.
#pragma once

#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#include <cuferry/api/compiler_calls.h>

namespace cuferry::runtime {

template <class Function>
struct Implementation {
  using Type = Function;
};
template <class... Parameters>
struct Implementation<cudaError_t(Parameters...)> {
  using Type = void(Parameters...);
};
template <class... Parameters>
struct Implementation<CUresult(Parameters...)> {
  using Type = void(Parameters...);
};

namespace api {
#define CUFERRY_FUNCTION(function) Implementation<decltype(::function)>::Type function;
#include "runtime-declarations.def"
#undef CUFERRY_FUNCTION
}  // namespace api

// This copy's entry point with the given symbol, or null.
void* find_function(const char* symbol);

}  // namespace cuferry::runtime
