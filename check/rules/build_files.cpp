// Build files: paths that name NVIDIA's toolkit, and libraries that the target lacks.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

bool is_word_character(char letter) { return llvm::isAlnum(letter) || holds("_-+./\\", {&letter, 1}); }

/// Each run of the characters that paths and options are made of.
std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (auto end = line.begin(); end != line.end();) {
    const auto start = std::find_if(end, line.end(), is_word_character);
    end = std::find_if_not(start, line.end(), is_word_character);
    if (start != end) words.emplace_back(start, end);
  }
  return words;
}

/// The lines without their comments. All of these languages start one with #, and CMake also has #[[ ]].
std::vector<std::string_view> code_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  std::size_t start = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') quote = quote == 0 ? letter : quote == letter ? 0 : quote;
    const bool starts_comment = letter == '#' && quote == 0 && (at == 0 || !holds("\\${", text.substr(at - 1, 1)));
    if (letter != '\n' && !starts_comment) continue;
    lines.push_back(text.substr(start, at - start));
    if (starts_comment) at = std::min(text.find(text.substr(at).starts_with("#[[") ? "]]" : "\n", at), text.size() - 1);
    start = at + 1;
    quote = 0;
  }
  lines.push_back(text.substr(start));
  return lines;
}

bool is_message(std::string_view line) {
  const llvm::StringRef text = llvm::StringRef(line).ltrim(" \t@$(");
  const bool is_call = llvm::any_of(Names{"message", "error", "warning"}, [&](std::string_view name) {
    return text.starts_with_insensitive(name) && text.substr(name.size()).find_first_of(" (") == 0;
  });
  return is_call || text.starts_with("info ") || (text.starts_with("echo ") && text.find_first_of(">|;&") == text.npos);
}

/// The NAME in -lNAME, libNAME.so, CUDA::NAME, CUDA_NAME_LIBRARY, or a list of libraries.
llvm::StringRef library_named(llvm::StringRef word, bool follows_cuda_namespace, bool line_lists_libraries) {
  if (word.consume_front("-l") || follows_cuda_namespace) return word;
  word = word.substr(word.rfind('/') + 1);
  if (word.starts_with("lib") && (word.contains(".so") || word.ends_with(".a"))) return word.substr(3).split('.').first;
  if (word.consume_front("CUDA_")) return word.consume_back("_LIBRARY") || word.consume_back("_LIBRARIES") ? word : "";
  return line_lists_libraries && word.find_first_of("./") == word.npos && llvm::isLower(word.front()) ? word : "";
}

void check_libraries(std::string_view line, const Target& target, Hazards& hazards) {
  const llvm::StringRef text(line);
  const bool lists_libraries =
      text.contains_insensitive("link_libraries") || text.contains("find_library") || text.contains("modules");
  bool is_first_argument = text.contains_insensitive("target_link_libraries");
  for (const std::string_view word : words_of(line)) {
    const llvm::StringRef before = text.take_front(word.data() - line.data());
    // The first argument is the project's own target.
    if (before.contains('(') && std::exchange(is_first_argument, false)) continue;
    const llvm::StringRef name = library_named(word, before.ends_with("CUDA::"), lists_libraries);
    const Library* library = library_of_file(name);
    if (!library || target.has_library(name) || target.has_library(name.lower())) continue;
    if (name == "nvml" && target.has_library("nvidia-ml")) continue;
    hazards.push_back({"missing-library", word,
                       "the library " + quoted(std::string_view(name)) + " of " + std::string(library->title) +
                           " is not in the target's toolkit",
                       "use " + std::string(library->substitute)});
  }
}

}  // namespace

void check_fixed_paths(std::string_view text, std::string_view remedy, Hazards& hazards) {
  static const llvm::Regex toolkit_path(
      R"((^/(usr|opt|apps?|sw|software|share[a-z]*|home|data|public|cm|mnt|nfs|tools?|Developer)(/[^/]+)*)"
      R"(/(cuda(toolkit)?([-_]?[0-9][0-9.]*)?|nvidia-cuda-toolkit|hpc_sdk|nvcc)(/|$)))",
      llvm::Regex::IgnoreCase);
  const auto warn = [&](std::string_view path) {
    hazards.push_back({"fixed-path", path, "the fixed CUDA path " + quoted(path) + " leads past the chosen toolkit",
                       std::string(remedy)});
  };
  for (std::string_view word : words_of(text)) {
    const bool follows_variable = word.data() != text.data() && holds(")}~", {word.data() - 1, 1});
    // As in -I/usr/local/cuda/include and ${CUDA_HOME:-/usr/local/cuda}.
    if (word.starts_with('-')) word.remove_prefix(std::min(word.find('/'), word.size()));
    if (follows_variable || !word.starts_with('/') || !toolkit_path.match(word)) continue;
    const bool is_usual = word.starts_with("/usr/local/cuda/") || word == "/usr/local/cuda";
    warn(word);
    if (is_usual) hazards.back().remedy += ", or build with `cuferry run COMMAND`";
  }
  constexpr std::string_view windows_folder = "NVIDIA GPU Computing Toolkit";
  if (holds(text, windows_folder)) warn(text.substr(text.find(windows_folder), windows_folder.size()));
}

Hazards check_build_file(const File& file, const Target& target) {
  static const llvm::Regex set_by_env_script(R"(CUDA_(HOME|PATH|ROOT)[[:blank:]]*(\?=|:-)[[:blank:]"]*/)");
  const std::string name = file.path.filename();
  const bool is_cmake = name.starts_with("CMake") || name.ends_with(".cmake");
  const char* remedy = is_cmake ? "write find_package(CUDAToolkit) and CUDA::cudart, or $ENV{CUDA_HOME}"
                       : name.starts_with("meson") ? "write dependency('cuda')"
                                                   : "write the variable CUDA_HOME, which env.sh sets";
  Hazards hazards;
  for (const std::string_view line : code_lines(file.text)) {
    if (is_message(line)) continue;
    const std::size_t known = hazards.size();
    check_fixed_paths(line, remedy, hazards);
    if (hazards.size() > known && set_by_env_script.match(line))
      hazards[known].cover = "it is only a default, and env.sh sets the variable";
    if (target.toolkit_is_known()) check_libraries(line, target, hazards);
  }
  return hazards;
}

}  // namespace cuferry::check
