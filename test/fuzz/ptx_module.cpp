// Fuzzes the reader of PTX modules and the passes that are only for them. The input is the module's text.
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <memory>

#include "lowering/diagnostics.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/ptx/module/reader.hpp"
#include "test/fuzz/fuzzer.hpp"

namespace cuferry::fuzz {

void try_input(std::string_view input) {
  llvm::LLVMContext context;
  lowering::install_diagnostic_handler(context);
  std::unique_ptr<llvm::Module> module;
  try {
    module = lowering::ptx::read_module(input, "input", {.is_for_back_end = input.size() % 2 == 0}, context);
  } catch (const lowering::ptx::Error& error) {
    return check(error.line() >= 1 && error.line() <= llvm::StringRef(input).count('\n') + 1);
  }
  check(!llvm::verifyModule(*module, &llvm::errs()));
  lowering::recover_pointers(*module);
  lowering::match_ptx_calls(*module);
  check(!llvm::verifyModule(*module, &llvm::errs()));
}

}  // namespace cuferry::fuzz
