// The form in which an object file carries relocatable device code: bitcode, and the options it was compiled with.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "lowering/options.hpp"

namespace cuferry::lowering {

struct Unit {
  std::string origin;  // the file that it came from, for messages
  Options options;
  llvm::StringRef bitcode;  // or IR as text, or a PTX module
};

std::string pack_container(llvm::StringRef bitcode, const Options& options);

bool is_container(llvm::StringRef bytes);

// `ld -r` concatenates sections, so `bytes` may hold several containers with padding between them.
std::vector<Unit> unpack_containers(llvm::StringRef bytes, const std::string& origin);

}  // namespace cuferry::lowering
