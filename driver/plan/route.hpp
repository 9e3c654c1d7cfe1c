// The steps that differ between targets: all that reads CUDA source or device code.
#pragma once

#include <memory>

#include "driver/plan/draft.hpp"

namespace cuferry::driver {

/// Each function adds steps to the draft, and returns the last.
class Route {
 public:
  virtual ~Route() = default;

  /// Makes the unit's output for `phase`, which is no later than Phase::compile.
  virtual StepId translate(Unit& unit, Phase phase) = 0;
  /// Has every pass, of either side, write the Make rule of all that it reads.
  virtual void scan(Unit& unit) = 0;
  /// `form` is Phase::compile for an object, or Phase::cubin or Phase::fatbin for the device code alone.
  virtual StepId device_link(const Products& inputs, const std::string& output, Phase form) = 0;
};

std::unique_ptr<Route> make_ptxas_route(Draft& draft);
std::unique_ptr<Route> make_lowering_route(Draft& draft);
std::unique_ptr<Route> make_command_route(Draft& draft);

}  // namespace cuferry::driver
