// Emits the statements of an asm statement or of a module's function, by the one table of instructions.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "lowering/options.hpp"
#include "lowering/ptx/registers.hpp"

namespace cuferry::lowering::ptx {

// Directives are the caller's business.
void emit_statement(const std::vector<Statement>& statements, std::size_t index, Registers& registers,
                    llvm::IRBuilder<>& ir, const Options& options);

}  // namespace cuferry::lowering::ptx
