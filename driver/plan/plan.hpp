// The commands that carry out one call of nvcc, and what each must wait for.
#pragma once

#include "driver/support/text.hpp"

namespace cuferry::driver {

using StepId = std::size_t;
using StepIds = std::vector<StepId>;

struct Step {
  /// What it is, for messages: "device pass".
  std::string name;
  Words command;
  /// Earlier steps only.
  StepIds after;
  /// The user's files that it writes. They are removed if the run fails.
  Words outputs;
  /// A pass over CUDA source. Its diagnostics are held back, since the other passes repeat most of them.
  bool is_pass = false;
  /// nvcc's exit status when this step fails; 0 passes on the step's own.
  int failure_status = 1;
  /// By a piece of its diagnostics, what to add to them when it fails.
  Variables hints;
  /// If not empty, this runs instead of `command`, and gives the same result sooner.
  Words shortcut;
  /// Its failure and its diagnostics are of no interest.
  bool may_fail = false;
  /// If the step fails, this runs. If that succeeds, the step runs once more, with the lines that it printed as flags.
  Words recovery;
};

struct Plan {
  std::vector<Step> steps;
  Words warnings;
  /// For -run: the program that takes over at the end.
  Words program;

  StepId add(Step step) {
    steps.push_back(std::move(step));
    return steps.size() - 1;
  }
};

}  // namespace cuferry::driver
