// What every back end asks of a portable module's kernels.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

#include <array>
#include <cstdint>
#include <vector>

namespace cuferry::lowering {

// As NVPTX numbers them. AMD's GPUs have the same numbers.
enum AddressSpace : unsigned {
  generic_space = 0,
  global_space = 1,
  shared_space = 3,
  constant_space = 4,
  local_space = 5
};

// A copy of the list, so that the caller may change the function while it goes through it.
template <class Kind = llvm::Instruction>
llvm::SmallVector<Kind*, 0> instructions_of(llvm::Function& function) {
  llvm::SmallVector<Kind*, 0> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

// `replacement` may be null if nothing uses `old`.
void replace_instruction(llvm::Instruction& old, llvm::Value* replacement);

struct KernelFacts {
  struct Parameter {
    std::uint32_t offset, size;
    llvm::Align alignment;
  };

  std::vector<Parameter> parameters;  // as CUDA packs them
  std::uint32_t parameter_bytes = 0;
  std::uint32_t launch_bound = 0;               // from __launch_bounds__, or 0
  std::uint32_t default_bound = 0;              // the one that its file was compiled with
  std::array<std::uint32_t, 3> cluster_size{};  // from __cluster_dims__, or 0
  std::uint32_t cuda_arch = 0;                  // 75 for sm_75
};

// Makes the default launch bound of a file stay with its kernels through a device link.
void record_launch_bound(llvm::Module& module, unsigned threads);

KernelFacts facts_of(const llvm::Function& kernel);

// A __grid_constant__ parameter is not copied, so all threads see it at one address. This returns what stands for that
// address, for a back end to replace: the parameter itself, or the variable that clang keeps a scalar in, which then
// loses its one store. It returns null for any other parameter, and for a scalar whose address is not needed.
llvm::Value* release_grid_constant(llvm::Argument& parameter);

using Functions = llvm::SetVector<llvm::Function*>;

class Calls {
 public:
  explicit Calls(llvm::Module& module);

  // The function and all that it may call, declarations too.
  Functions reachable_from(llvm::Function& function) const;

 private:
  Functions address_taken_;
};

}  // namespace cuferry::lowering
