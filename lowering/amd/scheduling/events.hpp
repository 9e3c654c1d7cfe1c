// The instructions through which a thread depends on others.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Instructions.h>

namespace cuferry::lowering::amd {

enum class Meeting {
  none,
  warp_operation,  // Its lanes may come from different places.
  aligned,         // The program sees to it that a whole warp comes together, as to a matrix instruction.
  block_barrier,   // for all threads of the block or grid that are left
  named_barrier,   // for some warps
};

Meeting meeting_of(const llvm::Instruction& instruction);

// Null if the instruction has no one address.
const llvm::Value* accessed_address(const llvm::Instruction& access);

// A return, or PTX's exit.
bool is_exit(const llvm::Instruction& instruction);

// Marks a call of a function that polls.
inline constexpr char polls_attribute[] = "cuferry-polls";

// Whether it may see what another thread does meanwhile, or lets a load do so.
bool is_poll(const llvm::Instruction& instruction);

// Whether another thread may see what it writes.
bool is_public_write(const llvm::Instruction& instruction);

// Tells the writes to arrays that the kernel also reads. CUDA does not promise that a thread's last writes are seen
// behind a barrier that it has left by exiting. That is a favour, for which two pointer parameters are taken to be two
// arrays.
class ReadBack {
 public:
  explicit ReadBack(const llvm::Function& kernel);
  bool operator()(const llvm::Instruction& write) const;

 private:
  llvm::SmallPtrSet<const llvm::Value*, 8> arrays_;  // Null stands for any.
};

// The call of active_mask of whose lanes the operation's mask is a subset, or null.
const llvm::Instruction* active_mask_of(const llvm::Instruction& operation);

// The operation's mask, without conversions between widths.
const llvm::Value* mask_of(const llvm::Instruction& operation);

}  // namespace cuferry::lowering::amd
