// A statement leaves by noting the label's number and ending, so that its results are still stored. The function then
// jumps to just before the label's statement, which reads its operands and goes on at the label. This assumes code that
// is not optimised, whose variables are in memory.
#include "lowering/portable/distant_labels.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/kernels.hpp"

namespace cuferry::lowering {
namespace {

// Scopes run on from one statement to the next.
class LabelScopes {
 public:
  void read(const std::vector<ptx::Statement>& statements, std::size_t call) {
    using Kind = ptx::Statement::Kind;
    for (const auto& [index, statement] : llvm::enumerate(statements)) {
      if (statement.kind == Kind::open_scope) scopes_.push_back({std::exchange(current_, scopes_.size())});
      if (statement.kind == Kind::close_scope) current_ = scopes_[current_].parent;
      if (statement.kind == Kind::label) scopes_[current_].labels[statement.name].push_back({call, index});
      if (statement.kind == Kind::instruction && statement.name == "bra" && !statement.operands.empty()) {
        branches_.push_back({call, current_, statement.operands.front().text});
      }
    }
  }

  // Returns the call that has the label of each number, from 1.
  std::vector<std::size_t> number(llvm::MutableArrayRef<PtxCall> calls) const {
    std::vector<std::size_t> holders;
    for (const auto& [call, start, name] : branches_) {
      std::size_t scope = start;
      while (scope != 0 && !scopes_[scope].labels.contains(name)) scope = scopes_[scope].parent;
      const auto found = scopes_[scope].labels.find(name);
      if (found == scopes_[scope].labels.end() || found->second.size() > 1) continue;
      const auto [holder, statement] = found->second.front();
      if (holder == call) continue;
      const auto [entry, is_new] = calls[holder].second.entries.try_emplace(statement, holders.size() + 1);
      if (is_new) holders.push_back(holder);
      calls[call].second.exits.try_emplace(name, entry->second);
    }
    return holders;
  }

 private:
  struct Scope {
    std::size_t parent;
    llvm::StringMap<std::vector<std::pair<std::size_t, std::size_t>>> labels;
  };
  struct Branch {
    std::size_t call, scope;
    std::string label;
  };

  std::vector<Scope> scopes_{Scope{0}};
  std::size_t current_ = 0;
  std::vector<Branch> branches_;
};

llvm::Instruction* start_of_operands(llvm::Instruction* first) {
  while (llvm::Instruction* before = first->getPrevNode()) {
    if (before->mayHaveSideEffects() || llvm::isa<llvm::PHINode, llvm::AllocaInst, llvm::CallBase>(before)) break;
    first = before;
  }
  return first;
}

llvm::Instruction* end_of_results(llvm::CallInst& call) {
  llvm::SmallPtrSet<llvm::Value*, 8> results{&call};
  llvm::Instruction* next = call.getNextNode();
  while (llvm::isa<llvm::ExtractValueInst, llvm::CastInst, llvm::StoreInst>(next) &&
         results.contains(next->getOperand(0))) {
    results.insert(next);
    next = next->getNextNode();
  }
  return next;
}

// The new edges may pass by the start of a variable's life, or the definition of a temporary.
void mend_definitions(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  for (llvm::Instruction* instruction : instructions_of(function)) {
    if (instruction->isLifetimeStartOrEnd()) {
      instruction->eraseFromParent();
    } else if (llvm::any_of(instruction->uses(),
                            [&](const llvm::Use& use) { return !dominators.dominates(instruction, use); })) {
      llvm::DemoteRegToStack(*instruction);
    }
  }
}

}  // namespace

void connect_distant_labels(llvm::MutableArrayRef<PtxCall> calls) {
  if (llvm::none_of(calls, [](const PtxCall& call) { return llvm::StringRef(call.second.text).contains("bra"); }))
    return;
  LabelScopes scopes;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    try {
      scopes.read(ptx::parse(calls[i].second.text), i);
    } catch (const ptx::Error&) {
      continue;  // The translator reports it.
    }
  }
  const std::vector<std::size_t> holders = scopes.number(calls);
  if (holders.empty()) return;

  llvm::Function& function = *calls.front().first->getFunction();
  llvm::IRBuilder<> ir(function.getContext());
  llvm::Value* wanted = function.getParent()->getOrInsertGlobal(ptx::wanted_label, ir.getInt32Ty());
  std::vector<llvm::BasicBlock*> landings(calls.size());
  for (const std::size_t holder : holders) {
    llvm::CallInst* call = calls[holder].first;
    if (!landings[holder]) landings[holder] = call->getParent()->splitBasicBlock(start_of_operands(call));
  }
  for (const auto& [call, snippet] : calls) {
    if (snippet.exits.empty()) continue;
    llvm::BasicBlock* block = call->getParent();
    llvm::BasicBlock* rest = block->splitBasicBlock(end_of_results(*call));
    block->getTerminator()->eraseFromParent();
    ir.SetInsertPoint(block);
    llvm::SwitchInst* choice = ir.CreateSwitch(ir.CreateLoad(ir.getInt32Ty(), wanted), rest);
    for (const auto& [label, number] : snippet.exits)
      choice->addCase(ir.getInt32(number), landings[holders[number - 1]]);
  }
  ir.SetInsertPointPastAllocas(&function);
  ir.CreateStore(ir.getInt32(0), wanted);
  mend_definitions(function);
}

}  // namespace cuferry::lowering
