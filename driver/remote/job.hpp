// One of clang's passes, packed with every file that it reads. Preprocessed text would be smaller, but loses macros in
// pragmas, columns in debug information and the prelude's boundary; a job gives the very bytes of a local compilation.
#pragma once

#include "driver/support/text.hpp"

namespace cuferry::driver {

struct Job {
  /// clang's -cc1 command, into which its driver has put all that it learnt about the sender's machine.
  Words command;
  /// What `software_digest` gave where the job was made.
  std::string software;
  std::string working_folder;
  /// The real path of each path that clang used.
  Variables files;
  /// By real path.
  Variables contents;

  std::string pack() const;
  static Job unpack(std::string_view bytes);
};

/// Stands for what `command` takes from the machine that runs it: the compiler, cuferry's plugins and bitcode
/// libraries.
std::string software_digest(const Words& command, const std::string& private_folder);

}  // namespace cuferry::driver
