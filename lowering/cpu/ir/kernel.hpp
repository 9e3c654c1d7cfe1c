// What the back end learns about a kernel on its way to the module's descriptor.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/ValueHandle.h>

#include <string>
#include <vector>

#include "abi/cpu_module.h"

namespace llvm {
class Function;
}  // namespace llvm

namespace cuferry::lowering::cpu {

struct Variant {
  llvm::Function* function = nullptr;  // first the body, void(ptr parameters), and in the end Variant::run
  ::cuferry::cpu::Variant facts{};
  std::uint64_t traits = 0;
  unsigned length = 0;            // of a thread's code, without the copies for full gangs
  bool runs_whole_block = false;  // when its body is called for the first gang
  bool has_inner_copy = false;    // from speculate-inner-block
  bool may_lose_to_scalar = false;
};

struct Kernel {
  std::string name;
  llvm::WeakVH record;             // stands for its address until the descriptor is written; null if nothing takes that
  ::cuferry::cpu::Kernel facts{};  // all but its pointers and variants
  std::vector<::cuferry::cpu::Extent> parameters;
  std::vector<::cuferry::cpu::Extent> shared_variables;
  Variant vector;
  Variant scalar;
  std::vector<Variant> specialisations;

  // Those that have a function.
  llvm::SmallVector<Variant*> variants() {
    llvm::SmallVector<Variant*> all{&scalar, &vector};
    llvm::append_range(all, llvm::make_pointer_range(specialisations));
    llvm::erase_if(all, [](const Variant* variant) { return !variant->function; });
    return all;
  }
};

}  // namespace cuferry::lowering::cpu
