// Makes, moves and exports a module's variables.
#pragma once

#include <llvm/IR/Module.h>

namespace cuferry::lowering::amd {

llvm::GlobalVariable* new_variable(llvm::Module& module, llvm::Type* type, llvm::Constant* value,
                                   const llvm::Twine& name, unsigned space);

// Returns the variable that takes the place of `old`.
llvm::GlobalVariable& move_to_space(llvm::GlobalVariable& old, unsigned space);

// The host will find it by name, and may change it.
void export_symbol(llvm::GlobalVariable& variable);

}  // namespace cuferry::lowering::amd
