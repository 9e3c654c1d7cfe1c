// Code that ends the program with a message.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cuferry::dialect {

// Ends the builder's block.
void stop_host(llvm::IRBuilder<>& builder, const llvm::Twine& message);

}  // namespace cuferry::dialect
