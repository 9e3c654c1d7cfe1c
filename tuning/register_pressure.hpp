// An estimate of the registers that a function needs, for the passes that spend more of them.
#pragma once

#include <llvm/IR/Function.h>

namespace cuferry::tuning {

// The 32-bit registers that a value fills.
unsigned registers_for(const llvm::Value& value, const llvm::DataLayout& layout);

// The most registers that hold live values at one time. A function too long to ask about has the greatest count.
unsigned register_pressure(const llvm::Function& function);

}  // namespace cuferry::tuning
