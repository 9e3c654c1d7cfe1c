// The command of one of clang's passes, in the parts that the prelude cache and distribution tell apart.
#pragma once

#include "driver/support/text.hpp"

namespace cuferry::driver {

/// The variables that change what clang or g++ makes of a command.
inline const Words compiler_variables{"CPATH",           "CPLUS_INCLUDE_PATH",   "COMPILER_PATH",
                                      "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "SOURCE_DATE_EPOCH"};

struct PassCommand {
  std::string compiler;
  /// All that is the same for a project's files.
  Words flags;
  /// The source, its identity, and what to make of it.
  Words action;
  std::string output;
  /// -MD or -MMD, and where that rule goes; both are empty if none is wanted.
  std::string rule_flag;
  std::string rule_file;

  Words words() const {
    const Words rule = rule_file.empty() ? Words{} : Words{rule_flag, "-MF", rule_file};
    return Words{compiler} + flags + rule + action + Words{"-o", output};
  }

  /// As operands of `cuferry step`.
  Words operands() const {
    return Words{compiler, output, rule_flag, rule_file, std::to_string(flags.size())} + flags + action;
  }
  static PassCommand from_operands(const Words& words) {
    const auto flags = words.begin() + 5;
    const auto action = flags + std::min(std::stol(words.at(4)), words.end() - flags);
    return {words[0], {flags, action}, {action, words.end()}, words[1], words[2], words[3]};
  }
};

}  // namespace cuferry::driver
