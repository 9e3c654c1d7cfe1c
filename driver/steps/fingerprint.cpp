#include "driver/steps/fingerprint.hpp"

#include <set>

#include "driver/steps/make_rule.hpp"
#include "driver/support/system.hpp"

namespace cuferry::driver {
namespace {

std::string marker(const std::string& name) {
  std::string escaped;
  for (const char c : name) escaped.append(c == '"' || c == '\\' ? "\\" : "") += c;
  return "# 1 \"" + escaped + "\"\n";
}

}  // namespace

std::string add_fingerprint(const std::string& text, const std::string& settings, const Words& tools,
                            const Words& rules, const std::string& notice) {
  Words facts{settings};
  for (const std::string& tool : tools) {
    if (!fs::is_directory(tool)) facts.push_back(file_stamp(tool));
    for (const fs::path& file : folder_entries(tool)) {
      if (fs::is_regular_file(file)) facts.push_back(file_stamp(file));
    }
  }
  std::set<std::string> seen;
  for (const std::string& rule : rules) {
    for (const std::string& file : files_in_rule(rule)) {
      if (seen.insert(file).second && fs::is_regular_file(file)) facts.push_back(checksum(read_file(file)));
    }
    facts.emplace_back(rule.empty() ? "failed" : "");
  }
  const std::string name = "<cuferry " + digest(facts) + ">";
  if (!text.starts_with("# ")) return "/* " + name + " */\n" + text;
  // Compilers take the source's name from the first line.
  return text.substr(0, text.find('\n') + 1) + marker(name) + marker(notice) + text;
}

}  // namespace cuferry::driver
