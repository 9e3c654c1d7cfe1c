// define-string-functions: the C++ library's constexpr code, such as std::string_view and std::equal, calls strlen,
// memcmp and memchr as built-in functions, which a device has no library for. nvcc builds such a kernel. This pass
// assumes that a declaration with one of those names means C's function. It leaves each defined as a loop over bytes.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <utility>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

// Given a byte of the first argument and its index: whether the loop ends there, and what the function then returns.
using ByteTest = llvm::function_ref<std::pair<llvm::Value*, llvm::Value*>(llvm::Value* byte, llvm::Value* index)>;

llvm::Value* byte_at(llvm::IRBuilder<>& builder, llvm::Value* bytes, llvm::Value* index) {
  return builder.CreateLoad(builder.getInt8Ty(), builder.CreatePtrAdd(bytes, index));
}

// The function returns zero once it has seen `count` bytes.
void define_byte_loop(llvm::Function& function, llvm::IRBuilder<>& builder, llvm::Value* count, ByteTest test) {
  const auto block = [&] { return llvm::BasicBlock::Create(function.getContext(), "", &function); };
  llvm::BasicBlock* entry = block();
  llvm::BasicBlock* head = block();
  llvm::BasicBlock* body = block();
  llvm::BasicBlock* exit = block();
  builder.SetInsertPoint(entry);
  builder.CreateBr(head);

  builder.SetInsertPoint(head);
  llvm::PHINode* index = builder.CreatePHI(count->getType(), 2);
  index->addIncoming(llvm::Constant::getNullValue(count->getType()), entry);
  builder.CreateCondBr(builder.CreateICmpEQ(index, count), exit, body);

  builder.SetInsertPoint(body);
  const auto [ends, found] = test(byte_at(builder, function.getArg(0), index), index);
  index->addIncoming(builder.CreateAdd(index, llvm::ConstantInt::get(count->getType(), 1)), body);
  builder.CreateCondBr(ends, exit, head);

  builder.SetInsertPoint(exit);
  llvm::PHINode* result = builder.CreatePHI(function.getReturnType(), 2);
  result->addIncoming(llvm::Constant::getNullValue(function.getReturnType()), head);
  result->addIncoming(found, body);
  builder.CreateRet(result);
}

}  // namespace

void define_string_functions(llvm::Module& module, bool relocatable) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type* pointer = builder.getPtrTy();
  llvm::Type* size = builder.getInt64Ty();
  llvm::Type* integer = builder.getInt32Ty();
  const auto undefined = [&](llvm::StringRef name, llvm::Type* result, llvm::ArrayRef<llvm::Type*> parameters) {
    llvm::Function* function = module.getFunction(name);
    const llvm::FunctionType* type = llvm::FunctionType::get(result, parameters, /*isVarArg=*/false);
    if (!function || !function->isDeclaration() || function->getFunctionType() != type) function = nullptr;
    // Another file's own definition prevails.
    if (function) function->setLinkage(relocatable ? llvm::Function::WeakAnyLinkage : llvm::Function::InternalLinkage);
    return function;
  };

  if (llvm::Function* function = undefined("strlen", size, {pointer})) {
    define_byte_loop(
        *function, builder, llvm::Constant::getAllOnesValue(size),
        [&](llvm::Value* byte, llvm::Value* index) { return std::pair(builder.CreateIsNull(byte), index); });
  }
  if (llvm::Function* function = undefined("memcmp", integer, {pointer, pointer, size})) {
    define_byte_loop(*function, builder, function->getArg(2), [&](llvm::Value* byte, llvm::Value* index) {
      llvm::Value* other = builder.CreateZExt(byte_at(builder, function->getArg(1), index), integer);
      llvm::Value* difference = builder.CreateSub(builder.CreateZExt(byte, integer), other);
      return std::pair(builder.CreateIsNotNull(difference), difference);
    });
  }
  if (llvm::Function* function = undefined("memchr", pointer, {pointer, integer, size})) {
    define_byte_loop(*function, builder, function->getArg(2), [&](llvm::Value* byte, llvm::Value* index) {
      llvm::Value* matches = builder.CreateICmpEQ(byte, builder.CreateTrunc(function->getArg(1), byte->getType()));
      return std::pair(matches, builder.CreatePtrAdd(function->getArg(0), index));
    });
  }
}

}  // namespace cuferry::dialect
