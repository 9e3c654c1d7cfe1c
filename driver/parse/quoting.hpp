// nvcc's rules for splitting a value into words. nvcc hands its commands to a shell, so some values are decoded
// twice, and build tools rely on it. Nothing here expands a variable or a wildcard.
#pragma once

#include "driver/parse/options.hpp"
#include "driver/support/text.hpp"

namespace cuferry::driver {

/// The items that one occurrence of an option stands for.
Words split_value(std::string_view value, Value kind);

Words split_shell_command(std::string_view command);
Words split_options_file(std::string_view content);

/// For NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS: double quotes group, and stay.
Words split_environment_flags(std::string_view flags);

/// `word` without the double quotes that enclose it, if any do.
std::string unquote(std::string_view word);

}  // namespace cuferry::driver
