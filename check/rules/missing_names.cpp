// Headers, functions and types of CUDA that the target's toolkit lacks, or that its toolchain file warns of.
#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

/// A call or a type. Variables are often named like the API, as in cudaStatus.
bool is_api_use(const Token& token) {
  return !token.is_member() && !(&token)[-1].is("::")
             ? token.is_called() || token.text.ends_with("_t")
             : (&token)[-1].is("::") && !(&token)[-2].is_name() && token.is_called();
}

/// Projects' own error checks are named like the API too, and often lie in a header that only the build can find.
bool is_error_check(std::string_view name) {
  return Name(name).has({"check", "safe", "assert", "chk", "err", "verify", "try"});
}

/// `cu` alone is too short to tell the driver API from a project's cuSum.
bool is_driver_name(std::string_view name) {
  const auto begins = [&](std::string_view family) { return name.substr(2).starts_with(family); };
  return std::ranges::any_of(
      Names{"Array",     "Ctx",    "Device",    "Driver",    "Event",   "Func",   "Get",     "GL",        "Graph",
            "Green",     "Import", "Init",      "Ipc",       "Kernel",  "Launch", "Library", "Link",      "Mem",
            "Mipmapped", "Module", "Multicast", "Occupancy", "Pointer", "Stream", "Surf",    "TensorMap", "Tex"},
      begins);
}

const std::string* advice_for(std::string_view name, const Target& target) {
  for (const auto& [pattern, advice] : target.lacks) {
    const bool is_prefix = pattern.ends_with('*');
    if (is_prefix ? name.starts_with(std::string_view(pattern).substr(0, pattern.size() - 1)) : name == pattern)
      return &advice;
  }
  return nullptr;
}

void check_includes(const File& file, Project& project, const Target& target, Hazards& hazards) {
  for (const Include& include : file.lexed.includes) {
    check_fixed_paths(include.header, "include it by its name alone", hazards);
    const Library* library = library_of_header(include.header);
    if (!library || !target.toolkit_is_known() || target.has_header(include.header) ||
        project.find_header(file, include.header))
      continue;
    hazards.push_back({"missing-library", include.header,
                       "the header " + quoted(include.header) + " of " + std::string(library->title) +
                           " is not in the target's toolkit",
                       "use " + std::string(library->substitute)});
  }
}

}  // namespace

OwnNames find_own_names(const std::vector<const File*>& files) {
  OwnNames names;
  for (const File* file : files) {
    for (const Macro& macro : file->lexed.macros) {
      if (library_of_name(macro.name->text)) names.insert(macro.name->text);
    }
    for (const Token& token : file->lexed.code) {
      if (!token.is_name() || !library_of_name(token.text)) continue;
      const Token* next = &token + 1;
      const bool is_type = token.text.ends_with("_t");
      const bool follows_type =
          is_declared_here(token) || ((&token)[-1].is_any({">", "}"}) && next->after()->is_any({"{", ";"}));
      if (is_type ? follows_type && next->is_any({";", "{", "=", ":"})
                  : is_declared_here(token) || ((&token)[-1].is(">") && follows_type)) {
        names.insert(token.text);
      }
    }
  }
  return names;
}

void check_missing_names(const std::vector<const File*>& visible, Project& project, const OwnNames& own_names,
                         const Target& target, Hazards& hazards) {
  const File& file = *visible.front();
  check_includes(file, project, target, hazards);
  std::unordered_set<std::string_view> reported;
  for (const Function& function : file.outline.functions) {
    for (const Token& token : function.all()) {
      const std::string* advice = token.is_name() ? advice_for(token.text, target) : nullptr;
      // Such a name as `double` troubles only the device.
      if (!advice || (!function.runs_on_device && !library_of_name(token.text)) || !reported.insert(token.text).second)
        continue;
      hazards.push_back(
          {"missing-api", token.text, quoted(token.text) + " does not work there as it does on NVIDIA", *advice});
    }
  }
  if (!target.toolkit_is_known()) return;
  std::optional<OwnNames> included_names;
  for (const Token& token : file.lexed.tokens) {
    const Library* library = token.is_name() ? library_of_name(token.text) : nullptr;
    if (!library || !is_api_use(token) || own_names.contains(token.text) || !reported.insert(token.text).second)
      continue;
    if (is_error_check(token.text) || (library->name_prefix == "cu" && !is_driver_name(token.text)) ||
        target.declares(token.text))
      continue;
    if (!included_names) included_names = find_own_names(visible);
    if (included_names->contains(token.text)) continue;
    hazards.push_back({"missing-api", token.text,
                       quoted(token.text) + " of " + std::string(library->title) + " is absent from the target",
                       "use " + std::string(library->substitute)});
  }
}

}  // namespace cuferry::check
