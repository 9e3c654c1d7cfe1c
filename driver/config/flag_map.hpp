// What each nvcc option becomes for one compiler. docs/reference/configuration.md describes the file.
#pragma once

#include "driver/config/catalog.hpp"
#include "driver/parse/options.hpp"

namespace cuferry::driver {

/// Flags by the tool that gets them: one of `tool_names`.
using ToolFlags = std::map<std::string, Words, std::less<>>;

/// "cuda" is every command that reads CUDA source: both passes, or a vendor's one compiler.
inline const Words tool_names = {"c",        "c++",     "cuda",        "host-pass", "device-pass",
                                 "assemble", "package", "device-link", "link",      "archive"};

/// The placeholders that any flag or path in a flag map or toolchain file may use.
inline const Words common_placeholders = {"gcc",
                                          "sdk",
                                          "toolkit",
                                          "private",
                                          "llvm",
                                          "processor",
                                          "warp-size",
                                          "mask-bits",
                                          "launch-bound",
                                          "max-threads-per-block",
                                          "shared-memory-per-block"};

struct Mapping {
  enum class Kind { translated, driver, harmless, refused };

  Kind kind = Kind::translated;
  ToolFlags flags;
  /// More flags, for when another option (or "option=value") is given too.
  std::map<std::string, ToolFlags> with;
  /// For a host flag: the compiler is asked, and a flag that it does not know is dropped.
  bool only_if_known = false;
  /// The flags for when the option is not given.
  ToolFlags absent;
  std::string reason;
  /// Printed whenever the option is used.
  std::string warning;
  /// Where the spelling is shown, or "unverified".
  std::string source;
};

/// For the words of -Xcompiler, which were written for g++, on their way to a compiler of CUDA source.
struct HostFlagRule {
  /// Shell patterns. In one such as "-D *", the second half matches the next word.
  Words patterns;
  Mapping mapping;
};

class FlagMap {
 public:
  /// Fails unless every option has an entry.
  static FlagMap load(const Catalog& catalog, const std::string& name);

  /// The entry "option=value" if there is one, else "option".
  const Mapping& mapping(const Option& option, const std::string& value) const;
  /// In the order to try them. Empty if the compiler reads -Xcompiler itself.
  const std::vector<HostFlagRule>& host_flag_rules() const { return host_flag_rules_; }
  const ToolFlags& always() const { return always_; }

 private:
  void lay_on(const JsonNode& file);

  std::map<std::string, Mapping, std::less<>> entries_;
  std::vector<HostFlagRule> host_flag_rules_;
  ToolFlags always_;
};

/// Reads {"c c++": ["-g"], ...}: each key lists the tools that get its flags.
ToolFlags read_tool_flags(const JsonNode& node, const Words& placeholders);

}  // namespace cuferry::driver
