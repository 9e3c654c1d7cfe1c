#include "driver/toolkit/environment.hpp"

#include <sstream>

#include "driver/run/process.hpp"
#include "driver/toolkit/discovery.hpp"

namespace cuferry::driver {
namespace {

/// CMake reads CMAKE_TOOLCHAIN_FILE from the environment since 3.21.
bool cmake_ignores_toolchain_variable() {
  int major = 0;
  int minor = 0;
  char dot = 0;
  std::string word;
  std::istringstream(capture({"cmake", "--version"}).output) >> word >> word >> major >> dot >> minor;
  return major == 3 && minor < 21;
}

class Changes {
 public:
  explicit Changes(const Toolkit& toolkit) : root_(toolkit.root) {}

  /// The user's own value is kept aside: it may be the only clue to where an SDK or a toolchain file is.
  void overwrite(const std::string& name, const std::string& below_root = "") {
    const std::string before = environment(name);
    if (!is_ours(before) && before != environment(saved_variable_prefix + name))
      variables_[saved_variable_prefix + name] = before;
    variables_[name] = below_root.empty() ? root_ : root_ / below_root;
  }

  void overwrite_if_set(const std::string& name, const std::string& below_root = "") {
    if (!environment(name).empty()) overwrite(name, below_root);
  }

  /// Takes our earlier entries out of a list of folders, and puts `first` before the rest.
  void lead(const std::string& name, const Words& first) {
    Words entries;
    for (const std::string& folder : first) entries.push_back(root_ / folder);
    const std::string list = environment(name);
    // An empty entry means the current folder, so it stays.
    for (std::size_t start = 0; !list.empty() && start <= list.size();) {
      const std::size_t end = std::min(list.find(':', start), list.size());
      if (const std::string entry = list.substr(start, end - start); !is_ours(entry)) entries.push_back(entry);
      start = end + 1;
    }
    variables_[name] = join(entries, ":");
  }

  /// For lists that a cluster's CUDA module sets, through which the host compiler would find that CUDA first.
  void lead_if_it_has(const std::string& name, const std::string& file, const Words& first) {
    const auto has_file = [&](const std::string& folder) {
      return !is_ours(folder) && is_present(fs::path(folder) / file);
    };
    if (!environment(name).empty())
      lead(name, std::ranges::any_of(split(environment(name), ':'), has_file) ? first : Words{});
  }

  Variables take() { return std::move(variables_); }

 private:
  bool is_ours(const std::string& path) const { return !earlier_.empty() && (path + "/").starts_with(earlier_ + "/"); }

  fs::path root_;
  std::string earlier_ = environment("CUFERRY_TOOLKIT");
  Variables variables_{{"CUFERRY_TOOLKIT", root_}};
};

}  // namespace

Variables toolkit_environment(const Toolkit& toolkit) {
  Changes changes(toolkit);
  changes.lead("PATH",
               cmake_ignores_toolchain_variable() ? Words{"bin", "share/cuferry/cmake-modules/bin"} : Words{"bin"});
  // A program that g++ linked with -lcudart or -lcuda has no other way to find them. Names such as libcublas.so are
  // linker scripts in lib64, so a program that opens one must meet the folder `dlopen` first.
  changes.lead("LD_LIBRARY_PATH",
               is_present(toolkit.root / "lib64/dlopen") ? Words{"lib64/dlopen", "lib64"} : Words{"lib64"});
  changes.lead_if_it_has("CPATH", "cuda_runtime.h", {"include"});
  changes.lead_if_it_has("C_INCLUDE_PATH", "cuda_runtime.h", {"include"});
  changes.lead_if_it_has("CPLUS_INCLUDE_PATH", "cuda_runtime.h", {"include"});
  changes.lead_if_it_has("LIBRARY_PATH", "libcudart.so", {"lib64", "lib64/stubs", Toolkit::placeholder_folder});
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}) changes.overwrite(name);
  // Numba would give NVRTC the headers in /usr/local/cuda.
  changes.overwrite("NUMBA_CUDA_INCLUDE_PATH", "include");
  changes.overwrite("CUDACXX", "bin/nvcc");
  changes.overwrite("CMAKE_TOOLCHAIN_FILE", "share/cuferry/cmake-modules/toolchain.cmake");
  // Setting these for everyone would make CMake warn of old policies.
  for (const char* name :
       {"CUDAToolkit_ROOT", "CUDATOOLKIT_ROOT", "CUDA_TOOLKIT_ROOT_DIR", "CUDA_TOOLKIT_ROOT", "CUDA_TOOLKIT_PATH",
        "CUDA_INSTALL_PATH", "CUDA_DIR", "CUDA_BIN_PATH", "CUDA_INC_PATH", "CUDA_LIB_PATH", "CUDATOOLKIT_HOME"}) {
    changes.overwrite_if_set(name);
  }
  changes.overwrite_if_set("CUDA_NVCC_EXECUTABLE", "bin/nvcc");
  return changes.take();
}

}  // namespace cuferry::driver
