// What the back end learns about a kernel on its way to the module's descriptor.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/ValueHandle.h>

#include <string>
#include <vector>

#include "abi/cpu_module.h"
#include "lowering/options.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace cuferry::lowering::cpu {

struct Translation {
  llvm::Function* function = nullptr;  // first the body, void(ptr parameters), and in the end Program::run
  ::cuferry::cpu::Program facts{};
  std::uint64_t traits = 0;
};

struct Kernel {
  std::string name;
  llvm::WeakVH record;             // stands for its address until the descriptor is written; null if nothing takes that
  ::cuferry::cpu::Kernel facts{};  // all but its pointers and programs
  std::vector<::cuferry::cpu::Extent> parameters;
  std::vector<::cuferry::cpu::Extent> shared_variables;
  Translation vector;
  Translation scalar;
  std::vector<Translation> variants;

  // Those that have a function.
  llvm::SmallVector<Translation*> translations();
};

// Turns each kernel into a body that reads packed parameters, and each use of its address into its record's.
std::vector<Kernel> take_kernels(llvm::Module& module, const Options& options);

}  // namespace cuferry::lowering::cpu
