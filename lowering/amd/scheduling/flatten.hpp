// Copies of kernels that hold, in their own body, every place where their threads meet or wait.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

#include "lowering/kernels.hpp"
#include "lowering/machine.hpp"
#include "lowering/options.hpp"

namespace cuferry::lowering::amd {

// Recursive functions, and the copy that stands for each in one kernel.
using Recursions = llvm::MapVector<const llvm::Function*, llvm::Function*>;

// The copies are in the module while this lasts. It changes no function of the program.
class Flattener {
 public:
  struct Flat {
    llvm::Function* body;
    bool has_own_stack;  // Recursion has become jumps, and the stack's overflow a trap.
  };

  Flattener(llvm::Module& module, const Options& options, Machine& machine);
  ~Flattener();

  bool meets_or_polls(const llvm::Function& function) const { return concerned_.contains(&function); }

  Flat flatten(llvm::Function& kernel);

 private:
  llvm::SmallVector<llvm::Function*, 1> callees_of(const llvm::CallInst& call) const;
  void add_callers(llvm::DenseSet<const llvm::Function*>& functions) const;
  llvm::Function& copy_of(llvm::Function& function);
  llvm::Function& inlined(llvm::Function& function);
  Functions called_from(llvm::Function& function);
  bool meets_or_waits(llvm::Function& function);
  void absorb_calls(llvm::Function& body, Recursions& recursions);

  llvm::Module& module_;
  const Options& options_;
  Machine& machine_;
  Functions address_taken_, copies_;
  llvm::DenseSet<const llvm::Function*> polling_, concerned_;  // by themselves, or through a call
  llvm::DenseSet<const llvm::Function*> recursive_;            // at least one function of each cycle of direct calls
  llvm::DenseMap<const llvm::Function*, llvm::Function*> inlined_;
  llvm::DenseMap<const llvm::Function*, bool> meets_or_waits_;
};

// Moves the copies into the kernel, and makes jumps of the calls of those functions.
void embed_recursions(llvm::Function& kernel, const Recursions& recursions);

}  // namespace cuferry::lowering::amd
