// The options that the driver API takes for its compiler, and the logs and figures that it returns through them.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <cuda.h>

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// It keeps pointers into the caller's array of values, as CUDA does for a link.
class JitOptions {
 public:
  JitOptions(unsigned count, const CUjit_option* options, void** values);

  // One whose messages go to the logs.
  ImageSource source(const char* data, std::optional<std::size_t> size, std::string origin);
  // To the log of errors, or else printed.
  void report(std::string_view error);
  void note(std::string_view text) { notes_ += text; }

  // The same options for nvcc. The rest tune NVIDIA's compiler, and change no result.
  const std::vector<std::string>& flags() const { return flags_; }

  // Fills in the caller's values after `work`, however that ends.
  template <class Work>
  void with_logs(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    try {
      work();
    } catch (const Error&) {
      answer(start);
      throw;
    }
    answer(start);
  }

 private:
  struct Log {
    char* buffer = nullptr;
    std::size_t capacity = 0;
    void** size = nullptr;

    void write(const std::string& text) const;
  };

  void answer(std::chrono::steady_clock::time_point start);

  Log error_log_, info_log_;
  void** wall_time_ = nullptr;
  float milliseconds_ = 0;
  std::string errors_, notes_;
  std::vector<std::string> flags_;
};

}  // namespace cuferry::runtime
