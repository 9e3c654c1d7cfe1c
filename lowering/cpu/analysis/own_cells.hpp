// Whether accesses stay with memory that each thread has to itself.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <cstdint>
#include <optional>

namespace cuferry::lowering::cpu {

struct Access {
  llvm::Instruction* instruction;
  llvm::Value* address;
  std::optional<std::int64_t> bytes;
  bool writes;
};

class OwnCells {
 public:
  explicit OwnCells(llvm::Function& body);

  // Whether all are to one record, whose place differs from thread to thread.
  bool has_all(llvm::ArrayRef<Access> accesses);

 private:
  // A bit for each axis of threadIdx of which the value holds a multiple. Nothing if it depends on the thread or on a
  // loop in any other way.
  std::optional<unsigned> axes_in(const llvm::Value* value);
  std::optional<unsigned> find_axes(const llvm::Instruction& instruction);

  unsigned axes_read_ = 0;
  llvm::DenseMap<const llvm::Value*, std::optional<unsigned>> known_;
};

}  // namespace cuferry::lowering::cpu
