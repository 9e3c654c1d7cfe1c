// What widen-private-arrays leaves for the emitter to know.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cuferry::lowering::cpu {

// Gang::locals, as the start of private memory.
llvm::Value* emit_locals(llvm::IRBuilderBase& builder);

bool is_private(const llvm::Value& pointer);

// Each lane of this access reaches only its own memory, even if the lane is inactive.
bool is_interleaved(const llvm::Instruction& access);

}  // namespace cuferry::lowering::cpu
