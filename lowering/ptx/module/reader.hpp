// Reads a whole module of PTX text, and gives the kind of IR that clang's device pass does.
#pragma once

#include <memory>

#include "lowering/options.hpp"
#include "lowering/ptx/syntax.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace cuferry::lowering::ptx {

// Whether the first thing after blanks and comments is a directive. No other input of the lowering starts so.
bool is_module(llvm::StringRef text);

// Throws Error, always with a line. Instructions carry their lines in `origin` as debug information.
std::unique_ptr<llvm::Module> read_module(llvm::StringRef text, llvm::StringRef origin, const Options& options,
                                          llvm::LLVMContext& context);

}  // namespace cuferry::lowering::ptx
