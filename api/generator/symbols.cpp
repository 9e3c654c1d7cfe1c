// What the libraries export. Entry points and stubs are plain C, which costs a compiler next to nothing.
#include <set>

#include "api/generator/outputs.hpp"

namespace cuferry::api {
namespace {

/// The symbols of NVIDIA's library.
Words symbols_of(const Library& library) {
  Words symbols;
  for (const Function* function : library.functions()) {
    symbols.push_back(function->symbol);
    if (!function->twin.empty()) symbols.push_back(function->symbol + function->twin);
  }
  return symbols;
}

/// Copies of the runtime ask each other for a function by this name, and our own libraries export it too. It is the
/// name that programs write, and can never change.
std::string key_of(const std::string& name, bool is_twin) { return is_twin ? name + "_ptsz" : name; }

struct RuntimeFiles {
  std::string declarations = banner, definitions = banner, entry_points, aliases, driver_table, renames;

  void add(const Function& function, bool is_twin) {
    const std::string key = key_of(function.name, is_twin);
    const std::string entry = entry_of(function, is_twin);
    if (!function.on_cpu) {
      entry_points += concatenate({"CUFERRY_STUB(", entry, ", \"", function.name, "\")\n"});
    } else if (function.same_as.empty()) {
      definitions += concatenate({"CUFERRY_FUNCTION(\"", key, "\", ", function.declared, ", ",
                                  function.via.empty() ? function.declared : function.via, ")\n"});
      entry_points +=
          concatenate({"CUFERRY_ENTRY_POINT(", function.result, ", ", entry, ", (", function.parameter_list(), "), (",
                       function.argument_list(), "), \"", key, "\", ", function.is_local ? "1" : "0", ")\n"});
    }
    const std::string ending = is_twin ? function.twin : "";
    for (const std::string& symbol : std::set{key, function.declared + ending})
      aliases += concatenate({"CUFERRY_EXPORT(", entry, ", ", symbol, ")\n"});
    // Under NVIDIA's soname, a name without a version is the first version, where ours is the header's.
    if (key == function.name + ending && function.name != function.declared)
      renames += concatenate({key, " cuferry_", key, "\n"});
    if (function.declared != function.symbol)
      renames += concatenate({function.declared, ending, " ", function.symbol, ending, "\n"});
  }

  static std::string entry_of(const Function& function, bool is_twin) {
    return "to_" + key_of(function.on_cpu && !function.same_as.empty() ? function.same_as : function.name, is_twin);
  }

  void add(const Header& header) {
    // Only some of the headers are read in the runtime's build.
    declarations += header.guard.empty() ? "#if 1\n" : "#ifdef " + header.guard + "\n";
    for (const Function* function : header.functions()) {
      if (function->same_as.empty() && function->via.empty())
        declarations += concatenate({"CUFERRY_FUNCTION(", function->declared, ")\n"});
      add(*function, false);
      const bool has_twin = !function->twin.empty();
      if (has_twin) add(*function, true);
      if (function->since == 0) continue;
      driver_table += concatenate({"{\"", function->base(), "\", ", std::to_string(function->since), ", ",
                                   std::to_string(function->twin_since), ", (void*)", entry_of(*function, false),
                                   ", (void*)", entry_of(*function, has_twin), "},\n"});
    }
    declarations += "#endif\n";
  }
};

void add_runtime(Files& files, const Table& table) {
  RuntimeFiles runtime;
  for (const Library& library : table.libraries) {
    if (!library.is_runtime()) continue;
    for (const Header& header : library.headers) runtime.add(header);
  }
  files["runtime-declarations.def"] = runtime.declarations;
  files["runtime-definitions.def"] = runtime.definitions;
  files["runtime.renames"] = runtime.renames;
  files["runtime-entry-points.c"] = concatenate(
      {banner, "#include \"runtime/entry/entry_points.h\"\n", runtime.entry_points, runtime.aliases,
       "const struct cuferry_driver_function cuferry_driver_functions[] = {\n", runtime.driver_table, "{0}};\n"});
}

bool is_present_over_hip(const Library& library, const Function& function) {
  return library.is_runtime() ? function.over_hipcc || function.is_hidden : function.on_gpu;
}

std::string stubs_of(const Library& library, bool over_hip) {
  std::string text = concatenate({banner, "#define CUFERRY_STATUS ", std::to_string(library.value_of(library.refusal)),
                                  "\n#define CUFERRY_STATUS_NAME \"", library.refusal,
                                  "\"\n#include \"runtime/libraries/common/stub.h\"\n"});
  for (const Function* function : library.functions()) {
    if (over_hip ? !is_present_over_hip(library, *function) : !function->on_cpu)
      text += concatenate({"CUFERRY_STUB(", function->symbol, ", \"", function->name, "\")\n"});
  }
  return text;
}

/// A definition for each function with the mark `via`. The includer's macro gives the body.
std::string definitions_of(const Header& header, const Library& library) {
  const std::size_t prefix = library.name.size();
  std::string text = banner;
  for (const Function* function : header.functions()) {
    if (function->via.empty() || !(function->on_cpu || function->on_gpu)) continue;
    const std::string stem =
        function->name.substr(prefix, function->name.size() - prefix - (function->name.ends_with("_64") ? 3 : 0));
    const bool is_partial = function->on_cpu != function->on_gpu && !library.is_optional;
    if (is_partial) text += function->on_cpu ? "#ifdef CUFERRY_BACKEND_CPU\n" : "#ifdef CUFERRY_BACKEND_HIP\n";
    text += concatenate({function->result,
                         " ",
                         function->symbol,
                         "(",
                         function->parameter_list(),
                         ") {\n  return CUFERRY_VIA(",
                         function->via,
                         ", ",
                         function->symbol,
                         ", \"",
                         stem,
                         "\", ",
                         function->element,
                         ", ",
                         function->data_type,
                         ", ",
                         function->index,
                         ", ",
                         function->argument_list(),
                         ");\n}\n"});
    if (is_partial) text += "#endif\n";
  }
  return text;
}

}  // namespace

Files make_symbols(const Table& table) {
  Files files;
  add_runtime(files, table);
  for (const Library& library : table.libraries) {
    Words symbols = symbols_of(library);
    std::string& for_linker = files[library.name + ".required"];
    for (const std::string& symbol : Words(symbols)) {
      for_linker += concatenate({"--require-defined=", symbol, "\n"});
      for (std::string alias : library.aliases) {
        symbols.push_back(alias.replace(alias.find("NAME"), 4, symbol));
        for_linker += concatenate({"--defsym=", alias, "=", symbol, "\n"});
      }
    }
    files[library.name + ".symbols"] = join(symbols, "\n") + "\n";
    // Programs that were linked with NVIDIA's library ask for its soname as the version of each symbol. NVML's
    // symbols have none, and a version's name could not hold its hyphen.
    for (const std::string& soname : library.sonames) {
      const std::string version = soname.find('-') == std::string::npos ? soname : "";
      files[soname + ".map"] = concatenate({version, " { global:\n", join(symbols, ";\n"), ";\nlocal: *; };\n"});
    }
    files[library.name + "-cpu-stubs.c"] = stubs_of(library, false);
    files[library.name + "-hip-stubs.c"] = stubs_of(library, true);
    for (const Header& header : library.headers)
      files[fs::path("via") / fs::path(header.name).replace_extension(".def")] = definitions_of(header, library);
  }
  return files;
}

std::string make_stub_list(const Table& table, bool over_hipcc) {
  std::string text;
  for (const Library& library : table.libraries) {
    // There, the runtime API is HIP's own.
    if (over_hipcc && library.name == "cudart") continue;
    for (const Function* function : library.functions()) {
      if (over_hipcc ? !is_present_over_hip(library, *function) : !function->on_cpu && !function->on_gpu)
        text.append(function->name) += '\n';
    }
  }
  return text;
}

}  // namespace cuferry::api
