// Finds the relocatable device code in the files of a link.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>
#include <vector>

#include "lowering/link/container.hpp"

namespace cuferry::lowering {

// The constructor of a relocatable object calls a function of this name followed by the object's module id.
inline constexpr llvm::StringLiteral registration_prefix = "__cudaRegisterLinkedBinary";

struct LinkInputs {
  std::vector<Unit> units;
  std::vector<std::string> module_ids;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> storage;  // what the units' bitcode points into
};

std::unique_ptr<llvm::MemoryBuffer> read_file(const std::string& path);

// As NVIDIA's nvlink does, takes every member of an archive, and leaves out objects that an earlier device link
// among the inputs has already served. Files of other kinds are the host linker's business. A PTX module has no
// options of its own, and gets these.
LinkInputs read_link_inputs(const std::vector<std::string>& paths, const Options& options = {});

}  // namespace cuferry::lowering
