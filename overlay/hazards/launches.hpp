// The sizes of block with which a source launches its kernels, where it writes them as numbers.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "dialect/rewrite/tokens.hpp"

namespace cuferry::overlay {

// By a kernel's name, its largest block. A kernel is absent if its name has any other use than in a declaration or in
// `name<<<grid, NUMBER`, since its address may then be launched in any shape.
llvm::StringMap<unsigned> find_largest_blocks(llvm::ArrayRef<dialect::LexedFile> files);

}  // namespace cuferry::overlay
