// Which architectures a call builds for: the request, fitted to the target.
#pragma once

#include "driver/parse/architecture_request.hpp"
#include "driver/plan/context.hpp"

namespace cuferry::driver {

struct Selection {
  /// Never empty. On a target with architectures of its own, they only set macros.
  std::vector<Image> images;
  /// The target's own architectures. Empty if it takes NVIDIA's.
  Words names;
  Words warnings;

  /// The distinct virtual architectures, in the order asked for.
  std::vector<Capability> sources() const;
  /// The one virtual architecture that a device of this capability would run.
  Capability source_for(int capability) const;
  /// __CUDA_ARCH_LIST__
  std::string list_macro() const;
};

Selection select_architectures(const Invocation& invocation, const Context& context);

/// What the toolkit can compile for, oldest first.
std::vector<Capability> supported_capabilities(const Toolkit& toolkit);

}  // namespace cuferry::driver
