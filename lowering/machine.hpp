// LLVM's optimiser and code generator for one processor.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CodeGen.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>

namespace llvm {
class Function;
class Module;
class TargetMachine;
class Value;
class raw_pwrite_stream;
}  // namespace llvm

namespace cuferry::lowering {

class Machine {
 public:
  struct Description {
    std::string triple;
    std::string processor;
    std::string features;
    std::string added_layout;  // It is appended to the target's own data layout.
    llvm::CodeGenOptLevel level;
    bool traps_where_unreachable = false;
  };

  // LLVM's target for the triple must have been initialised. Throws Failure.
  explicit Machine(Description description);
  ~Machine();

  // Gives the module this machine's triple and data layout.
  void adopt(llvm::Module& module) const;

  bool has(llvm::StringRef feature) const;
  const std::string& triple() const { return description_.triple; }
  const std::string& processor() const { return description_.processor; }
  std::string features() const;  // separated by commas

  // `pipeline` is written as for `opt -passes`.
  void run(llvm::StringRef pipeline, llvm::Function& function);
  void run(llvm::StringRef pipeline, llvm::Module& module);

  // The arguments and instructions that are the same in all active lanes of a GPU's wave.
  using UniformValues = llvm::DenseSet<const llvm::Value*>;
  UniformValues uniform_values(llvm::Function& function);

  // May be called from several threads at once, with modules of different contexts.
  llvm::Error emit(llvm::Module& module, llvm::raw_pwrite_stream& object) const;

 private:
  struct Passes;

  std::unique_ptr<llvm::TargetMachine> create() const;

  const Description description_;
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<Passes> passes_;
};

// Sets one of LLVM's command-line options, which hold for the whole process.
void set_llvm_option(llvm::StringRef name, llvm::StringRef value);

}  // namespace cuferry::lowering
