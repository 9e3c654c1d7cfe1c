// Makes a function of each asm statement, with the lowering's table of instructions.
#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <map>
#include <string>

#include "lowering/ptx/translator.hpp"
#include "overlay/ptx/statement.hpp"

namespace cuferry::overlay {

struct Hardware {
  unsigned most_threads = 1024;
  bool has_32_lanes = true;
  bool has_doubles = true;
};

// By operand's number, the text that takes its place.
using Constants = std::map<std::size_t, std::string>;

class Functions {
 public:
  // All statements come at once, as one may use the registers of another.
  Functions(llvm::ArrayRef<Statement> statements, Hardware hardware);

  // An immediate that is not among `constants` is passed like a register. Throws ptx::Error.
  llvm::Function& translate(const Statement& statement, const Constants& constants = {});

  // These come after the last `translate`, since only then is it known which state some statement reads.
  static std::string print(llvm::Function& function);
  std::string print_helpers() const;

 private:
  llvm::Function& call_snippet(const Statement& statement, const Constants& constants);
  void check(const llvm::Function& function) const;

  const Hardware hardware_;
  const lowering::Options options_;
  llvm::LLVMContext context_;
  llvm::Module module_;
  lowering::ptx::Translator translator_;
};

}  // namespace cuferry::overlay
