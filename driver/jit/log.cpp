#include "driver/jit/log.hpp"

#include <algorithm>
#include <array>

#include "driver/support/text.hpp"

namespace cuferry::driver {
namespace {

/// A diagnostic with a name between `before` and `after`, and NVRTC's words for it.
struct Rewording {
  std::string_view before, after, pattern;
};

constexpr Rewording rewordings[] = {
    {"fatal error: '", "' file not found", "catastrophic error: cannot open source file \"{}\""},
    {"error: '", "' file not found", "catastrophic error: cannot open source file \"{}\""},
    {"error: use of undeclared identifier '", "'", "error: identifier \"{}\" is undefined"},
    {"error: unknown type name '", "'", "error: identifier \"{}\" is undefined"},
};

std::string reworded(const std::string& line) {
  for (const auto& [before, after, pattern] : rewordings) {
    const std::size_t start = line.find(before);
    const std::size_t end = start == std::string::npos ? start : line.find(after, start + before.size());
    if (end == std::string::npos) continue;
    const std::string name = line.substr(start + before.size(), end - start - before.size());
    return line.substr(0, start) + expand(pattern, {{"", name}}) + line.substr(end + after.size());
  }
  return with_all_replaced(line, ": fatal error: ", ": catastrophic error: ");
}

/// hipRTC writes FILE:LINE, whatever it is asked for.
std::string with_line_in_parentheses(std::string line) {
  const std::size_t end = line.find(": "), colon = line.find_last_not_of("0123456789", end - 1);
  if (end == std::string::npos || colon == std::string::npos || colon + 1 == end || line[colon] != ':') return line;
  return line.insert(end, ")").replace(colon, 1, "(");
}

}  // namespace

std::string in_nvrtc_form(const std::string& diagnostics, const std::string& program_name) {
  std::string log;
  int errors = 0;
  for (const std::string& line : split(diagnostics, '\n')) {
    if (line.starts_with("In file included from ")) continue;
    const bool is_message = std::ranges::any_of(std::array{"error: ", "warning: ", "note: "},
                                                [&](const char* kind) { return line.find(kind) != std::string::npos; });
    if (line[0] == ' ' || !is_message) {
      // Quoted source, after its line number.
      const std::size_t bar = line.find_first_not_of(" 0123456789");
      log += (bar != std::string::npos && line[bar] == '|' ? " " + line.substr(bar + 1) : line) + "\n";
      continue;
    }
    errors += line.find("error: ") != std::string::npos;
    if (!log.empty() && line.find(": note: ") == std::string::npos) log += '\n';
    log += reworded(with_line_in_parentheses(line)) + "\n";
  }
  if (errors == 0) return log;
  return log + "\n" + std::to_string(errors) + (errors == 1 ? " error" : " errors") +
         " detected in the compilation of \"" + program_name + "\".\n";
}

std::string with_all_replaced(std::string text, const std::string& old, const std::string& replacement) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += replacement.size())
    text.replace(at, old.size(), replacement);
  return text;
}

}  // namespace cuferry::driver
