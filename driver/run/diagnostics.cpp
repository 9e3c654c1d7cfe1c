#include "driver/run/diagnostics.hpp"

namespace cuferry::driver {
namespace {

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

bool is_count(const std::string& line) { return has(line, " generated when compiling for "); }
bool is_inclusion(const std::string& line) { return line.starts_with("In file included from "); }

/// Quoted source is indented, so it is never taken for a diagnostic.
bool is_headline(const std::string& line) { return line[0] != ' ' && (has(line, "warning: ") || has(line, "error: ")); }

}  // namespace

std::string DiagnosticFilter::unseen(const std::string& text) {
  std::string kept;
  std::string inclusions;
  std::set<std::string> headlines;
  bool repeated = false;
  for (const std::string& line : split(text, '\n')) {
    if (is_count(line)) continue;
    if (is_inclusion(line)) {
      inclusions += line + '\n';
      continue;
    }
    if (is_headline(line)) {
      repeated = seen_.contains(line);
      headlines.insert(line);
    }
    if (!repeated) kept += inclusions + line + '\n';
    inclusions.clear();
  }
  seen_.merge(headlines);
  return kept;
}

std::string hints_for(const std::string& text, const Variables& hints) {
  Words notes;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t place = line.find("error: ");
    for (const auto& [piece, hint] : hints) {
      if (is_headline(line) && place != std::string::npos && has(line, piece)) {
        add_once(notes, line.substr(0, place) + "note: " + hint + "\n");
      }
    }
  }
  return join(notes, "");
}

bool failed_before_parsing(const std::string& text) {
  // The first two come from the preprocessor; clang's own driver names no pass when it gives up.
  return has(text, "' file not found") || has(text, "#error") || !has(text, " generated when compiling for ");
}

}  // namespace cuferry::driver
