// The checks of `cuferry doctor`, and the programs that it builds and runs under --full.
#pragma once

#include "driver/run/process.hpp"

namespace cuferry::driver {

struct Check {
  std::string name;
  /// "ok", "failed", "skipped", or "warning" for what only some projects need.
  std::string status;
  std::string detail;
  std::string remedy;
};

/// Each is NAME.cu. Its first line gives nvcc's flags and other sources, and its second says what it checks.
class SelfTests {
 public:
  SelfTests(fs::path folder, fs::path nvcc) : folder_(std::move(folder)), nvcc_(std::move(nvcc)) {}

  /// Those in `folder`, with the ones last that are most likely to hang a GPU.
  static Words names(const fs::path& folder);

  /// Throws if a signal tells this process to end.
  Check run(const std::string& name, bool has_device) const;

 private:
  struct Outcome {
    int status;
    std::string text;
  };

  Outcome run_for(int seconds, const Words& command) const;

  fs::path folder_, nvcc_;
  HeldSignals signals_;
  TemporaryFolder scratch_;
};

}  // namespace cuferry::driver
