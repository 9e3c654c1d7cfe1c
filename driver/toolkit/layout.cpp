#include "driver/toolkit/layout.hpp"

#include "driver/toolkit/discovery.hpp"

namespace cuferry::driver {
namespace {

using Entries = std::map<fs::path, Entry>;

/// The files that the patterns match, and those in the folders that they match. A name's first file is kept.
std::map<fs::path, fs::path> gather(const Words& patterns, Variables variables) {
  for (auto& [name, value] : variables) {
    std::string literal;
    for (const char c : value) literal.append(contains(std::string_view("*?[\\"), c) ? "\\" : "") += c;
    value = literal;
  }
  std::map<fs::path, fs::path> files;
  for (const std::string& pattern : expand(patterns, variables)) {
    for (const fs::path match : glob_paths(pattern)) {
      if (!fs::is_directory(match)) {
        files.emplace(match.filename(), match);
        continue;
      }
      for (const fs::directory_entry& file :
           fs::recursive_directory_iterator(match, fs::directory_options::skip_permission_denied)) {
        if (!file.is_directory()) files.emplace(file.path().lexically_relative(match.parent_path()), file.path());
      }
    }
  }
  return files;
}

/// A vendor's header must not see the macros by which cuferry's headers give its names another meaning.
std::string wrapper_of(const fs::path& header) {
  const std::string inclusion = "#include \"" + header.string() + "\"\n";
  return "#pragma GCC system_header\n#ifdef __CUFERRY_IN_VENDOR_HEADER\n" + inclusion +
         "#else\n#include <cuferry/vendor/enter.h>\n" + inclusion + "#include <cuferry/vendor/leave.h>\n#endif\n";
}

/// A linker script under CUDA's name, for links that nvcc does not run. There is none for what the SDK lacks.
void add_script(Entries& entries, const std::string& name, const Words& flags) {
  Words inputs;
  bool is_installed = name.starts_with("cuda");
  for (const std::string& flag : flags) {
    if (!flag.starts_with("-l")) continue;
    inputs.push_back(flag);
    for (const char* suffix : {".a", ".so"}) {
      const std::string file = "lib" + flag.substr(2) + suffix;
      if (!entries.contains("lib64/" + file)) continue;
      // A linker looks for a file beside the script, which needs no -L.
      inputs.back() = file;
      is_installed = true;
    }
  }
  if (!is_installed || inputs.empty()) return;
  entries.emplace("lib64/lib" + name + (name.ends_with("_static") ? ".a" : ".so"),
                  Entry{.text = "INPUT(" + join(inputs, " ") + ")\n"});
  entries.emplace("lib64/stubs", Entry{"."});
}

Entries links_of(const std::map<std::string, Words>& layout, const Variables& variables) {
  Entries entries;
  for (const auto& [name, candidates] : layout) {
    if (name.ends_with('/')) {
      for (const auto& [below, file] : gather(candidates, variables)) entries.emplace(name / below, Entry{file});
      continue;
    }
    const Words places = expand(candidates, variables);
    if (const auto place = std::ranges::find_if(places, is_present); place != places.end()) entries[name] = {*place};
  }
  return entries;
}

/// A link to a folder that is to hold `name` becomes a folder of links.
void make_room(Entries& entries, const fs::path& name) {
  fs::path folder;
  for (const fs::path& part : name.parent_path()) {
    const auto link = entries.extract(folder /= part);
    if (link.empty()) continue;
    for (const fs::path& file : folder_entries(link.mapped().destination)) entries[folder / file.filename()] = {file};
  }
}

}  // namespace

bool has_present_components(const fs::path& root, const Toolchain& toolchain, const Variables& variables) {
  return std::ranges::all_of(toolchain.notes.components, [&](const Toolchain::Component& component) {
    const Entries links = links_of(component.layout, variables);
    return links.empty() || is_present(root / links.begin()->first) == is_present(find_component(component, variables));
  });
}

Entries lay_out(const Toolchain& toolchain, const Variables& variables) {
  Entries entries = links_of(toolchain.layout, variables);
  for (const Toolchain::Component& component : toolchain.notes.components) {
    if (!is_present(find_component(component, variables))) continue;
    for (const auto& [name, entry] : links_of(component.layout, variables)) {
      make_room(entries, name);
      entries[name] = entry;
    }
  }
  for (const auto& [below, header] : gather(toolchain.wrapped_headers, variables)) {
    entries.emplace("include" / below, Entry{.text = wrapper_of(header)});
  }
  // Where lib64 is the SDK's own folder, nothing can be added to it.
  if (!entries.contains("lib64")) {
    for (const auto& [name, flags] : toolchain.linking.renamed_libraries) add_script(entries, name, flags);
  }
  return entries;
}

}  // namespace cuferry::driver
