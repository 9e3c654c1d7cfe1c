// The invocation's arguments, put through the flag map.
#pragma once

#include "driver/parse/invocation.hpp"
#include "driver/plan/context.hpp"

namespace cuferry::driver {

/// What became of one value of one argument.
struct Outcome {
  std::string argument;
  std::string implied_by;
  const Mapping* mapping;
  ToolFlags flags;
};

struct Translation {
  std::vector<Outcome> outcomes;
  Words warnings;
  ToolFlags flags;
  /// The host flags to ask the compiler about.
  Words doubtful_host_flags;

  /// The flags that the maps always give `tool`, then those of the arguments.
  Words operator[](std::string_view tool) const;
  /// Throws for the first argument that the map refuses.
  void check_refusals(const std::string& target) const;
};

Translation translate(const Invocation& invocation, const Context& context);

/// A build file's /usr/local/cuda means this toolkit. On another vendor's target, NVIDIA's files must not be used.
std::string redirect_cuda_path(const std::string& path, const Context& context);

}  // namespace cuferry::driver
