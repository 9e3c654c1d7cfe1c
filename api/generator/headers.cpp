// The public headers. They must work from C89 and C++98.
#include <utility>

#include "api/generator/outputs.hpp"

namespace cuferry::api {
namespace {

std::string declaration_of(const Function& function) {
  std::string text = concatenate({function.result, " ", function.declared, "(", function.parameter_list(true), ")"});
  // A compiler declares the registration functions itself, and so may a program.
  if (function.is_hidden) return "#ifdef __CUFERRY_BUILDING_RUNTIME\n" + text + ";\n#endif\n";
  if (!function.twin.empty()) text += concatenate({" __CUFERRY_PER_THREAD(", function.symbol, function.twin, ")"});
  const bool needs_class = text.find("__half") != text.npos || text.find("__nv_bfloat16") != text.npos;
  return needs_class ? "#ifdef __cplusplus\n" + text + ";\n#endif\n" : text + ";\n";
}

std::string version_macros(const Header& header) {
  std::string text;
  for (const Function* function : header.functions()) {
    if (function->name != function->declared)
      text += concatenate({"#define ", function->name, " ", function->declared, "\n"});
  }
  return text;
}

/// A PFN_ type for each version, and a macro without a version for one of them.
std::string pointer_types(const Header& header) {
  std::string text;
  std::map<std::string, std::pair<std::string, std::string>> unversioned;
  for (const Function* function : header.functions()) {
    if (function->since == 0) continue;
    const std::string stem = "PFN_" + function->base();
    const std::string plain = stem + "_v" + std::to_string(function->since);
    const std::string twin =
        function->twin_since ? stem + "_v" + std::to_string(function->twin_since) + function->twin : plain;
    const auto define = [&](const std::string& name) {
      text += concatenate({"typedef ", function->result, " (*", name, ")(", function->parameter_list(), ");\n"});
    };
    define(plain);
    if (twin != plain) define(twin);
    if (function->names_typedef) unversioned[stem] = {plain, twin};
    if (function->name == function->base()) unversioned.try_emplace(stem, plain, twin);
  }
  std::string per_thread, legacy;
  for (const auto& [stem, names] : unversioned) {
    legacy += concatenate({"#define ", stem, " ", names.first, "\n"});
    per_thread += concatenate({"#define ", stem, " ", names.second, "\n"});
  }
  return text + "#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM\n" + per_thread + "#else\n" + legacy + "#endif\n";
}

std::string text_of(const Header& header, const Table& table) {
  std::string text = banner;
  text += header.guard.empty() ? "#pragma once\n" : "#ifndef " + header.guard + "\n#define " + header.guard + "\n";
  bool has_c_linkage = false;
  const auto set_linkage = [&](bool wanted) {
    if (std::exchange(has_c_linkage, wanted) != wanted)
      text += wanted ? "#ifdef __cplusplus\nextern \"C\" {\n#endif\n" : "#ifdef __cplusplus\n}\n#endif\n";
  };
  for (const Item& item : header.items) {
    set_linkage(item.kind == Item::function);
    if (item.kind == Item::text) text.append(item.content) += '\n';
    if (item.kind == Item::function) text += declaration_of(item.described);
    if (item.kind == Item::versions) text += version_macros(table.header(item.content));
    if (item.kind == Item::pointers) text += pointer_types(table.header(item.content));
  }
  set_linkage(false);
  return header.guard.empty() ? text : text + "#endif\n";
}

}  // namespace

Files make_headers(const Table& table) {
  Files files;
  for (const Library& library : table.libraries) {
    const fs::path folder = library.is_optional ? fs::path(library.name) / "include" : "include";
    for (const Header& header : library.headers) files[folder / header.name] = text_of(header, table);
    for (const auto& [file, enumerators] : library.lists) {
      std::string& text = files[folder / file] = banner;
      for (const auto& [name, value] : enumerators)
        text += concatenate({"__CUFERRY_ENUMERATOR(", name, ", ", std::to_string(value), ")\n"});
    }
  }
  return files;
}

}  // namespace cuferry::api
