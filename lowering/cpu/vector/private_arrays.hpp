// Gives each lane of a gang its own copy of the variables that stay in memory.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
class Instruction;
class Value;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// Replaces every alloca by arithmetic on the lane and on Gang::locals, and returns how many bytes those need.
std::uint32_t widen_private_arrays(llvm::Function& function, unsigned width);

bool is_private(const llvm::Value& pointer);

// Each lane of this access reaches only its own memory, even if the lane is inactive.
bool is_interleaved(const llvm::Instruction& access);

}  // namespace cuferry::lowering::cpu
