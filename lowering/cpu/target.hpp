// The x86-64 processor that code is made for: its LLVM passes and its code generator.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>

#include "lowering/options.hpp"

namespace llvm {
class Function;
class Module;
class TargetMachine;
class raw_pwrite_stream;
}  // namespace llvm

namespace cuferry::lowering::cpu {

class Target {
 public:
  static llvm::Expected<std::unique_ptr<Target>> create(const Options& options);
  explicit Target(std::unique_ptr<llvm::TargetMachine> machine);
  ~Target();

  // Replaces the module's NVPTX triple, layout and function attributes.
  void adopt(llvm::Module& module) const;

  bool has(llvm::StringRef feature) const;
  std::string processor() const;
  std::string features() const;  // separated by commas

  // `pipeline` is written as for `opt -passes`.
  void run(llvm::StringRef pipeline, llvm::Function& function);
  void run(llvm::StringRef pipeline, llvm::Module& module);

  // May be called from several threads at once, with modules of different contexts.
  llvm::Error emit(llvm::Module& module, llvm::raw_pwrite_stream& object) const;

 private:
  struct Passes;
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<Passes> passes_;
};

}  // namespace cuferry::lowering::cpu
