// What becomes of a pointer in code that has not been optimised: through local variables, into callees and back.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Instructions.h>

namespace cuferry::dialect {

struct PointerUses {
  // It goes where it cannot be followed, so the other fields tell only a part.
  bool escapes = false;
  bool is_written = false;
  bool is_returned = false;
  // The greatest that an access assumes.
  llvm::Align alignment;
};

class PointerTracker {
 public:
  using Values = llvm::SmallPtrSet<const llvm::Value*, 16>;

  // Adds to `derived` the values outside callees that may be based on `pointer`.
  PointerUses follow(const llvm::Value& pointer, Values& derived);
  PointerUses follow(const llvm::Value& pointer);

  // Whether `address` is a local variable that is only ever loaded and stored whole.
  bool is_plain_variable(const llvm::Value* address);

 private:
  PointerUses in_call(const llvm::CallBase& call, const llvm::Use& use);

  llvm::DenseMap<const llvm::Argument*, PointerUses> parameters_;
  llvm::DenseMap<const llvm::AllocaInst*, bool> plain_variables_;
};

// The function whose body a call runs, or null if that may be one that this module does not show.
const llvm::Function* known_callee(const llvm::CallBase& call);

}  // namespace cuferry::dialect
