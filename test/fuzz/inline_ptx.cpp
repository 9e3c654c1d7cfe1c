// Fuzzes the PTX parser and every instruction's translation. The input is the text of an asm statement after a line of
// its constraints: "hrlfd", or p for a pointer, in upper case for a result. A g there chooses a GPU as the platform.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include "lowering/ptx/translator.hpp"
#include "test/fuzz/fuzzer.hpp"

namespace cuferry::fuzz {
namespace {

llvm::FunctionType* signature(llvm::StringRef constraints, llvm::IRBuilder<>& ir) {
  const std::array<llvm::Type*, 6> types{ir.getInt16Ty(), ir.getInt32Ty(),  ir.getInt64Ty(),
                                         ir.getFloatTy(), ir.getDoubleTy(), ir.getPtrTy()};
  std::vector<llvm::Type*> results;
  std::vector<llvm::Type*> arguments;
  for (const char letter : constraints.take_front(32)) {
    const std::size_t index = llvm::StringRef("hrlfdpHRLFDP").find(letter);
    if (index != llvm::StringRef::npos) (index < 6 ? arguments : results).push_back(types[index % 6]);
  }
  llvm::Type* result = results.empty() ? ir.getVoidTy() : results.front();
  if (results.size() > 1) result = llvm::StructType::get(ir.getContext(), results);
  return llvm::FunctionType::get(result, arguments, false);
}

}  // namespace

void try_input(std::string_view input) {
  const auto [constraints, text] = llvm::StringRef(input).split('\n');
  llvm::LLVMContext context;
  llvm::Module module("input", context);
  llvm::IRBuilder<> ir(context);
  llvm::FunctionType* type = signature(constraints, ir);
  auto* caller = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, "caller", module);
  ir.SetInsertPoint(llvm::BasicBlock::Create(context, "", caller));
  const llvm::SmallVector<llvm::Value*> arguments(llvm::make_pointer_range(caller->args()));
  llvm::CallInst* call = ir.CreateCall(module.getOrInsertFunction("statement", type), arguments);
  ir.CreateRet(type->getReturnType()->isVoidTy() ? nullptr : call);

  const lowering::Options options{.platform = constraints.contains('g') ? "amd" : "cpu"};
  try {
    lowering::ptx::Translator translator(options);
    const lowering::ptx::Snippet snippet{text.str()};
    translator.preview(snippet);
    translator.replace(*call, snippet);
  } catch (const lowering::ptx::Error&) {
    return;
  }
  check(!llvm::verifyModule(module, &llvm::errs()));
}

}  // namespace cuferry::fuzz
