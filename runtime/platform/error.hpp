// How the runtime fails: an exception that the entry point turns into CUDA's error code.
#pragma once

#include <cstdio>
#include <string>

#include <driver_types.h>

namespace cuferry::runtime {

struct Error {
  cudaError_t code;
  bool remembered = true;  // whether cudaGetLastError reports it
};

[[noreturn]] inline void fail(cudaError_t code) { throw Error{code}; }

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) fail(code);
}

// For what a code cannot tell the user, and what programs that ignore errors must not hide.
inline void complain(const std::string& message) { std::fprintf(stderr, "cuferry: %s\n", message.c_str()); }

[[noreturn]] inline void fail(cudaError_t code, const std::string& message) {
  complain(message);
  fail(code);
}

inline std::size_t checked_product(std::size_t a, std::size_t b, cudaError_t code = cudaErrorInvalidValue) {
  require(!__builtin_mul_overflow(a, b, &a), code);
  return a;
}

// What a caller's pointer points at. It must not be null.
template <class T>
T& given(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

}  // namespace cuferry::runtime
