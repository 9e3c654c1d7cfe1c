#include "overlay/hazards/places.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "overlay/overlay.hpp"

namespace cuferry::overlay {
namespace {

namespace path = llvm::sys::path;

enum class Owner { user, toolkit, replaced_library };

// clang splits a path at the last folder that it has in common with the working one.
std::string path_of(const llvm::DILocation& location) {
  const llvm::StringRef file = location.getFilename(), folder = location.getDirectory();
  const bool is_whole = path::is_absolute(file) || folder.empty() || llvm::sys::fs::equivalent(folder, ".");
  return is_whole ? file.str() : (folder + "/" + file).str();
}

Owner find_owner(llvm::StringRef file) {
  if (file.contains("/include/c++/") || file.contains("/lib/clang/")) return Owner::toolkit;
  for (llvm::StringRef folder = path::parent_path(file); !folder.empty(); folder = path::parent_path(folder)) {
    if (!llvm::sys::fs::exists(folder + "/cuferry/prelude.h")) continue;
    const llvm::StringRef header = file.substr(folder.size());
    return header.starts_with("/cub/") || header.starts_with("/thrust/") ? Owner::replaced_library : Owner::toolkit;
  }
  return Owner::user;
}

Owner owner_of(const llvm::DILocation& location) {
  static llvm::DenseMap<const llvm::DIFile*, Owner> known;
  const auto [entry, is_new] = known.try_emplace(location.getFile());
  if (is_new) entry->second = find_owner(overlay_name(path_of(location)));
  return entry->second;
}

}  // namespace

std::vector<std::string> users_places(const llvm::Instruction& instruction) {
  std::vector<std::string> places;
  for (const llvm::DILocation* at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) {
    if (at->getLine() != 0 && owner_of(*at) == Owner::user) {
      places.push_back(path_of(*at) + "(" + std::to_string(at->getLine()) + ")");
    }
  }
  return places;
}

bool is_users(const llvm::Instruction& instruction) {
  return instruction.getDebugLoc() && owner_of(*instruction.getDebugLoc()) == Owner::user;
}

bool is_from_replaced_library(const llvm::Instruction& instruction) {
  for (const llvm::DILocation* at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) {
    if (owner_of(*at) != Owner::toolkit) return owner_of(*at) == Owner::replaced_library;
  }
  return false;
}

}  // namespace cuferry::overlay
