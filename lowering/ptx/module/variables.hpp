// The variables of a module that are not on the stack, and their initial values.
#pragma once

#include <llvm/IR/Module.h>

#include "lowering/ptx/module/declarations.hpp"
#include "lowering/ptx/registers.hpp"

namespace cuferry::lowering::ptx {

// Of a definition.
llvm::GlobalValue::LinkageTypes ir_linkage(Linkage linkage);

// Throws if the variable, of any space, is one that PTX does not allow.
void check_variable(const Variable& variable);

// Leaves a definition zero.
Symbol create_variable(const Variable& variable, const llvm::Twine& name, llvm::Module& module);

class Initialisers {
 public:
  explicit Initialisers(llvm::LLVMContext& context);

  // `find` gives what a name in the initialiser stands for, or null. A table of functions gets their signature.
  void apply(const Variable& variable, Symbol& symbol, llvm::function_ref<const Symbol*(llvm::StringRef)> find);

 private:
  llvm::APInt number(const Operand& element, Type type);

  // Constant expressions are evaluated by the instructions' own emitter, which wants a place for code.
  llvm::Module scratch_;
  llvm::BasicBlock* block_;
  std::uint64_t bytes_ = 0;
};

}  // namespace cuferry::lowering::ptx
