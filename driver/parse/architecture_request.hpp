// What -arch, -code and -gencode ask for, before any target has its say.
#pragma once

#include <optional>

#include "driver/parse/invocation.hpp"

namespace cuferry::driver {

/// One of NVIDIA's architectures: 90a is {90, 'a'}.
struct Capability {
  int number = 0;
  /// 'a' for one chip's own features, 'f' for its family's.
  char variant = 0;

  /// Reads "90a". Nothing if NVIDIA never had such an architecture.
  static std::optional<Capability> parse(std::string_view text);
  std::string text() const { return std::to_string(number) + (variant ? std::string(1, variant) : ""); }
  auto operator<=>(const Capability&) const = default;
};

/// Every architecture since Fermi, oldest first.
const std::vector<Capability>& all_capabilities();

/// A piece of device code in the output.
struct Image {
  /// The virtual architecture, which the source is compiled for.
  Capability source;
  Capability code;
  bool is_ptx = false;

  std::string name() const { return (is_ptx ? "compute_" : "sm_") + code.text(); }
  bool operator==(const Image&) const = default;
};

struct ArchitectureRequest {
  std::vector<Image> images;
  /// "native", "all" or "all-major".
  std::string keyword;
  /// Names that are not NVIDIA's. CMake wraps them as sm_NAME and compute_NAME; these are bare.
  Words other_names;
};

ArchitectureRequest requested_architectures(const Invocation& invocation);

/// What -arch=sm_N stands for: machine code, and PTX for later GPUs.
std::vector<Image> machine_code_with_ptx(Capability capability);

}  // namespace cuferry::driver
