// Recognises and checks a stored module before the dynamic loader, which trusts what it is given, sees it.
#pragma once

#include "abi/cpu_module.h"
#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

class ModuleFile {
 public:
  // Takes a shared object, or the text that `nvcc -ptx` writes. Refuses anything else with a message.
  explicit ModuleFile(const ImageSource& source);
  ModuleFile(const ModuleFile&) = delete;

  std::string_view bytes() const { return bytes_; }

 private:
  std::string decoded_;
  std::string_view bytes_;
};

// The descriptor of a module in a program, with its pointers unset. Nothing if the module cannot be used.
std::optional<cpu::Module> peek_descriptor(const char* image);

}  // namespace cuferry::runtime
