// The form in which an object file or a module carries the IR of a source file: bitcode, and the options it was
// compiled with.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <string>
#include <vector>

#include "lowering/options.hpp"

namespace cuferry::lowering {

struct Unit {
  std::string origin;  // the file that it came from, for messages
  Options options;
  llvm::StringRef bitcode;                     // or IR as text, or a PTX module
  bool is_relocatable = true;                  // if not, a link sees none of its functions but the kernels
  std::shared_ptr<const std::string> storage;  // of the bitcode, if that was compressed
};

std::string pack_container(const Unit& unit);

bool is_container(llvm::StringRef bytes);

// `ld -r` concatenates sections, so `bytes` may hold several containers with padding between them.
std::vector<Unit> unpack_containers(llvm::StringRef bytes, const std::string& origin);

}  // namespace cuferry::lowering
