// Which memory a pointer may point into.
#pragma once

#include <llvm/IR/Function.h>

namespace cuferry::lowering::cpu {

// Whether the pointer is known to point into shared memory.
bool is_shared(const llvm::Value& pointer);

// Whether the function's own code does.
bool uses_shared_memory(llvm::Function& function);

// Whether every object that the pointer may be based on passes the test.
bool comes_only_from(const llvm::Value* pointer, llvm::function_ref<bool(const llvm::Value*)> test);

// The next two are for the body of a kernel, whose only argument is its packed parameters.
bool is_global_object(const llvm::Value* object);
bool may_be_global(const llvm::Value* pointer);

}  // namespace cuferry::lowering::cpu
