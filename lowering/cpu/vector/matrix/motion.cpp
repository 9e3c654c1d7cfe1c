// All private arrays are parts of one piece of memory by now, so the ranges of their offsets tell them apart.
#include "lowering/cpu/vector/matrix/motion.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/private_arrays.hpp"
#include "lowering/cpu/vector/reconvergence.hpp"
#include "lowering/kernels.hpp"
#include "lowering/matrices.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

Motion::Motion(Function& function)
    : tree_(function),
      loops_(tree_),
      known_functions_(function.getParent()->getTargetTriple()),
      library_(known_functions_),
      assumptions_(function),
      evolution_(function, library_, assumptions_, tree_, loops_) {}

bool Motion::conflict(Instruction& access, Instruction& other) {
  const bool matters = isa<LoadInst>(access) ? other.mayWriteToMemory() : other.mayReadOrWriteMemory();
  if (!matters || called_product(other)) return false;
  Value* first = getLoadStorePointerOperand(&access);
  Value* second = getLoadStorePointerOperand(&other);
  if (!second) return !is_private(*first) || !warp_operation_kind(other);
  if (is_private(*first) != is_private(*second)) {
    const Value* outside = is_private(*first) ? second : first;
    return !is_shared(*outside) && !comes_only_from(outside, is_global_object);
  }
  if (!is_private(*first)) return true;
  const SCEV* distance = evolution_.getMinusSCEV(evolution_.getSCEV(first), evolution_.getSCEV(second));
  if (isa<SCEVCouldNotCompute>(distance)) return true;
  const auto size = [](Instruction& any) -> std::int64_t {
    return any.getDataLayout().getTypeStoreSize(getLoadStoreType(&any));
  };
  const ConstantRange range = evolution_.getSignedRange(distance);
  return range.getSignedMin().slt(size(other)) && range.getSignedMax().sgt(-size(access));
}

bool Motion::may_move(Instruction& access, Instruction& place) {
  if (access.getParent() != place.getParent() || access.isVolatile() || access.isAtomic()) return false;
  const bool sinks = access.comesBefore(&place);
  Instruction* end = sinks ? &place : &access;
  unsigned reach = cost::fragment_reach;
  for (Instruction* other = sinks ? access.getNextNode() : &place; other != end; other = other->getNextNode()) {
    if (reach-- == 0 || conflict(access, *other)) return false;
  }
  return true;
}

bool Motion::hoist(Value* value, Instruction& place, unsigned depth) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->getParent() != place.getParent() || instruction->comesBefore(&place)) return true;
  if (instruction == &place || depth == 0) return false;
  if (isa<LoadInst>(instruction) ? !may_move(*instruction, place) : !isSafeToSpeculativelyExecute(instruction))
    return false;
  if (!all_of(instruction->operands(), [&](Value* operand) { return hoist(operand, place, depth - 1); })) return false;
  instruction->moveBefore(place.getIterator());
  return true;
}

Value* without_casts(Value* value) {
  while (auto* cast = dyn_cast<BitCastInst>(value)) {
    if (cast->getSrcTy()->isVectorTy()) break;
    value = cast->getOperand(0);
  }
  return value;
}

SmallVector<Use*> uses_through_casts(Value& value) {
  SmallVector<Use*> uses;
  for (Use& use : value.uses()) {
    if (isa<BitCastInst>(use.getUser()) && !use.getUser()->getType()->isVectorTy()) {
      uses.append(uses_through_casts(*use.getUser()));
    } else {
      uses.push_back(&use);
    }
  }
  return uses;
}

SmallVector<Instruction*, 8> extract_results(CallInst& call) {
  const SmallVector<Use*> uses(make_pointer_range(call.uses()));
  IRBuilder<> builder(call.getNextNode());
  SmallVector<Instruction*, 8> results;
  for (unsigned i = 0; i < call.getType()->getStructNumElements(); ++i)
    results.push_back(cast<Instruction>(builder.CreateExtractValue(&call, i)));
  Value* whole = PoisonValue::get(call.getType());
  if (!all_of(uses, [](const Use* use) { return isa<ExtractValueInst>(use->getUser()); })) {
    for (const auto [i, result] : enumerate(results)) whole = builder.CreateInsertValue(whole, result, i);
  }
  for (Use* use : uses) {
    auto* part = dyn_cast<ExtractValueInst>(use->getUser());
    part ? replace_instruction(*part, results[part->getIndices()[0]]) : use->set(whole);
  }
  return results;
}

}  // namespace cuferry::lowering::cpu
