// The headers that rename CUDA's API to a vendor's, and those that switch a few names on and off.
#include <algorithm>
#include <regex>
#include <set>
#include <span>

#include "api/generator/outputs.hpp"

namespace cuferry::api {
namespace {

/// One header, or a pair if it has a prefix.
struct Renaming {
  std::string file, prefix;
  std::set<std::string> names, forwarded;
  std::vector<std::pair<std::regex, std::string>> rules;

  std::string vendors_name(const std::string& name) const {
    std::smatch match;
    for (const auto& [pattern, replacement] : rules) {
      if (std::regex_match(name, match, pattern)) return match.format(replacement);
    }
    return "";
  }
};

std::set<std::string> names_in(const Header& header) {
  std::set<std::string> names;
  for (const Item& item : header.items) {
    if (item.kind == Item::function && !item.described.is_hidden) names.insert(item.described.name);
    if (item.kind != Item::text || (item.content.starts_with('#') && !item.content.starts_with("#define"))) continue;
    for (const std::string& name : identifiers(item.content)) {
      if (name.starts_with("cu") || name.starts_with("CU")) names.insert(name);
    }
  }
  return names;
}

void read_rule(const Words& words, std::vector<Renaming>& renamings, const Table& table) {
  const std::string& keyword = words.at(0);
  if (keyword == "renamed" || keyword == "switched") {
    renamings.push_back({words.at(1), keyword == "switched" ? words.at(2) : ""});
    return;
  }
  if (renamings.empty()) throw std::runtime_error("a `renamed` or `switched` row must come first");
  Renaming& renaming = renamings.back();
  if (keyword == "rule") {
    renaming.rules.emplace_back(words.at(1), words.size() > 2 ? words[2] : "");
    return;
  }
  for (const std::string& pattern : std::span(words).subspan(1)) {
    for (const std::string& word : alternatives(pattern)) {
      if (keyword == "from") {
        renaming.names.merge(names_in(table.header(word)));
      } else if (keyword == "except") {
        for (const std::string& name : names_in(table.header(word))) renaming.names.erase(name);
      } else if (keyword == "names" || keyword == "forwarded") {
        renaming.names.insert(word);
        if (keyword == "forwarded") renaming.forwarded.insert(word);
      } else {
        throw std::runtime_error("no row starts with '" + keyword + "'");
      }
    }
  }
}

/// A function with CUDA's signature, which calls the vendor's.
std::string forwarder(const std::string& name, const std::string& vendors_name, const Table& table) {
  const auto functions = table.header("cuda_runtime_api.h").functions();
  const auto function = std::ranges::find(functions, name, &Function::name);
  if (function == functions.end()) throw std::runtime_error("the runtime API has no " + name + " to forward");
  // The vendor's types may be typedefs.
  const std::string parameters =
      replace_identifier(replace_identifier((*function)->parameter_list(true), "enum", ""), "struct", "");
  return concatenate({"static inline cudaError_t ", name, "(", parameters, ") { return __CUFERRY_FORWARD(",
                      vendors_name, "(", (*function)->argument_list(), ")); }\n"});
}

/// A macro is only an error where it is used, so an SDK that lacks a name still builds what does without it.
std::string renamed(const Renaming& renaming, const Table& table) {
  std::string macros, functions;
  for (const std::string& name : renaming.names) {
    const std::string vendors_name = renaming.vendors_name(name);
    if (vendors_name.empty()) continue;
    if (renaming.forwarded.contains(name))
      functions += forwarder(name, vendors_name, table);
    else
      macros += concatenate({"#define ", name, " ", vendors_name, "\n"});
  }
  return concatenate({banner, "#pragma once\n", macros, functions});
}

}  // namespace

Files make_vendor_names(const Table& table, const fs::path& rules) {
  std::vector<Renaming> renamings;
  read_rows(rules, [&](const std::string& row) { read_rule(split(row), renamings, table); });
  Files files;
  for (const Renaming& renaming : renamings) {
    if (renaming.prefix.empty()) {
      files[renaming.file + ".h"] = renamed(renaming, table);
      continue;
    }
    std::string& on = files[renaming.file + "_on.h"] = banner;
    std::string& off = files[renaming.file + "_off.h"] = banner;
    for (const std::string& name : renaming.names) {
      on += concatenate(
          {"#pragma push_macro(\"", name, "\")\n#undef ", name, "\n#define ", name, " ", renaming.prefix, name, "\n"});
      off += concatenate({"#pragma pop_macro(\"", name, "\")\n"});
    }
  }
  return files;
}

}  // namespace cuferry::api
