#include "driver/plan/predefined_macros.hpp"

#include <fnmatch.h>

#include <initializer_list>

namespace cuferry::driver {
namespace {

using Patterns = std::initializer_list<const char*>;

// Each pass keeps these as clang has them, or lacks them. docs/differences.md lists the same reasons.
constexpr Patterns left_to_clang = {
    // They name the side and its architecture. The prelude hides those that nvcc lacks.
    "__CUDA*", "__NVPTX__", "__PTX__",
    // clang's own headers need them.
    "__CLANG_*", "*_FMT?__", "*_C_SUFFIX__", "__BOOL_WIDTH__", "__LLONG_WIDTH__", "__POINTER_WIDTH__",
    "__UINT*_WIDTH__", "__WINT_UNSIGNED__", "__BITINT_MAXWIDTH__", "__FPCLASS_*", "*_MEMORY_SCOPE_*", "__STDC_EMBED_*",
    "__seg_?s",
    // They promise types and built-in functions that clang lacks.
    "__FLT[0-9]*", "__BFLT16_*", "__DEC[0-9_]*", "__DECIMAL_BID_FORMAT__", "__STDCPP_*FLOAT*_T__", "__SIZEOF_FLOAT80__",
    "__ATOMIC_HLE_*", "__HAVE_SPECULATION_SAFE_VALUE",
    // The values are the same, in another spelling.
    "__FLT_*", "__DBL_*", "__INT[0-9MP_]*_MAX__", "__UINT[0-9MP_]*_MAX__", "*INT*_C(c)", "*INT16_TYPE__",
    "*_LEAST16_TYPE__", "__CHAR16_TYPE__", "__INT_MAX__", "__LONG*_MAX__", "__S*_MAX__", "__W*_MAX__",
    "__PTRDIFF_MAX__",
    // It says which language clang reads.
    "__cplusplus",
    // Some systems' g++ defines it unless the command line does, which would then define it twice.
    "_FORTIFY_SOURCE"};

// clang has these wrong for the C library, which makes the fast types as wide as a pointer.
constexpr Patterns taken_all_the_same = {"*INT_FAST16_M*", "*INT_FAST32_M*"};

constexpr Patterns setting_macros = {"-[fmO]*", "-std=*", "-ansi", "-pthread"};
// These differ from file to file, or name files.
constexpr Patterns setting_none = {"-frandom-seed=*", "-f*-prefix-map=*", "-fplugin*",  "-fprofile*",
                                   "-fauto-profile*", "-fdump*",          "-fopt-info*"};

bool matches_any(Patterns patterns, const std::string& word) {
  return std::ranges::any_of(patterns, [&](const char* pattern) { return fnmatch(pattern, word.c_str(), 0) == 0; });
}

/// From a name, with its parameters, to its replacement text.
Variables read_macros(const std::string& listing) {
  constexpr std::string_view directive = "#define ";
  Variables macros;
  for (const std::string& line : split(listing, '\n')) {
    if (!line.starts_with(directive)) continue;
    const std::size_t end = line.find(' ', directive.size());
    const std::string name = line.substr(directive.size(), end - directive.size());
    macros[name] = end == std::string::npos ? "" : line.substr(end + 1);
  }
  std::erase_if(macros, [](const auto& macro) {
    return matches_any(left_to_clang, macro.first) && !matches_any(taken_all_the_same, macro.first);
  });
  return macros;
}

/// A feature of the language is announced only as far as both compilers have it. The values are dates.
void keep_common_features(Variables& wanted, const Variables& clang) {
  std::erase_if(wanted,
                [&](const auto& macro) { return macro.first.starts_with("__cpp_") && !clang.contains(macro.first); });
  for (auto& [name, value] : wanted) {
    if (name.starts_with("__cpp_")) value = std::min(value, clang.at(name));
  }
}

Words difference(const Variables& present, const Variables& wanted) {
  const auto lacks = [](const Variables& macros, const std::string& name, const std::string& value) {
    const auto found = macros.find(name);
    return found == macros.end() || found->second != value;
  };
  Words flags;
  for (const auto& [name, value] : present) {
    if (lacks(wanted, name, value)) flags.push_back("-U" + name.substr(0, name.find('(')));
  }
  for (const auto& [name, value] : wanted) {
    if (lacks(present, name, value)) flags.push_back(("-D" + name).append("=").append(value));
  }
  return flags;
}

}  // namespace

Words flags_that_set_macros(const Words& flags) {
  Words kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    // The next word is meant for another program.
    if (flags[i].starts_with("-X") || flags[i] == "-mllvm") {
      ++i;
    } else if (matches_any(setting_macros, flags[i]) && !matches_any(setting_none, flags[i])) {
      kept.push_back(flags[i]);
    }
  }
  return kept;
}

GccVersion gcc_version(const std::string& listing) {
  Variables macros = read_macros(listing);
  if (macros.contains("__clang__") || !macros.contains("__GNUC__")) return {};
  return {std::stoi(macros["__GNUC__"]), std::stoi(macros["__GNUC_MINOR__"])};
}

MacroFlags flags_to_match_host(const MacroListings& listings) {
  const Variables host_pass = read_macros(listings.host_pass);
  Variables wanted = read_macros(listings.host_compiler);
  keep_common_features(wanted, host_pass);
  MacroFlags flags{difference(host_pass, wanted), difference(read_macros(listings.device_pass), wanted)};
  // Source also asks __has_feature about these. The plugin keeps them from device code.
  if (wanted.contains("__SANITIZE_ADDRESS__")) append(flags.device_pass, {"-Xclang", "-fsanitize=address"});
  if (wanted.contains("__SANITIZE_THREAD__")) append(flags.device_pass, {"-Xclang", "-fsanitize=thread"});
  return flags;
}

}  // namespace cuferry::driver
