// What LLVM's intrinsics and atomics, and the lowering's primitives, are called in CUDA C++.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

#include "lowering/ptx/syntax.hpp"

namespace llvm {
class AtomicRMWInst;
class CallInst;
}  // namespace llvm

namespace cuferry::overlay {

// Puts texts[N] in the place of each $N.
std::string fill(llvm::StringRef pattern, llvm::ArrayRef<std::string> texts);

// Patterns over the operands. These throw ptx::Error for what vendors' GPUs cannot do.
std::string call_pattern(const llvm::CallInst& call);
std::string atomic_pattern(const llvm::AtomicRMWInst& update, bool spans_system);

// Whether the call's result depends on the width of a warp.
bool is_warp_operation(const llvm::CallInst& call);

}  // namespace cuferry::overlay
