// Supplies the functions that device code calls and does not define.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>

#include "lowering/options.hpp"

namespace cuferry::lowering {

void link_library(llvm::Module& module, const Options& options);

// Links nothing. It leaves an intrinsic for what processors have an instruction for, and a call for all other math.
void choose_instructions(llvm::Module& module);

// The approximate functions and rsqrt count too.
bool is_libm_function(llvm::StringRef name);

// Whether it is a function of the library that reads a texture, surface or tensor map of our own runtime.
bool reads_descriptors(const llvm::Function& function);

// The functions that a program may call without defining them: primitives, the library's, and C's math functions.
class ProvidedFunctions {
 public:
  explicit ProvidedFunctions(llvm::LLVMContext& context);

  // Null for every other name.
  llvm::FunctionType* type_of(llvm::StringRef name);

  // Whether the lowering may add calls by this name, so that a program must not define it.
  bool is_reserved(llvm::StringRef name);

 private:
  std::unique_ptr<llvm::Module> library_;
};

}  // namespace cuferry::lowering
