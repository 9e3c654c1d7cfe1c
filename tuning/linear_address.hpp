// An address as a base pointer, plus a sum of scaled integers, plus a constant.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Value.h>

namespace cuferry::tuning {

struct LinearAddress {
  struct Term {
    llvm::Value* value;
    bool is_signed;  // How a value narrower than the address is extended.
    uint64_t scale;
  };

  llvm::Value* base = nullptr;
  llvm::SmallVector<Term, 4> terms;
  uint64_t constant = 0;
};

// Equal to `pointer` in its low `bits` bits, unless `pointer` is poison.
LinearAddress decompose(llvm::Value* pointer, unsigned bits, const llvm::DataLayout& layout);

}  // namespace cuferry::tuning
