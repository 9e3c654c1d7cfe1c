// Gives each lane of a gang its own copy of the variables that stay in memory.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
class Value;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// Replaces every alloca by arithmetic on the lane and on Gang::locals, and returns how many bytes those need.
std::uint32_t widen_private_arrays(llvm::Function& function, unsigned width);

bool is_private(const llvm::Value& pointer);

}  // namespace cuferry::lowering::cpu
