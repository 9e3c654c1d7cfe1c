// Each distinct snippet becomes a function once, and is inlined at each of its calls.
#include "lowering/ptx/translator.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/ptx/emitter.hpp"
#include "lowering/ptx/statements.hpp"

namespace cuferry::lowering::ptx {
namespace {

void emit_snippet(const Snippet& snippet, Registers& registers, llvm::IRBuilder<>& ir, const Options& options) {
  llvm::Function* function = ir.GetInsertBlock()->getParent();
  const auto new_block = [&] { return llvm::BasicBlock::Create(ir.getContext(), "", function); };
  const auto wanted = [&] { return function->getParent()->getOrInsertGlobal(wanted_label, ir.getInt32Ty()); };
  llvm::BasicBlock* end = snippet.exits.empty() ? nullptr : new_block();
  for (const auto& [label, number] : snippet.exits) {
    llvm::IRBuilder<> exit(new_block());
    registers.add_label(label, exit.GetInsertBlock());
    exit.CreateStore(exit.getInt32(number), wanted());
    exit.CreateBr(end);
  }
  llvm::SwitchInst* choice = nullptr;
  if (!snippet.entries.empty()) {
    Value* number = ir.CreateLoad(ir.getInt32Ty(), wanted());
    ir.CreateStore(ir.getInt32(0), wanted());
    choice = ir.CreateSwitch(number, new_block());
    ir.SetInsertPoint(choice->getDefaultDest());
  }
  const std::vector<Statement> statements = parse(snippet.text);
  registers.open_scope(statements, 0);
  for (std::size_t i = 0; i < statements.size(); ++i) {
    emit_statement(statements, i, registers, ir, options);
    if (choice && snippet.entries.contains(i)) choice->addCase(ir.getInt32(snippet.entries.at(i)), ir.GetInsertBlock());
  }
  if (!end) return;
  ir.CreateBr(end);
  ir.SetInsertPoint(end);
}

}  // namespace

Translator::~Translator() {
  for (const auto& [key, function] : translations_) function->eraseFromParent();
}

void Translator::preview(const Snippet& snippet) {
  if (llvm::StringRef(snippet.text).contains(".reg")) collect_lasting_registers(parse(snippet.text), lasting_);
}

void Translator::fill(llvm::Function& function, const Snippet& snippet) {
  llvm::IRBuilder<> ir(llvm::BasicBlock::Create(function.getContext(), "", &function));
  Registers registers(function, lasting_);
  std::vector<Register> operands;
  const auto next_name = [&] { return "%" + std::to_string(operands.size()); };
  const auto add_operand = [&](llvm::Type* type) {
    if (!type->isSingleValueType() || type->isPtrOrPtrVectorTy() != type->isPointerTy()) {
      throw Error("operand " + next_name() + " does not fit in a register");
    }
    return operands.emplace_back(registers.add(next_name(), type));
  };
  llvm::Type* result_type = function.getReturnType();
  const llvm::ArrayRef<llvm::Type*> results = result_type->isStructTy() ? result_type->subtypes()
                                              : result_type->isVoidTy() ? llvm::ArrayRef<llvm::Type*>()
                                                                        : llvm::ArrayRef(result_type);
  for (llvm::Type* type : results) add_operand(type);
  for (llvm::Argument& argument : function.args()) {
    ir.CreateStore(&argument, add_operand(argument.getType()).address);
    const int tied = snippet.tied_results.empty() ? -1 : snippet.tied_results[argument.getArgNo()];
    if (tied < 0) continue;
    if (operands[tied].type != argument.getType()) throw Error("operands that share a register differ in type");
    ir.CreateStore(&argument, operands[tied].address);
  }

  emit_snippet(snippet, registers, ir, options_);

  Values values;
  for (const Register& result : llvm::ArrayRef(operands).take_front(results.size())) {
    values.push_back(ir.CreateLoad(result.type, result.address));
  }
  if (result_type->isStructTy()) {
    ir.CreateAggregateRet(values.data(), values.size());
  } else {
    ir.CreateRet(values.empty() ? nullptr : values.front());
  }
  // The handlers do not check every pairing of types that ptxas would refuse.
  if (llvm::verifyFunction(function)) throw Error("the types of the operands do not fit the instruction");
  registers.promote();
}

void Translator::replace(llvm::CallInst& call, const Snippet& snippet) {
  if (snippet.is_compiler_barrier) {
    llvm::IRBuilder<>(&call).CreateFence(llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::SingleThread);
  }
  const std::pair key(snippet, call.getFunctionType());
  auto known = translations_.find(key);
  if (known == translations_.end()) {
    auto* function =
        llvm::Function::Create(call.getFunctionType(), llvm::GlobalValue::InternalLinkage, "ptx", call.getModule());
    try {
      fill(*function, snippet);
    } catch (const Error&) {
      function->eraseFromParent();
      throw;
    }
    known = translations_.emplace(key, function).first;
  }
  call.setCalledFunction(known->second);
  call.setAttributes({});
  llvm::InlineFunctionInfo info;
  llvm::InlineFunction(call, info, false, nullptr, false);
}

}  // namespace cuferry::lowering::ptx
