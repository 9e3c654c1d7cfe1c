// Functions that may be referred to but never called. Where nvcc leaves the result undefined, a call stops the program.
#include "dialect/ir/stop.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

// Fails like a device assertion: the message is printed, and the launch returns cudaErrorAssert.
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

}  // namespace

void stop_host(llvm::IRBuilder<>& builder, const llvm::Twine& message) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const std::string line = (module.getSourceFileName() + ": " + message + "\n").str();
  const llvm::FunctionCallee write = module.getOrInsertFunction("write", builder.getInt64Ty(), builder.getInt32Ty(),
                                                                builder.getPtrTy(), builder.getInt64Ty());
  builder.CreateCall(write, {builder.getInt32(2), builder.CreateGlobalString(line), builder.getInt64(line.size())});
  builder.CreateCall(module.getOrInsertFunction("abort", builder.getVoidTy()));
  builder.CreateUnreachable();
}

void define_missing_virtuals(llvm::Module& module) {
  for (const char* name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
    llvm::Function* function = module.getFunction(name);
    if (!function || !function->isDeclaration()) continue;
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", function));
    stop_device(builder, "a virtual function that is called has a definition", name);
  }
}

void define_wrong_side_functions(llvm::Module& module, bool device) {
  for (llvm::Function& function : module) {
    if (function.getSection() != wrong_side_section) continue;
    function.deleteBody();
    function.setSection("");
    function.setComdat(nullptr);
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    // What the declaration promised does not hold for this body.
    function.removeFnAttr(llvm::Attribute::Memory);
    function.removeFnAttr(llvm::Attribute::WillReturn);
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &function));
    const std::string name = llvm::demangle(function.getName());
    if (device) {
      stop_device(builder, "a __host__ function is not called on the device", name);
    } else {
      stop_host(builder, "the __device__ function " + name + " was called on the host");
    }
  }
}

}  // namespace cuferry::dialect
