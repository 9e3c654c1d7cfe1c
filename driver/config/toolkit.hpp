// A toolkit: a folder shaped like NVIDIA's, and the choices that were fixed when it was made.
#pragma once

#include "driver/config/toolchain.hpp"

namespace cuferry::driver {

/// The tree that this program was built or installed into.
struct Home {
  fs::path prefix;

  static Home of_this_program() { return {fs::read_symlink("/proc/self/exe").parent_path().parent_path()}; }

  fs::path program() const { return prefix / "bin/cuferry"; }
  fs::path private_folder() const { return prefix / "lib/cuferry"; }
  fs::path data_folder() const { return prefix / "share/cuferry"; }
  Catalog catalog(const Words& user_folders) const;
};

struct Toolkit {
  static constexpr const char* manifest_name = "toolkit.json";
  /// Has a file for each library of NVIDIA's toolkit that the target lacks, which fails the link that uses it.
  static constexpr const char* placeholder_folder = "lib64/nvidia/current";

  fs::path root;
  std::string target;
  /// Used where a command names none of the target's own.
  Words architectures;
  std::string sdk;
  /// Only where the toolchain has variants: which of its compilers was found.
  std::string compiler;
  /// "13.0.88"
  std::string cuda_version;
  /// What the SDK can compile for, as "75" or "90a", if the target takes NVIDIA's architectures.
  Words capabilities;
  /// CUFERRY_PATH when the toolkit was made, so that it builds the same thing from any shell.
  Words user_folders;

  static Toolkit load(const fs::path& root);
  static bool is_at(const fs::path& folder) { return is_present(folder / manifest_name); }
  /// The text of toolkit.json.
  std::string manifest() const;
  /// 0 for the major version, 1 for the minor, 2 for the build.
  std::string version_part(std::size_t index) const { return split(cuda_version, '.').at(index); }
};

/// Where the programs are of the LLVM that cuferry was built with. Empty if it was built without.
fs::path llvm_folder();

/// The values of `common_placeholders`.
Variables placeholder_values(const Home& home, const Toolkit& toolkit, const Toolchain& toolchain);

}  // namespace cuferry::driver
