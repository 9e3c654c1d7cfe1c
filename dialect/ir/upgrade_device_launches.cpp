// upgrade-device-launches: clang launches from a kernel through the first version of the device runtime's interface,
// which silently drops a launch into cudaStreamTailLaunch or cudaStreamFireAndForget. This pass assumes the calls that
// clang writes for <<<...>>>, and leaves those of the version that nvcc uses.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

llvm::CallInst* as_call_of(llvm::Value* value, llvm::StringRef name, unsigned arguments) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->getName().contains(name) && call->arg_size() == arguments ? call : nullptr;
}

// `launch` takes (kernel, buffer, grid, block, shared bytes, stream). The new buffer needs all but the last, so the
// arguments gather on the stack first.
void upgrade(llvm::CallInst& launch, llvm::CallInst& old_buffer, llvm::StringRef stream_suffix) {
  llvm::Module& module = *launch.getModule();
  llvm::Value* size = old_buffer.getArgOperand(1);
  llvm::IRBuilder<> builder(&*launch.getFunction()->getEntryBlock().getFirstInsertionPt());
  llvm::AllocaInst* arguments = builder.CreateAlloca(builder.getInt8Ty(), size);
  arguments->setAlignment(llvm::Align(64));
  old_buffer.replaceAllUsesWith(arguments);
  old_buffer.eraseFromParent();

  builder.SetInsertPoint(&launch);
  llvm::Type* pointer = builder.getPtrTy();
  llvm::FunctionCallee get_buffer = module.getOrInsertFunction("__cudaCDP2GetParameterBufferV2", pointer, pointer,
                                                               pointer, pointer, builder.getInt32Ty());
  llvm::CallInst* buffer = builder.CreateCall(
      get_buffer, {launch.getArgOperand(0), launch.getArgOperand(2), launch.getArgOperand(3), launch.getArgOperand(4)});
  for (const unsigned dimensions : {1, 2}) {
    for (const llvm::Attribute by_value : launch.getAttributes().getParamAttrs(dimensions + 1)) {
      buffer->addParamAttr(dimensions, by_value);
      buffer->getCalledFunction()->addParamAttr(dimensions, by_value);
    }
  }
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(buffer), launch.getIterator(), false));
  builder.CreateMemCpy(buffer, llvm::Align(4), arguments, arguments->getAlign(), size);
  const std::string name = "__cudaCDP2LaunchDeviceV2" + stream_suffix.str();
  builder.CreateCall(module.getOrInsertFunction(name, builder.getInt32Ty(), pointer, pointer),
                     {buffer, launch.getArgOperand(5)});
  launch.eraseFromParent();
}

}  // namespace

void upgrade_device_launches(llvm::Module& module) {
  const bool per_thread = module.getFunction("__cudaCDP2LaunchDevice_ptsz") != nullptr;
  if (!per_thread && !module.getFunction("__cudaCDP2LaunchDevice")) return;
  std::vector<std::pair<llvm::CallInst*, llvm::CallInst*>> launches;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      llvm::CallInst* launch = as_call_of(&instruction, "cudaLaunchDevice", 6);
      llvm::CallInst* buffer = launch ? as_call_of(launch->getArgOperand(1), "cudaGetParameterBuffer", 2) : nullptr;
      if (buffer && launch->use_empty() && llvm::isa<llvm::ConstantInt>(buffer->getArgOperand(1))) {
        launches.emplace_back(launch, buffer);
      }
    }
  }
  for (const auto& [launch, buffer] : launches) upgrade(*launch, *buffer, per_thread ? "_ptsz" : "");
}

}  // namespace cuferry::dialect
