// Code that differs between the lanes of a wave, written from tables of what each lane needs.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>
#include <map>

namespace cuferry::lowering::amd::matrix {

// A number for each lane, or `any` where it does not matter.
struct LaneTable : std::array<int, 64> {
  static constexpr int any = -1;
  LaneTable() : array() { fill(any); }
};

llvm::Value* ballot(llvm::IRBuilder<>& builder, llvm::Value* predicate, unsigned wave_size);

class Lanes {
 public:
  // What depends on the lane alone is computed before `start`.
  Lanes(llvm::Instruction& start, unsigned wave_size);

  unsigned size() const { return size_; }

  llvm::Value* number(const LaneTable& table);
  // The table has zeros and ones.
  llvm::Value* condition(const LaneTable& table);
  // For each lane, the value that the table names. It is poison if there are none.
  llvm::Value* choose(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> values, const LaneTable& table);
  // `word` as the lanes in the table hold it.
  llvm::Value* read(llvm::IRBuilder<>& builder, llvm::Value* word, const LaneTable& table);

  struct Source {
    llvm::Value* word = nullptr;  // none if any will do
    unsigned lane = 0;
  };
  // Makes `count` words, with few shuffles. Every lane of the wave must be active.
  llvm::SmallVector<llvm::Value*, 8> gather(llvm::IRBuilder<>& builder, unsigned count,
                                            llvm::function_ref<Source(unsigned word, unsigned lane)> source_of);

 private:
  llvm::IRBuilder<> start_;
  unsigned size_;
  llvm::Value* lane_;
  std::map<LaneTable, llvm::Value*> numbers_, conditions_;
};

}  // namespace cuferry::lowering::amd::matrix
