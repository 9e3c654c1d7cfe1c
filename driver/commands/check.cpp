// cuferry check: describes the target to cuferry-check, which reads the source and links clang to do so.
#include <nlohmann/json.hpp>

#include "driver/commands/commands.hpp"
#include "driver/run/process.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/discovery.hpp"
#include "driver/toolkit/maker.hpp"

namespace cuferry::driver {
namespace {

int limit(const Toolchain& toolchain, const std::string& name) { return std::stoi(toolchain.limits.at(name)); }

/// A port is planned before the SDK arrives, so a target that is named need not be usable.
Toolkit toolkit_to_check(const Home& home, const std::string& target) {
  if (target.empty()) return current_toolkit(home);
  try {
    return provide_toolkit(home, target);
  } catch (const Error&) {
    if (!contains(home.catalog(Catalog::user_folders()).names("toolchains"), target)) throw;
    return {.target = target, .user_folders = Catalog::user_folders()};
  }
}

/// The toolkit's own headers, the SDK's folders that it wraps whole, and those that the toolchain's flags add.
Words header_folders(const Home& home, const Toolkit& toolkit, const Toolchain& toolchain) {
  if (toolkit.root.empty()) return {};
  Words folders{toolkit.root / "include"};
  const Variables variables = placeholder_values(home, toolkit, toolchain);
  for (const fs::path pattern : expand(toolchain.wrapped_headers, variables)) {
    if (pattern.filename() == "*" && is_present(pattern.parent_path())) folders.push_back(pattern.parent_path());
  }
  bool names_folder = false;
  const auto flags = toolchain.flags.find("cuda");
  for (const std::string& flag : flags == toolchain.flags.end() ? Words{} : expand(flags->second, variables)) {
    if (names_folder || flag.starts_with("-I/")) add_once(folders, flag.substr(names_folder ? 0 : 2));
    names_folder = flag == "-I" || flag == "-isystem";
  }
  return folders;
}

nlohmann::json describe_target(const Home& home, const Toolkit& toolkit) {
  const Catalog catalog = home.catalog(toolkit.user_folders);
  const Toolchain toolchain = Toolchain::load(catalog, toolkit.target);
  Toolchain strictest = toolchain;
  for (const std::string& name : catalog.names("toolchains")) {
    Toolchain other = Toolchain::load(catalog, name);
    // A target that only rehearses another says less to the reader than the real one.
    const auto rank = [](const Toolchain& one) {
      return std::pair(limit(one, "launch-bound"), one.route == Toolchain::Route::lowering);
    };
    if (rank(other) < rank(strictest)) strictest = std::move(other);
  }
  Words renamed;
  for (const auto& [name, flags] : toolchain.linking.renamed_libraries) {
    const auto is_installed = [&](const std::string& flag) {
      const std::string file = toolkit.root / "lib64" / ("lib" + flag.substr(std::min<std::size_t>(flag.size(), 2)));
      return flag.starts_with("-l") && (is_present(file + ".so") || is_present(file + ".a"));
    };
    if (flags.empty() || std::ranges::any_of(flags, is_installed)) renamed.push_back(name);
  }
  return {{"name", toolchain.name},
          {"warp-size", limit(toolchain, "warp-size")},
          {"max-threads", limit(toolchain, "max-threads-per-block")},
          {"launch-bound", limit(toolchain, "launch-bound")},
          {"lowest-bound", limit(strictest, "launch-bound")},
          {"lowest-bound-target", strictest.name},
          {"covers", toolchain.notes.covers},
          {"lacks", toolchain.notes.lacks},
          {"headers", header_folders(home, toolkit, toolchain)},
          {"libraries", Words{toolkit.root / "lib64"}},
          {"renamed-libraries", renamed}};
}

}  // namespace

int check_command(const Home& home, Words words) {
  const std::string usage = "usage: cuferry check [--json] [--target=TARGET] PATH...";
  const bool as_json = take_json_flag(words);
  std::string target;
  Words paths;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with("--target=")) {
      target = word->substr(word->find('=') + 1);
    } else if (*word == "--target" && word + 1 != words.end()) {
      target = *++word;
    } else if (word->starts_with('-')) {
      throw Error("Unknown option '" + *word + "'\n" + usage);
    } else {
      paths.push_back(*word);
    }
  }
  if (paths.empty()) throw Error(usage);
  require_llvm_tool(home, "cuferry-check", "`cuferry check`");
  const std::string description = describe_target(home, toolkit_to_check(home, target)).dump();
  become(Words{home.private_folder() / "cuferry-check", as_json ? "--json" : "--text", description} + paths);
}

}  // namespace cuferry::driver
