// Under -Xcompiler --coverage, the host pass counts with clang's code, for the host compiler's libgcov and gcov.
#pragma once

#include "driver/plan/draft.hpp"

namespace cuferry::driver {

class Coverage {
 public:
  Coverage(Draft& draft, const Unit& unit);

  /// For the host pass of the unit. They are empty unless coverage is asked for.
  const Words& flags() const { return flags_; }
  /// Adds the step that writes the notes for gcov, if there is to be one.
  void add_notes(StepId host_pass) const;

 private:
  Draft& draft_;
  Words flags_;
  std::string clangs_notes_;
  std::string notes_;
};

}  // namespace cuferry::driver
