// cuferry compile-commands: a compilation database in which clang stands where nvcc did, for clangd and its like.
#include <nlohmann/json.hpp>

#include "driver/commands/commands.hpp"
#include "driver/parse/parser.hpp"
#include "driver/parse/quoting.hpp"
#include "driver/plan/planner.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/maker.hpp"
#include "driver/toolkit/standard.hpp"
#include "driver/toolkit/survey.hpp"

namespace cuferry::driver {
namespace {

using nlohmann::json;

constexpr const char* database_name = "compile_commands.json";
constexpr std::size_t largest_database = 256 << 20;
constexpr int deepest_nesting = 4;

Words with_configurations_read(const Words& command) {
  Words words;
  for (const std::string& word : command) {
    if (!word.starts_with("--config=")) {
      words.push_back(word);
      continue;
    }
    const fs::path file = word.substr(word.find('=') + 1);
    for (const std::string& line : split(read_file(file), '\n')) {
      for (std::string& flag : line.starts_with('#') ? Words{} : split_shell_command(line)) {
        constexpr std::string_view folder = "<CFGDIR>";
        if (const auto at = flag.find(folder); at != std::string::npos)
          flag.replace(at, folder.size(), file.parent_path());
        words.push_back(flag);
      }
    }
  }
  return words;
}

/// Those that decide how source is read. An editor's clang may be much older than ours, and loads no plugin.
Words flags_for_editors(const Words& command) {
  const auto starts_with_any = [](const std::string& word, const Words& starts) {
    return std::ranges::any_of(starts, [&](const std::string& start) { return word.starts_with(start); });
  };
  const Words paired{"-x", "-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"};
  const Words single{"-std=", "-W", "--cuda-host-only", "--cuda-path=", "-nocuda", "-fgpu-rdc", "-fopenmp", "-pthread"};
  Words kept;
  for (auto word = command.begin(); word != command.end(); ++word) {
    const bool has_next = word + 1 != command.end();
    if (has_next && (contains(paired, *word) || (*word == "-Xclang" && word[1].starts_with("-target-sdk-version")))) {
      append(kept, {word[0], word[1]});
      ++word;
    } else if (has_next && (word->starts_with("-X") || *word == "-o")) {
      ++word;
    } else if (starts_with_any(*word, paired) || starts_with_any(*word, single)) {
      kept.push_back(*word);
    }
  }
  return kept;
}

/// A vendor's compiler is no help to an editor, which then reads the source as target cpu does.
Toolkit toolkit_for_editors(const Home& home, const std::string& nvcc) {
  const fs::path root = fs::weakly_canonical(find_program(nvcc).value_or(nvcc)).parent_path().parent_path();
  Toolkit toolkit = Toolkit::is_at(root) ? Toolkit::load(root) : current_toolkit(home);
  const Toolchain toolchain = Toolchain::load(home.catalog(toolkit.user_folders), toolkit.target, toolkit.compiler);
  return toolchain.route == Toolchain::Route::commands ? provide_toolkit(home, "cpu") : toolkit;
}

/// False if the entry is not nvcc's.
bool rewrite(json& entry, const Home& home) {
  const Words words = entry.contains("arguments") ? entry.at("arguments").get<Words>()
                                                  : split_shell_command(entry.at("command").get<std::string>());
  // A launcher such as ccache may come first.
  const auto nvcc = std::ranges::find_if(words, [](const fs::path& word) { return word.filename() == "nvcc"; });
  if (nvcc == words.end() || nvcc - words.begin() > 1) return false;
  const std::string file = entry.at("file");
  fs::current_path(entry.at("directory").get<std::string>());
  Invocation invocation = parse({nvcc + 1, words.end()});
  invocation.inputs = {file};
  Context context = survey(home, toolkit_for_editors(home, *nvcc), invocation);
  adopt_needed_standard(invocation, context);
  for (const Step& step : make_plan(invocation, context).steps) {
    if (step.name != "host pass" && step.name != "host compiler") continue;
    Words flags = flags_for_editors(with_configurations_read(step.command));
    // Before version 17, clang's default was C++14.
    if (step.is_pass) flags.insert(flags.begin(), {"-std=gnu++17", "--cuda-gpu-arch=sm_75"});
    entry.erase("command");
    entry["arguments"] = Words{step.command.front()} + flags + Words{"-c", file};
    return true;
  }
  return false;
}

json read_database(const fs::path& path) {
  const auto check_depth = [&](int depth, json::parse_event_t, json&) {
    if (depth > deepest_nesting) throw Error("it is nested deeper than a compilation database is");
    return true;
  };
  json database = json::parse(read_file(path, largest_database), check_depth);
  if (!database.is_array()) throw Error("expected a list of commands");
  return database;
}

}  // namespace

int compile_commands_command(const Home& home, Words words) {
  fs::path output = database_name;
  if (const auto flag = std::ranges::find(words, "-o"); flag != words.end() && flag + 1 != words.end()) {
    output = flag[1];
    words.erase(flag, flag + 2);
  }
  if (words.size() != 1 || words[0].starts_with('-'))
    throw Error("usage: cuferry compile-commands [-o FILE] BUILD-FOLDER");
  output = fs::absolute(output);
  const fs::path input = fs::is_directory(words[0]) ? fs::path(words[0]) / database_name : fs::path(words[0]);
  if (!is_present(input)) {
    throw Error("There is no '" + input.string() +
                "'. CMake writes one under -DCMAKE_EXPORT_COMPILE_COMMANDS=ON; for Make, run `bear -- make`.");
  }
  json database;
  std::size_t rewritten = 0;
  try {
    database = read_database(input);
    for (json& entry : database) rewritten += rewrite(entry, home) ? 1 : 0;
  } catch (const std::exception& error) {
    throw Error(input.string() + ": " + error.what());
  }
  // The output may be the input, or a link to the build's own.
  const TemporaryFolder scratch(output.parent_path());
  write_file(scratch.path() / database_name, database.dump(2) + "\n");
  fs::rename(scratch.path() / database_name, output);
  print("Rewrote " + std::to_string(rewritten) + " of " + std::to_string(database.size()) + " commands into " +
        output.string() + "\n");
  return 0;
}

}  // namespace cuferry::driver
