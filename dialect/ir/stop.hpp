// Code that ends the program with a message.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cuferry::dialect {

// Both end the builder's block. The first fails like a device assertion, so the launch returns cudaErrorAssert.
void stop_device(llvm::IRBuilder<>& builder, llvm::StringRef assertion, llvm::StringRef function);
void stop_host(llvm::IRBuilder<>& builder, const llvm::Twine& message);

}  // namespace cuferry::dialect
