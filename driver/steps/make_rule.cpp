#include "driver/steps/make_rule.hpp"

#include <set>

namespace cuferry::driver {
namespace {

Words prerequisites(const std::string& rule) {
  Words names(1);
  for (std::size_t i = 0; i < rule.size(); ++i) {
    const bool escapes = rule[i] == '\\' && i + 1 < rule.size();
    if (escapes && rule[i + 1] != '\n') {
      names.back() += rule.substr(i++, 2);
    } else if (escapes || rule[i] == ' ' || rule[i] == '\n') {
      names.emplace_back();
    } else {
      names.back() += rule[i];
    }
  }
  const auto colon = std::ranges::find_if(names, [](const std::string& name) { return name.ends_with(':'); });
  names.erase(names.begin(), colon == names.end() ? colon : colon + 1);
  std::erase(names, "");
  return names;
}

}  // namespace

std::string merge_rules(const std::string& target, const Words& rules, bool with_empty_rules) {
  Words files;
  std::set<std::string> seen;
  for (const std::string& rule : rules) {
    for (const std::string& file : prerequisites(rule)) {
      if (seen.insert(file).second) files.push_back(file);
    }
  }
  std::string text = target + " : " + join(files, " \\\n    ") + "\n";
  for (std::size_t i = 1; with_empty_rules && i < files.size(); ++i) text += "\n" + files[i] + ":\n";
  return text;
}

Words files_in_rule(const std::string& rule) {
  Words files;
  for (const std::string& name : prerequisites(rule)) {
    std::string& file = files.emplace_back();
    for (std::size_t i = 0; i < name.size(); ++i) {
      const std::string pair = name.substr(i, 2);
      file += name[pair == "\\ " || pair == "\\#" || pair == "$$" ? ++i : i];
    }
  }
  return files;
}

std::string rule_after_prelude(const std::string& prelude_rule, const std::string& rule) {
  Words files = prerequisites(prelude_rule);
  Words own = prerequisites(rule);
  // clang lists the loaded files first, in another order, and the source after them.
  std::erase_if(own, [&](const std::string& file) { return contains(files, file); });
  if (files.empty() || own.empty()) return rule;
  files.front() = own.front();
  return "object: " + join(files + own, " ") + "\n";
}

}  // namespace cuferry::driver
