// Carries out a plan: independent steps side by side, and nothing left behind on failure.
#pragma once

#include <functional>

#include "driver/plan/plan.hpp"
#include "driver/run/process.hpp"

namespace cuferry::driver {

struct RunOptions {
  std::size_t jobs = 1;
  /// Print each command as nvcc -v does.
  bool verbose = false;
  /// For --time: a CSV file to append to, or "-".
  std::string times_file;
  /// If set, it may add to the errors of a step that failed.
  std::function<std::string(const std::string&)> explain;
};

/// Returns nvcc's exit status.
int run_plan(const Plan& plan, const RunOptions& options, const HeldSignals& signals);

void print_command(const Words& command);

}  // namespace cuferry::driver
