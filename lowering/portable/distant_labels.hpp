// Branches from one asm statement to a label in another.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <utility>

#include "lowering/ptx/translator.hpp"

namespace cuferry::lowering {

using PtxCall = std::pair<llvm::CallInst*, ptx::Snippet>;

// `calls` are those of one function, in the order of its source. This gives their snippets exits and entries, and the
// function the edges between them. A branch whose label it does not find is left for the translator to report.
void connect_distant_labels(llvm::MutableArrayRef<PtxCall> calls);

}  // namespace cuferry::lowering
