// Upstream clang as the front end. The host pass does not wait for the device code: it embeds a placeholder,
// which a last step replaces.
#pragma once

#include "driver/plan/route.hpp"

namespace cuferry::driver {

class ClangRoute : public Route {
 public:
  StepId translate(Unit& unit, Phase phase) final;
  void scan(Unit& unit) final;

 protected:
  explicit ClangRoute(Draft& draft) : draft_(draft) {}

  /// The virtual architectures that get a device pass.
  virtual std::vector<Capability> pass_architectures() const = 0;
  /// Flags that both passes need on this route.
  virtual Words route_flags() const { return {}; }
  /// Writes the unit's device code to `output` in the form of -ptx, -cubin or -fatbin.
  virtual StepId device_code(Unit& unit, Phase form, const std::string& output) = 0;

  /// `action` says what to write; if it ends in "-o FILE", and is not -E, the pass may take a shortcut.
  StepId device_pass(Unit& unit, Capability source, const Words& action);

  Draft& draft_;

 private:
  StepId host_pass(Unit& unit, const Words& action);
  StepId pass(Unit& unit, const std::string& side, Capability source, const Words& side_flags, const Words& rule,
              const Words& action);
  StepId object(Unit& unit);
  std::string unit_id(const Unit& unit) const;
};

}  // namespace cuferry::driver
