// What the passes of a back end work with, beside the IR.
#pragma once

#include "lowering/machine.hpp"
#include "lowering/options.hpp"
#include "passes/runner.hpp"

namespace cuferry::lowering {

struct Context {
  const Options& options;
  Machine& machine;
  passes::Runner& runner;
};

}  // namespace cuferry::lowering
