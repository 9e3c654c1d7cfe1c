#include "driver/plan/inputs.hpp"

#include <filesystem>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

struct Suffix {
  std::string_view text;
  Input::Kind kind;
  std::string_view language;
};

using enum Input::Kind;

constexpr Suffix suffixes[] = {
    {".cu", cuda},
    {".cup", cuda},
    {".c", c, "c"},
    {".i", c, "cpp-output"},
    {".s", c, "assembler"},
    {".S", c, "assembler-with-cpp"},
    {".cc", cxx, "c++"},
    {".cpp", cxx, "c++"},
    {".cxx", cxx, "c++"},
    {".c++", cxx, "c++"},
    {".ii", cxx, "c++-cpp-output"},
    {".ptx", ptx},
    {".o", linkable},
    {".obj", linkable},
    {".a", linkable},
    {".lib", linkable},
    {".so", linkable},
};

Input classify(const std::string& path, const Invocation& invocation) {
  // Meson's check of the compiler is `nvcc --run program.exe`.
  if (invocation.has("run") && invocation.inputs.size() == 1 && path.ends_with(".exe")) return {path, program};
  const std::string forced = invocation.value("x");
  const std::string name = forced.empty() ? path : "." + forced;
  const auto* suffix = std::ranges::find_if(suffixes, [&](const Suffix& known) { return name.ends_with(known.text); });
  if (suffix == std::end(suffixes) || path.empty()) throw Error("Don't know what to do with '" + path + "'");
  const Phase phase = invocation.phase();
  const bool takes_ptx = phase == Phase::cubin || phase == Phase::fatbin || phase == Phase::device_link ||
                         (phase == Phase::compile && invocation.relocatable());
  if (suffix->kind == ptx && !takes_ptx) {
    throw Error(
        ".ptx input files are only allowed with '--cubin (-cubin)', '--fatbin (-fatbin)', '--device-c (-dc)' "
        "or '--device-link (-dlink)'");
  }
  return {path, suffix->kind, std::string(suffix->language)};
}

}  // namespace

std::string Input::stem() const { return path == "-" ? "stdin" : std::filesystem::path(path).stem().string(); }

std::vector<Input> classify_inputs(const Invocation& invocation) {
  if (invocation.inputs.empty()) throw Error("No input files specified; use option --help for more information");
  // CMake 4 puts an empty word before the name that it expects to see refused.
  Words paths = invocation.inputs;
  if (std::erase(paths, "") > 0) paths.emplace_back();
  std::vector<Input> inputs;
  for (const std::string& path : paths) inputs.push_back(classify(path, invocation));
  return inputs;
}

}  // namespace cuferry::driver
