// One request of a program that compiles or links while it runs. abi/jit_messages.hpp lists the fields.
#pragma once

#include <functional>

#include "abi/jit_messages.hpp"
#include "driver/cache/observations.hpp"
#include "driver/parse/nvrtc_options.hpp"
#include "driver/plan/run_time.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {

struct JitJob {
  const jit::Message& request;
  /// A checksum of the request, and of the compiler.
  std::string key;
  /// Its intermediate folder is for this job alone.
  Context context;
  /// Carries out a plan, adds what its steps print to `log`, and returns nvcc's exit status.
  std::function<int(const Plan& plan, std::string& log)> run;
};

struct JitResult {
  jit::Message reply;
  /// What it depends on besides the request.
  Observations observations{""};
};

/// An option that the target cannot take.
struct OptionError : Error {
  using Error::Error;
};

inline Draft draft_for(const JitJob& job, const Invocation& invocation) try {
  return {invocation, job.context};
} catch (const Error& error) {
  throw OptionError(error.what());
}

/// Returns the path of each.
inline Words write_inputs(const Words& inputs, const fs::path& folder) {
  Words paths;
  for (const std::string& input : inputs) {
    paths.push_back(folder / (std::to_string(paths.size()) + ".input"));
    write_file(paths.back(), input);
  }
  return paths;
}

JitResult compile_nvvm_program(const JitJob& job);
JitResult compile_program(const JitJob& job, NvrtcOptions options);
JitResult compile_for_vendor(const JitJob& job, NvrtcOptions options);
JitResult link_modules(const JitJob& job);

}  // namespace cuferry::driver
