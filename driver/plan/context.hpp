// All that planning knows besides the invocation. It is gathered beforehand, so planning touches no file.
#pragma once

#include "driver/config/toolkit.hpp"
#include "driver/plan/predefined_macros.hpp"
#include "driver/support/held_object.hpp"

namespace cuferry::driver {

struct Context {
  Home home;
  Toolkit toolkit;
  Toolchain toolchain;
  FlagMap flag_map;
  Variables variables;

  /// The compiler of CUDA source.
  std::string compiler;
  std::string host_compiler = "gcc";
  std::string host_linker = "g++";
  /// The host compiler's folder of libgcc.a, by which clang finds the same C++ library. Empty if unknown.
  std::string gcc_folder;

  /// NAME=VALUE for each variable that may change what a step makes.
  Words environment;

  fs::path working_folder;
  fs::path intermediate_folder;
  bool colours_diagnostics = false;

  /// The host flags that the compiler was asked about, and did not know.
  Words unknown_host_flags;
  /// The flags that give clang's passes the host compiler's macros.
  MacroFlags macro_flags;
  GccVersion gcc_version;
  /// The architectures of the devices present, for -arch=native.
  Words native_architectures;
  /// Those of the requested names that some other target's toolchain file knows.
  Words foreign_architectures;
  /// The objects and archives to link, -l ones too, that take part in a device link.
  Words relocatable_files;
  /// What those files hold, if the toolchain's device link merges.
  std::vector<HeldObject> held_objects;

  /// What clang needs where the host compiler builds for another kind of processor than this machine's.
  Words cross_flags() const {
    return toolchain.processor == own_processor ? Words{} : Words{"--target=" + toolchain.processor + "-linux-gnu"};
  }
};

}  // namespace cuferry::driver
