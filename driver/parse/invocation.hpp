// One call of nvcc, parsed. It knows nvcc and no vendor.
#pragma once

#include "driver/parse/options.hpp"
#include "driver/support/text.hpp"

namespace cuferry::driver {

struct Argument {
  const Option* option;
  /// The value as it was written, for a compiler that reads nvcc's syntax itself.
  std::string written;
  Words values;
  /// The argument that stands for this one, if the user did not write it.
  std::string implied_by;

  /// One word that nvcc would read as this argument.
  std::string spelling() const {
    return "--" + std::string(option->name) + (option->value == Value::none ? "" : "=" + written);
  }
};

/// Where the run stops. When several are asked for, the earliest wins.
enum class Phase { dependencies, preprocess, ptx, cubin, fatbin, compile, device_link, library, link };

struct Invocation {
  /// In order. An option whose last value wins is here once.
  std::vector<Argument> arguments;
  Words inputs;
  Words warnings;

  const Argument* find(OptionName name) const;
  bool has(OptionName name) const { return find(name) != nullptr; }
  std::string value(OptionName name, const std::string& otherwise = "") const;
  Words values(OptionName name) const;

  Phase phase() const;
  bool relocatable() const { return value("relocatable-device-code") == "true"; }
  /// -MD or -MMD.
  bool writes_dependencies() const;
};

}  // namespace cuferry::driver
