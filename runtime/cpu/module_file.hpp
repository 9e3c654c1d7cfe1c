// Recognises and checks a stored module before the dynamic loader, which trusts what it is given, sees it.
#pragma once

#include "abi/cpu_module.h"
#include "runtime/platform/stored_module.hpp"

namespace cuferry::runtime {

class ModuleFile {
 public:
  // Throws Refusal.
  explicit ModuleFile(const ImageSource& source);
  ModuleFile(const ModuleFile&) = delete;

  // One of these may be empty.
  std::string_view bytes() const { return bytes_; }
  std::string_view ir() const { return ir_; }

 private:
  StoredModule stored_;
  std::string_view bytes_, ir_;
};

// The descriptor of a module in a program, with its pointers unset. Nothing if the module cannot be used.
std::optional<cpu::Module> peek_descriptor(const char* image);

}  // namespace cuferry::runtime
