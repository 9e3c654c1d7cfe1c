// Columns count bytes from 1, as clang's and gcc's tools do.
#include "check/report.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace cuferry::check {
namespace {

/// Paths and source need not be UTF-8; JSON must.
std::string as_utf8(const std::string& text) { return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text); }

}  // namespace

void Report::add(const File& file, Hazards hazards) {
  std::ranges::sort(hazards, {}, [](const Hazard& hazard) {
    return std::pair(hazard.place.begin(), std::string_view(hazard.problem));
  });
  const char* scanned = file.text.data();
  const char* line_start = scanned;
  long line = 1;
  std::vector<std::string_view> kinds_on_line;
  for (Hazard& hazard : hazards) {
    for (; scanned < hazard.place.data(); ++scanned) {
      if (*scanned != '\n') continue;
      ++line;
      line_start = scanned + 1;
      kinds_on_line.clear();
    }
    // One line often shows one fault in several ways, but each missing name is a fault of its own.
    if (std::ranges::count(kinds_on_line, hazard.kind) > 0) continue;
    if (!hazard.kind.starts_with("missing")) kinds_on_line.push_back(hazard.kind);
    const auto cover = target_.covers.find(hazard.kind);
    if (hazard.cover.empty() && !hazard.is_plain_race && cover != target_.covers.end()) hazard.cover = cover->second;
    warnings_.push_back({file.path, line, hazard.place.data() - line_start + 1, std::move(hazard)});
  }
}

std::string Report::message(const Hazard& hazard) const {
  return hazard.problem + (hazard.cover.empty() ? "; not covered on " + target_.name + ": " + hazard.remedy
                                                : "; covered on " + target_.name + ": " + hazard.cover);
}

std::string Report::as_text() const {
  std::string text;
  for (const auto& [file, line, column, hazard] : warnings_) {
    text += llvm::formatv("{0}:{1}:{2}: warning: {3} [{4}]\n", file, line, column, message(hazard), hazard.kind).str();
  }
  return text;
}

std::string Report::as_compiler_warnings() const {
  std::string text;
  for (const auto& [file, line, column, hazard] : warnings_) {
    text += llvm::formatv("{0}({1}): warning: {2}; {3}\n", file, line, hazard.problem, hazard.remedy).str();
  }
  return text;
}

std::string Report::as_json() const {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, 2);
  json.object([&] {
    json.attribute("version", 1);
    json.attribute("target", target_.name);
    json.attribute("names-checked", target_.toolkit_is_known());
    json.attributeArray("warnings", [&] {
      for (const Warning& warning : warnings_) {
        json.value(llvm::json::Object{{"file", as_utf8(warning.file)},
                                      {"line", warning.line},
                                      {"column", warning.column},
                                      {"kind", std::string(warning.hazard.kind)},
                                      {"message", as_utf8(message(warning.hazard))},
                                      {"covered", !warning.hazard.cover.empty()},
                                      {"remedy", as_utf8(warning.hazard.remedy)}});
      }
    });
  });
  return text + "\n";
}

std::string Report::summary(std::size_t files) const {
  const auto open =
      std::ranges::count_if(warnings_, [](const Warning& warning) { return warning.hazard.cover.empty(); });
  std::string text = llvm::formatv("cuferry: files read: {0}; hazards: {1}; left to you on {2}: {3}\n", files,
                                   warnings_.size(), target_.name, open);
  if (!target_.toolkit_is_known())
    text += "cuferry: the target's SDK is not here, so its headers and libraries were not read\n";
  return text;
}

}  // namespace cuferry::check
