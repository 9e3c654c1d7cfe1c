// libFuzzer's entry, for the one file of each program. It runs in a folder of its own, where it may write.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace cuferry::fuzz {

/// Any exception that escapes is a finding.
void try_input(std::string_view input);

inline void check(bool condition) {
  if (!condition) std::abort();
}

inline std::string saved(const std::filesystem::path& path, std::string_view content) {
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

}  // namespace cuferry::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cuferry::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
