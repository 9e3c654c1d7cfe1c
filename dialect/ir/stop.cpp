// Where nvcc leaves the result of a call undefined, we stop the program.
#include "dialect/ir/stop.hpp"

#include <llvm/IR/Module.h>

#include <string>

namespace cuferry::dialect {

void stop_device(llvm::IRBuilder<>& builder, llvm::StringRef assertion, llvm::StringRef function) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Type* pointer = builder.getPtrTy();
  const llvm::FunctionCallee fail = module.getOrInsertFunction("__assertfail", builder.getVoidTy(), pointer, pointer,
                                                               builder.getInt32Ty(), pointer, builder.getInt64Ty());
  builder.CreateCall(fail,
                     {builder.CreateGlobalString(assertion), builder.CreateGlobalString(module.getSourceFileName()),
                      builder.getInt32(0), builder.CreateGlobalString(function), builder.getInt64(1)});
  builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
  builder.CreateUnreachable();
}

void stop_host(llvm::IRBuilder<>& builder, const llvm::Twine& message) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const std::string line = (module.getSourceFileName() + ": " + message + "\n").str();
  const llvm::FunctionCallee write = module.getOrInsertFunction("write", builder.getInt64Ty(), builder.getInt32Ty(),
                                                                builder.getPtrTy(), builder.getInt64Ty());
  builder.CreateCall(write, {builder.getInt32(2), builder.CreateGlobalString(line), builder.getInt64(line.size())});
  builder.CreateCall(module.getOrInsertFunction("abort", builder.getVoidTy()));
  builder.CreateUnreachable();
}

}  // namespace cuferry::dialect
