// What the platforms' module files have in common: their text form, and the reasons for refusing one.
#pragma once

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// The limit of a module whose size is not given.
inline constexpr std::size_t largest_module = std::size_t{1} << 32;

// Thrown while a module is read. The reason continues a sentence that starts with the module's origin.
struct Refusal {
  cudaError_t code;
  std::string reason;
};

void expect_intact(bool condition);
[[noreturn]] void refuse_foreign(cudaError_t code, const std::string& kind);
[[noreturn]] void refuse_version(std::string_view found, std::string_view wanted);

// `nvcc -ptx` writes a module in base64 below the line "// cuferry module 1". Anything else is refused.
std::string decode_module_text(const ImageSource& source);

}  // namespace cuferry::runtime
