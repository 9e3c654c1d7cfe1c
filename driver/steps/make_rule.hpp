// Merges compilers' Make rules into nvcc's layout. FindCUDA reads no other: with clang's, it loses the headers.
#pragma once

#include "driver/support/text.hpp"

namespace cuferry::driver {

/// `rules` are the texts that the compilers wrote. Names stay escaped as they were.
std::string merge_rules(const std::string& target, const Words& rules, bool with_empty_rules);

/// The prerequisites, as paths.
Words files_in_rule(const std::string& rule);

/// What `rule` would have been, had the pass read its prelude instead of loading it.
std::string rule_after_prelude(const std::string& prelude_rule, const std::string& rule);

}  // namespace cuferry::driver
