#include "driver/parse/nvrtc_options.hpp"

#include "driver/parse/parser.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

// clang-format off
constexpr OptionName shared_with_nvcc[] = {
  "gpu-architecture", "device-c", "device-w", "relocatable-device-code", "extensible-whole-program", "device-debug",
  "generate-line-info", "dopt", "Ofast-compile", "ptxas-options", "maxrregcount", "ftz", "prec-sqrt", "prec-div", "fmad",
  "use_fast_math", "extra-device-vectorization", "dlink-time-opt", "gen-opt-lto", "optix-ir", "jump-table-density",
  "device-stack-protector", "frandom-seed", "define-macro", "undefine-macro", "include-path", "pre-include", "std",
  "disable-warnings", "restrict", "optimization-info", "display-error-number", "no-display-error-number", "diag-error",
  "diag-suppress", "diag-warn", "brief-diagnostics", "time", "split-compile", "fdevice-syntax-only",
  "fdevice-time-trace", "version-ident", "Wno-deprecated-gpu-targets", "gpu-max-threads-per-block", "warp-size",
  "accept-risk"};

// Here the help is the macro that the option defines, unless its value is `false`. The others change no result.
constexpr Option nvrtc_own[] = {
  {"device-as-default-execution-space", "default-device", Value::none, "", "__CUFERRY_DEFAULT_DEVICE__"},
  {"device-int128", "device-int128", Value::none, "", "__CUDACC_RTC_INT128__"},
  {"device-float128", "device-float128", Value::none, "", "__CUDACC_RTC_FLOAT128__"},
  {"minimal", "minimal", Value::none, "", "__CUDACC_RTC_MINIMAL__"},
  {"builtin-move-forward", "builtin-move-forward", Value::choice, truth, "__NV_BUILTIN_MOVE_FORWARD"},
  {"builtin-initializer-list", "builtin-initializer-list", Value::choice, truth, "__NV_BUILTIN_INITIALIZER_LIST"},
  {"no-source-include", "no-source-include", Value::none},
  {"no-cache", "no-cache", Value::none},
  {"modify-stack-limit", "modify-stack-limit", Value::choice, truth},
  {"pch", "pch", Value::none},
  {"create-pch", "create-pch", Value::text},
  {"use-pch", "use-pch", Value::text},
  {"pch-dir", "pch-dir", Value::text},
  {"pch-verbose", "pch-verbose", Value::choice, truth},
  {"pch-messages", "pch-messages", Value::choice, truth},
  {"instantiate-templates-in-pch", "instantiate-templates-in-pch", Value::choice, truth},
};
// clang-format on

std::string without_blanks_around(const std::string& word) {
  const std::size_t first = word.find_first_not_of(" \t");
  return first == std::string::npos ? "" : word.substr(first, word.find_last_not_of(" \t") + 1 - first);
}

const Option* nvrtc_option_spelled(const std::string& spelling) {
  const auto fits = [&](const Option& option) {
    return spelling == "--" + std::string(option.name) || spelling == "-" + std::string(option.short_name);
  };
  for (const OptionName name : shared_with_nvcc) {
    if (fits(*name.option)) return name.option;
  }
  const Option* found = std::ranges::find_if(nvrtc_own, fits);
  return found == std::end(nvrtc_own) ? nullptr : found;
}

/// A value follows an equals sign or a blank, or is the next word. That of -D, -U and -I may follow at once.
std::vector<Argument> read_nvrtc_arguments(const Words& words) {
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = without_blanks_around(words[i]);
    std::size_t end = std::min(word.find_first_of("= \t"), word.size());
    const Option* option = nvrtc_option_spelled(word.substr(0, end));
    std::string value = end < word.size() ? word.substr(end + 1) : "";
    if (!option && word.size() > 2 && contains(std::string_view("DUI"), word[1])) {
      option = nvrtc_option_spelled(word.substr(0, end = 2));
      value = word.substr(end);
    }
    const bool takes_value = option && option->value != Value::none;
    if (!option || (!takes_value && end < word.size())) throw Error("unrecognized option " + words[i] + " found");
    if (takes_value && end == word.size()) {
      if (++i == words.size()) throw Error("argument expected after " + word);
      value = words[i];
    }
    value = without_blanks_around(value);
    if (option->detail == truth && value != "true" && value != "false")
      throw Error("--" + std::string(option->name) + " (-" + std::string(option->short_name) +
                  ") expects true or false");
    arguments.push_back({option, value, {value}});
  }
  return arguments;
}

}  // namespace

NvrtcOptions parse_nvrtc_options(const Words& words) {
  NvrtcOptions options;
  Words for_nvcc;
  // nvcc would split these at commas.
  std::vector<Argument> verbatim;
  std::map<std::string, bool> macros{{"__NV_BUILTIN_MOVE_FORWARD", true}, {"__NV_BUILTIN_INITIALIZER_LIST", true}};
  for (const Argument& argument : read_nvrtc_arguments(words)) {
    const std::string_view name = argument.option->name;
    options.searches_source_folder &= name != "no-source-include";
    options.uses_cache &= name != "no-cache" && name != "time";
    if (!find_option(name)) {
      if (!argument.option->help.empty()) macros[std::string(argument.option->help)] = argument.written != "false";
    } else if (name == "pre-include") {
      options.forced_includes.push_back(argument.written);
    } else if (name == "define-macro" || name == "undefine-macro" || name == "include-path") {
      if (!argument.written.empty()) verbatim.push_back(argument);
    } else {
      for_nvcc.push_back(argument.spelling());
    }
  }
  options.invocation = parse(for_nvcc);
  std::vector<Argument>& arguments = options.invocation.arguments;
  for (const auto& [macro, is_defined] : macros) {
    if (is_defined) arguments.push_back({OptionName("define-macro").option, macro, {macro}});
  }
  // Unlike nvcc, NVRTC defines these whatever their value.
  const bool is_fast = options.invocation.has("use_fast_math");
  const auto digit = [&](OptionName name, bool otherwise) {
    return options.invocation.value(name, otherwise ? "true" : "false") == "true" ? "1" : "0";
  };
  for (const std::string& macro :
       {"__USE_FAST_MATH__=" + std::to_string(is_fast ? 1 : 0), std::string("__CUDA_FTZ=") + digit("ftz", is_fast),
        std::string("__CUDA_PREC_DIV=") + digit("prec-div", !is_fast),
        std::string("__CUDA_PREC_SQRT=") + digit("prec-sqrt", !is_fast)})
    arguments.push_back({OptionName("define-macro").option, macro, {macro}});
  arguments.insert(arguments.end(), verbatim.begin(), verbatim.end());
  return options;
}

}  // namespace cuferry::driver
