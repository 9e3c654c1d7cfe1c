// cuferry run: a command for which /usr/local/cuda is the chosen toolkit. bubblewrap gives it a private view of
// /usr/local, which needs no root and changes nothing for other processes. The folders that exist only in that view are
// read-only, since whatever was written to them would vanish with it.
#include <cstdlib>

#include "driver/commands/commands.hpp"
#include "driver/run/process.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/environment.hpp"
#include "driver/toolkit/maker.hpp"

namespace cuferry::driver {
namespace {

const fs::path usual_root = "/usr/local/cuda";

/// An empty /usr/local, filled again with all but its cuda. A mount straight onto a link would cover the link's
/// destination, and one onto an absent path needs the right to make it.
Words view_without_cuda() {
  Words flags{"--dev-bind", "/", "/", "--tmpfs", usual_root.parent_path()};
  for (const fs::path& entry : folder_entries(usual_root.parent_path())) {
    if (entry == usual_root) continue;
    append(flags, fs::is_symlink(entry) ? Words{"--symlink", fs::read_symlink(entry), entry}
                                        : Words{"--dev-bind", entry, entry});
  }
  return flags;
}

/// When the folder is the SDK that the toolkit links to, it must stay, and only its nvcc changes.
Words view_with_covered_nvcc(const Toolkit& toolkit) {
  const fs::path uncovered = usual_root.parent_path() / ".cuda-uncovered";
  Words flags{"--bind",  usual_root, usual_root,         "--bind",   usual_root,
              uncovered, "--tmpfs",  usual_root / "bin", "--setenv", "CUFERRY_UNCOVERED_SDK",
              uncovered};
  for (const fs::path& program : folder_entries(usual_root / "bin")) {
    const fs::path name = "bin" / program.filename();
    append(flags, {"--symlink", (name == "bin/nvcc" ? toolkit.root : uncovered) / name, program});
  }
  return flags + Words{"--remount-ro", usual_root / "bin"};
}

[[noreturn]] void refuse(const std::string& cause, const Toolkit& toolkit) {
  throw Error(cause +
              "\nInstead, override the variable that the build file uses for /usr/local/cuda, usually CUDA_PATH "
              "or CUDA_HOME:\n  make " +
              quote("CUDA_PATH=" + toolkit.root.string()) + " " + quote("CUDA_HOME=" + toolkit.root.string()));
}

}  // namespace

int run_command(const Home& home, Words words) {
  if (!words.empty() && words.front() == "--") words.erase(words.begin());
  if (words.empty()) throw Error("usage: cuferry run COMMAND...");
  const Toolkit toolkit = current_toolkit(home);
  for (const auto& [name, value] : toolkit_environment(toolkit)) {
    value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }
  if (!find_program(words.front())) throw Error("Could not find the program '" + words.front() + "'");
  // Inside another `cuferry run`, the view is there already.
  std::error_code absent;
  if (fs::equivalent(usual_root / "bin/nvcc", toolkit.root / "bin/nvcc", absent)) become(words);

  if (!find_program("bwrap")) refuse("bubblewrap is not installed (Debian: apt install bubblewrap).", toolkit);
  const Words sandbox =
      Words{"bwrap"} + view_without_cuda() +
      (toolkit.sdk == usual_root ? view_with_covered_nvcc(toolkit) : Words{"--symlink", toolkit.root, usual_root}) +
      Words{"--remount-ro", usual_root.parent_path(), "--die-with-parent", "--"};
  if (const Captured trial = capture(sandbox + Words{"true"}); !trial.succeeded) {
    refuse("This system forbids the user namespaces that are needed: " + join(split(trial.errors, '\n'), " "), toolkit);
  }
  become(sandbox + words);
}

}  // namespace cuferry::driver
