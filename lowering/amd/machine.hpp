// LLVM's optimiser and code generator for one of AMD's architectures.
#pragma once

#include <memory>
#include <string>

#include "lowering/options.hpp"

struct LLVMOpaqueTargetMachine;

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace cuferry::lowering::amd {

class Machine {
 public:
  explicit Machine(const Options& options);

  unsigned wave_size() const { return wave_size_; }
  unsigned isa_version() const { return isa_version_; }  // 9402 for gfx942

  // Gives the module this machine's triple and layout.
  void adopt(llvm::Module& module) const;

  void run(const char* pipeline, llvm::Module& module) const;
  void run(const char* pipeline, llvm::Function& function) const;
  std::string emit(llvm::Module& module) const;

 private:
  std::shared_ptr<LLVMOpaqueTargetMachine> machine_;
  unsigned wave_size_ = 0;
  unsigned isa_version_ = 0;
};

}  // namespace cuferry::lowering::amd
