#include "driver/toolkit/maker.hpp"

#include <cstdlib>

#include "driver/support/error.hpp"
#include "driver/toolkit/discovery.hpp"
#include "driver/toolkit/layout.hpp"
#include "driver/toolkit/tools.hpp"

namespace cuferry::driver {
namespace {

fs::path shipped_root(const Home& home, const std::string& target) { return home.prefix / "toolkits" / target; }

fs::path user_toolkits() {
  const fs::path data = user_folder("XDG_DATA_HOME", ".local/share");
  if (data.empty()) throw Error("This toolkit has to be made first; set HOME or XDG_DATA_HOME");
  return data / "cuferry/toolkits";
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  return path.string().starts_with((folder / "").string());
}

/// Fills a folder that then becomes the toolkit's root.
class Builder {
 public:
  Builder(const Home& home, const Toolkit& toolkit, fs::path folder)
      : home_(home), toolkit_(toolkit), folder_(std::move(folder)) {}

  void build(const Toolchain& toolchain) const {
    link("bin/cuferry", home_.program());
    link("share/cuferry/cmake-modules", home_.data_folder() / "cmake-modules");
    // find_package(CUDA) looks here, by way of PATH, when CMake no longer has the module.
    link("share/cmake/CUDA", home_.data_folder() / "cmake-modules/config");
    write_launcher();
    for (const auto& [name, entry] : lay_out(toolchain, placeholder_values(home_, toolkit_, toolchain))) {
      fs::create_directories((folder_ / name).parent_path());
      entry.text.empty() ? link(name, entry.destination) : write_file(folder_ / name, entry.text);
    }
    for (const char* tool : small_tools) {
      const fs::path program = folder_ / "bin" / tool;
      if (!toolchain.takes_cuda_architectures() && !is_present(program))
        fs::copy_file(home_.private_folder() / "launcher", program);
    }
    // CMake does not accept a toolkit without this folder.
    if (!fs::is_symlink(folder_ / "nvvm")) fs::create_directories(folder_ / "nvvm/libdevice");
    // Meson passes over a toolkit whose include is a link, unless it has this file.
    write_file(folder_ / "version.txt", "CUDA Version " + toolkit_.cuda_version + "\n");
    write_file(folder_ / Toolkit::manifest_name, toolkit_.manifest());
  }

 private:
  /// Links within the prefix are relative, so that it can move.
  void link(const fs::path& name, const fs::path& destination) const {
    const bool moves_along = is_inside(toolkit_.root, home_.prefix) && is_inside(destination, home_.prefix);
    fs::create_directories((folder_ / name).parent_path());
    fs::create_symlink(moves_along ? destination.lexically_relative((toolkit_.root / name).parent_path()) : destination,
                       folder_ / name);
  }

  /// ccache knows a compiler by its size and time, or by its content, so each toolkit's nvcc differs in all three.
  void write_launcher() const {
    const std::string identity = toolkit_.manifest() + digest({read_file(home_.program())});
    const auto spread = std::stoul(digest({identity}).substr(12), nullptr, 16);
    const fs::path launcher = folder_ / "bin/nvcc";
    write_file(launcher, read_file(home_.private_folder() / "launcher") + identity + std::string(spread % 16381, '\n'));
    fs::permissions(launcher, fs::status(home_.program()).permissions());
    fs::last_write_time(launcher, fs::last_write_time(home_.program()) - std::chrono::seconds(spread));
  }

  const Home& home_;
  const Toolkit& toolkit_;
  fs::path folder_;
};

/// The root appears whole or not at all, also when several shells ask for it at once.
void make(const Home& home, const Toolkit& toolkit, const Toolchain& toolchain) {
  fs::create_directories(toolkit.root.parent_path());
  const TemporaryFolder scratch(toolkit.root.parent_path());
  Builder(home, toolkit, scratch.path() / "root").build(toolchain);
  std::error_code failure;
  fs::rename(scratch.path() / "root", toolkit.root, failure);
  if (!Toolkit::is_at(toolkit.root))
    throw Error("Could not make '" + toolkit.root.string() + "': " + failure.message());
}

std::string checked_architecture(const std::string& name, const Toolkit& toolkit, const Toolchain& toolchain) {
  Words known = toolchain.architectures.names;
  for (const std::string& capability : toolkit.capabilities)
    append(known, {"sm_" + capability, "compute_" + capability});
  std::string own = toolchain.takes_cuda_architectures() ? name : toolchain.own_architecture(name);
  if (contains(known, own)) return own;
  std::erase_if(known, [](const std::string& word) { return word.starts_with("compute_"); });
  throw Error("Target " + toolchain.name + " has no architecture '" + name + "'; it has " + join(known, ", "));
}

/// Code for the default architecture would not run on another GPU, so it never stands in for one without a word.
Words present_architectures(const Toolchain& toolchain, const Variables& variables) {
  Words usable;
  Words unknown;
  for (const std::string& name : architectures_of(find_devices(toolchain, variables))) {
    const std::string own = toolchain.own_architecture(name);
    // A vendor's compiler is newer than our list of names, and says so itself if it does not know one.
    const bool is_usable = !own.empty() || toolchain.route == Toolchain::Route::commands;
    add_once(is_usable ? usable : unknown, own.empty() ? name : own);
  }
  const std::string remedy = "name one as in `source env.sh " + toolchain.name + ":ARCH`";
  if (!unknown.empty()) {
    const std::string fault = "Target " + toolchain.name + " cannot build for this machine's " + join(unknown, ", ");
    if (usable.empty()) throw Error(fault + ". Choose its vendor's compiler, or for another machine " + remedy);
    print_error("cuferry: warning: " + fault + "\n");
  } else if (usable.empty() && !toolchain.devices.query.empty() && hardware_is_present(toolchain)) {
    print_error("cuferry: warning: the GPU's architecture could not be told, so code is built for " +
                join(toolchain.architectures.defaults, ", ") + "; " + remedy + "\n");
  }
  return usable;
}

}  // namespace

std::string default_target(const Home& home) {
  const Catalog catalog = home.catalog(Catalog::user_folders());
  std::string best;
  int best_priority = 0;
  for (const std::string& name : catalog.names("toolchains")) {
    const Toolchain toolchain = Toolchain::load(catalog, name);
    if (toolchain.priority <= best_priority || !hardware_is_present(toolchain)) continue;
    try {
      find_compiler(toolchain, placeholder_values(home, describe_toolkit(home, toolchain), toolchain));
      best = name;
      best_priority = toolchain.priority;
    } catch (const Error& error) {
      print_error("cuferry: passing over target " + name + ": " + error.what() + "\n");
    }
  }
  if (best.empty()) throw Error("No target is usable here; `cuferry targets` says why");
  return best;
}

Toolkit provide_toolkit(const Home& home, const std::string& choice) {
  const std::size_t colon = std::min(choice.find(':'), choice.size());
  const std::string target = choice.empty() ? default_target(home) : choice.substr(0, colon);
  const Catalog catalog = home.catalog(Catalog::user_folders());
  if (const Words targets = catalog.names("toolchains"); !contains(targets, target)) {
    throw Error("Unknown target '" + target + "'" + suggestion(target, targets) + " (targets: " + join(targets, ", ") +
                ")");
  }
  const Toolchain toolchain = Toolchain::load(catalog, target);
  FlagMap::load(catalog, toolchain.flag_map);
  Toolkit toolkit = describe_toolkit(home, toolchain);
  const Variables variables = placeholder_values(home, toolkit, toolchain);
  find_compiler(toolchain, variables);

  const Words names = colon < choice.size() ? split(choice.substr(colon + 1), ',') : Words{};
  // NVIDIA's default carries PTX, which suits any GPU; other vendors' code must be made for the device.
  if (names.empty() && !toolchain.takes_cuda_architectures()) {
    toolkit.architectures = present_architectures(toolchain, variables);
  }
  for (const std::string& name : names) add_once(toolkit.architectures, checked_architecture(name, toolkit, toolchain));

  toolkit.root = shipped_root(home, target);
  if (Toolkit::is_at(toolkit.root) && Toolkit::load(toolkit.root).manifest() == toolkit.manifest() &&
      has_present_components(toolkit.root, toolchain, variables))
    return toolkit;
  Words identity{home.prefix, toolkit.manifest(), CUFERRY_VERSION};
  identity.insert(identity.end(), std::begin(small_tools), std::end(small_tools));
  for (const auto& [name, entry] : lay_out(toolchain, variables))
    append(identity, {name, entry.destination, entry.text});
  // Commas in the name would split the -I and -L that hold it.
  toolkit.root = user_toolkits() / join(Words{target} + toolkit.architectures + Words{digest(identity).substr(8)}, "-");
  if (!Toolkit::is_at(toolkit.root)) make(home, toolkit, toolchain);
  return toolkit;
}

Toolkit current_toolkit(const Home& home) {
  const std::string chosen = environment("CUFERRY_TOOLKIT");
  return chosen.empty() ? provide_toolkit(home, "") : Toolkit::load(chosen);
}

void ship_toolkits(const Home& home) {
  // What is shipped is the same whoever builds it.
  unsetenv("CUFERRY_CUDA_VERSION");
  const Catalog catalog = home.catalog({});
  for (const std::string& target : catalog.names("toolchains")) {
    Toolchain toolchain = Toolchain::load(catalog, target);
    // A component's files are added when the target is chosen, by which time all of ours are built.
    toolchain.notes.components.clear();
    fs::remove_all(shipped_root(home, target));
    Toolkit toolkit;
    try {
      toolkit = describe_toolkit(home, toolchain);
    } catch (const Error&) {
      continue;  // It is made when the user has the SDK and chooses the target.
    }
    toolkit.root = shipped_root(home, target);
    toolkit.user_folders.clear();
    make(home, toolkit, toolchain);
  }
}

}  // namespace cuferry::driver
