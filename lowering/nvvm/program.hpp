// The modules that a program gives to libNVVM, made into one that is like clang's.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "passes/runner.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace cuferry::lowering::nvvm {

// Each file is IR, as text or as bitcode.
struct Program {
  std::span<const std::string> modules;
  std::span<const std::string> lazy_modules;  // of which only what the others need is kept
  std::string libdevice;
  std::string cuda_arch;  // such as sm_75
};

// Throws Failure.
std::unique_ptr<llvm::Module> link_program(const Program& program, llvm::LLVMContext& context, passes::Runner& runner);

// The passes of this stage.
void adopt(llvm::Module& module, passes::Runner& runner);

}  // namespace cuferry::lowering::nvvm
