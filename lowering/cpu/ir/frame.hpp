// The memory in which a gang keeps its values while other gangs run.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstdint>
#include <functional>

namespace cuferry::lowering::cpu {

class Frame {
 public:
  struct Slot {
    llvm::Type* type;
    std::uint64_t offset;
  };

  using Start = std::function<llvm::Value*(llvm::IRBuilderBase&)>;
  using IsAtHand = llvm::function_ref<bool(const llvm::Instruction&)>;

  // `start` gives the frame's address, of which `used` bytes are taken.
  Frame(llvm::Function& function, std::uint64_t used, Start start);

  std::uint32_t size() const;
  std::uint64_t reserve(std::uint64_t bytes, llvm::Align alignment);

  Slot new_slot(llvm::Type* type);
  llvm::Value* load(llvm::IRBuilderBase& builder, Slot slot);
  void store(llvm::IRBuilderBase& builder, Slot slot, llvm::Value* value);

  // A value with a lost use is stored where it is defined and loaded for that use, unless it is cheaper to compute it
  // again from what is at hand everywhere. No other access may touch a slot.
  void keep_values(llvm::function_ref<bool(const llvm::Use&)> is_lost, IsAtHand is_at_hand);

 private:
  llvm::Align alignment_of(llvm::Type* type) const;

  llvm::Function& function_;
  std::uint64_t size_;
  Start start_;
  llvm::MDNode* scope_;  // of the slots
};

// The instruction before which a use needs its value.
llvm::Instruction* place_of(const llvm::Use& use);

}  // namespace cuferry::lowering::cpu
