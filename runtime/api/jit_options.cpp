// A value is a pointer, or a number in a pointer's place.
#include "runtime/api/jit_options.hpp"

#include <cstdint>
#include <cstring>

namespace cuferry::runtime {

JitOptions::JitOptions(unsigned count, const CUjit_option* options, void** values) {
  require(count == 0 || (options && values));
  for (unsigned i = 0; i < count; ++i) {
    const CUjit_option option = options[i];
    const auto number = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(values[i]));
    const std::string truth = number ? "true" : "false";
    Log& log = option < CU_JIT_ERROR_LOG_BUFFER ? info_log_ : error_log_;
    if (option == CU_JIT_INFO_LOG_BUFFER || option == CU_JIT_ERROR_LOG_BUFFER)
      log.buffer = static_cast<char*>(values[i]);
    if (option == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES || option == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
      log.capacity = number;
      log.size = &values[i];
    }
    if (option == CU_JIT_WALL_TIME) wall_time_ = &values[i];
    if (option == CU_JIT_GENERATE_DEBUG_INFO || option == CU_JIT_GENERATE_LINE_INFO) {
      if (number) flags_.emplace_back("--generate-line-info");
    }
    if (option == CU_JIT_FTZ) flags_.push_back("--ftz=" + truth);
    if (option == CU_JIT_PREC_DIV) flags_.push_back("--prec-div=" + truth);
    if (option == CU_JIT_PREC_SQRT) flags_.push_back("--prec-sqrt=" + truth);
    if (option == CU_JIT_FMA) flags_.push_back("--fmad=" + truth);
    if (option == CU_JIT_GLOBAL_SYMBOL_COUNT && number)
      fail(cudaErrorNotSupported, "CU_JIT_GLOBAL_SYMBOL_NAMES is not supported; pass the addresses to the kernel");
  }
}

ImageSource JitOptions::source(const char* data, std::optional<std::size_t> size, std::string origin) {
  return {data, size, std::move(origin), error_log_.buffer && error_log_.capacity ? &errors_ : nullptr, &notes_};
}

void JitOptions::report(std::string_view error) {
  errors_ += error;
  if (!error_log_.buffer || !error_log_.capacity)
    complain(std::string(error.substr(0, error.find_last_not_of('\n') + 1)));
}

void JitOptions::Log::write(const std::string& text) const {
  if (!buffer || !capacity) return;
  const std::size_t length = text.copy(buffer, capacity - 1);
  buffer[length] = '\0';
  *size = reinterpret_cast<void*>(length ? length + 1 : 0);
}

void JitOptions::answer(std::chrono::steady_clock::time_point start) {
  error_log_.write(errors_);
  info_log_.write(notes_);
  milliseconds_ += std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
  if (wall_time_) std::memcpy(static_cast<void*>(wall_time_), &milliseconds_, sizeof milliseconds_);
}

}  // namespace cuferry::runtime
