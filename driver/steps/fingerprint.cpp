#include "driver/steps/fingerprint.hpp"

#include <set>

#include "driver/steps/make_rule.hpp"
#include "driver/support/checksum.hpp"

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
    facts.push_back(tool_identity(find_program(tool).value_or(tool)));
    for (const fs::path& file : folder_entries(tool)) append(facts, {file.filename(), tool_identity(file)});
  }
  std::set<std::string> seen;
  for (const std::string& rule : rules) {
    for (const std::string& file : files_in_rule(rule)) {
      // The name reaches the object through __FILE__ and debug information.
      facts.push_back(file);
      if (seen.insert(file).second) facts.push_back(file_checksum(file));
    }
    facts.emplace_back(rule.empty() ? "failed" : "");
  }
  const std::string name = "<cuferry " + checksum(facts) + ">";
  if (!text.starts_with("# ")) return "/* " + name + " */\n" + text;
  // Compilers take the source's name from the first line.
  return text.substr(0, text.find('\n') + 1) + marker(name) + marker(notice) + text;
}

}  // namespace cuferry::driver
