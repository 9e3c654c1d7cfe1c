// Values that must outlast a jump which the program does not have.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace cuferry::lowering::amd {

using Blocks = llvm::SetVector<llvm::BasicBlock*>;

// Those of `among` at whose start the value is live.
llvm::SmallVector<llvm::BasicBlock*> where_live(llvm::Instruction& value, const Blocks& among);

llvm::AllocaInst* new_variable(llvm::Function& function, llvm::Type* type);

void put_in_registers(llvm::Function& function, llvm::ArrayRef<llvm::AllocaInst*> variables);

}  // namespace cuferry::lowering::amd
