// At each use of a value, LLVM looks at every branch that tests it, and at each `freeze` at every block that dominates
// it. Where those are hundreds, the condition or the `freeze` becomes a call of a veil, of which LLVM knows nothing.
#include "lowering/cpu/optimise/linear_time.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// The condition, and the values of which LLVM takes it to say something.
void find_subjects(Value* value, SmallPtrSetImpl<Value*>& subjects, int depth = 3) {
  if (isa<Constant>(value) || !subjects.insert(value).second) return;
  if (depth == 0 || !isa<FreezeInst, CmpInst, BinaryOperator, CastInst>(value)) return;
  for (Value* operand : cast<User>(value)->operands()) find_subjects(operand, subjects, depth - 1);
}

SmallVector<BranchInst*> branches_on_much_tested_values(Function& function) {
  SmallVector<std::pair<BranchInst*, SmallPtrSet<Value*, 8>>, 0> tests;
  DenseMap<const Value*, unsigned> counts;
  for (BranchInst* branch : instructions_of<BranchInst>(function)) {
    if (!branch->isConditional()) continue;
    auto& subjects = tests.emplace_back(branch, SmallPtrSet<Value*, 8>()).second;
    find_subjects(branch->getCondition(), subjects);
    for (const Value* subject : subjects) ++counts[subject];
  }
  SmallVector<BranchInst*> branches;
  for (const auto& [branch, subjects] : tests) {
    if (any_of(subjects, [&](const Value* subject) { return counts[subject] >= cost::much_tested; }))
      branches.push_back(branch);
  }
  return branches;
}

SmallVector<FreezeInst*, 0> freezes_under_many_dominators(Function& function) {
  const DominatorTree tree(function);
  const auto is_deep = [&](const BasicBlock& block) {
    return tree[&block] && tree[&block]->getLevel() >= cost::many_dominators;
  };
  return any_of(function, is_deep) ? instructions_of<FreezeInst>(function) : SmallVector<FreezeInst*, 0>();
}

class Veils {
 public:
  // The number keeps the calls for two branches from being merged.
  void hide_condition(BranchInst& branch) { branch.setCondition(hide(branch.getCondition(), ++conditions_, branch)); }
  void hide(FreezeInst& freeze) { replace_instruction(freeze, hide(freeze.getOperand(0), 0, freeze)); }

  // False if there were none.
  bool lift() {
    for (const auto& [kind, veil] : veils_) {
      for (User* user : make_early_inc_range(veil->users())) {
        auto& call = cast<Instruction>(*user);
        Value* hidden = call.getOperand(0);
        replace_instruction(call, kind.second ? hidden : IRBuilder<>(&call).CreateFreeze(hidden));
      }
      veil->eraseFromParent();
    }
    return !veils_.empty();
  }

 private:
  Value* hide(Value* value, unsigned number, Instruction& place) {
    IRBuilder<> builder(&place);
    Type* type = value->getType();
    Function*& veil = veils_[{type, number != 0}];
    if (!veil) {
      veil = Function::Create(FunctionType::get(type, {type, builder.getInt32Ty()}, false),
                              GlobalValue::ExternalLinkage, "cuferry.veil", place.getModule());
      veil->setDoesNotAccessMemory();
      veil->setDoesNotThrow();
      veil->setWillReturn();
      veil->setSpeculatable();
      if (number == 0) veil->addRetAttr(Attribute::NoUndef);
    }
    return builder.CreateCall(veil, {value, builder.getInt32(number)});
  }

  MapVector<std::pair<Type*, unsigned>, Function*> veils_;  // by type, and by whether they hide a condition
  unsigned conditions_ = 0;
};

}  // namespace

bool run_in_linear_time(Machine& machine, StringRef pipeline, Function& function) {
  Veils veils;
  if (function.size() >= cost::much_tested) {
    for (BranchInst* branch : branches_on_much_tested_values(function)) veils.hide_condition(*branch);
    for (FreezeInst* freeze : freezes_under_many_dominators(function)) veils.hide(*freeze);
  }
  machine.run(pipeline, function);
  return veils.lift();
}

// CodeGenPrepare gives the users of an integer that is also extended a truncation instead, one user in each of its
// rounds over the function. It has copied each comparison to its branches before. It spares an integer with one use.
void isolate_extensions(Function& function) {
  if (function.size() < cost::much_tested) return;
  for (CastInst* extension : instructions_of<CastInst>(function)) {
    auto* source = dyn_cast<Instruction>(extension->getOperand(0));
    if (!isa<SExtInst, ZExtInst>(extension) || !source || !source->getType()->isIntegerTy() ||
        source->getParent() != extension->getParent())
      continue;
    unsigned uses = 0;
    for (const User* user : source->users()) uses += isa<CmpInst>(user) ? user->getNumUses() : 1;
    if (uses >= cost::much_tested) extension->setOperand(0, IRBuilder<>(extension).CreateFreeze(source));
  }
}

}  // namespace cuferry::lowering::cpu
