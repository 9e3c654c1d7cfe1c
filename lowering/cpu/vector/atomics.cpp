// Atomic updates run lane by lane, but for two cases. Each is behind the guard of its address.
//
// combine-atomics: where all lanes update one address, they do so in a register, and one atomic publishes the outcome.
// It assumes that the order of the lanes is free, and so the grouping of a floating-point sum whose results are unused.
//
// privatise-runs: privatised 32-bit additions to consecutive words become one vector addition in the core's table.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "lowering/cpu/ir/private_sums.hpp"
#include "lowering/cpu/vector/lanes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// All lanes update one address: they do so in turn in a register, and one atomic publishes the outcome.
Value* update_together(Lanes& lanes, AtomicRMWInst& original) {
  Lanes::Builder& builder = lanes.builder;
  Value* address = lanes.base(original.getPointerOperand());
  Type* type = original.getType();
  const bool adds_floats = original.getOperation() == AtomicRMWInst::FAdd && !type->is16bitFPTy();
  if ((adds_floats || original.getOperation() == AtomicRMWInst::Add) && original.use_empty()) {
    Constant* nothing = adds_floats ? ConstantFP::getNegativeZero(type) : Constant::getNullValue(type);
    Value* terms = lanes.vector(original.getValOperand());
    terms = builder.CreateSelect(lanes.to_conditions(lanes.mask), terms, lanes.splat(nothing));
    CallInst* sum = adds_floats ? builder.CreateFAddReduce(nothing, terms) : builder.CreateAddReduce(terms);
    // The lanes' atomics come in no particular order.
    if (adds_floats) sum->setHasAllowReassoc(true);
    builder.CreateAtomicRMW(original.getOperation(), address, sum, original.getAlign(), original.getOrdering(),
                            original.getSyncScopeID());
    return PoisonValue::get(terms->getType());
  }
  Type* bits = builder.getIntNTy(type->getPrimitiveSizeInBits());
  AllocaInst* running = lanes.new_variable(type);
  BasicBlock* attempt = lanes.new_block();
  BasicBlock* published = lanes.new_block();
  builder.CreateBr(attempt);
  builder.SetInsertPoint(attempt);
  LoadInst* seen = builder.CreateAlignedLoad(bits, address, original.getAlign());
  seen->setAtomic(AtomicOrdering::Monotonic, original.getSyncScopeID());
  builder.CreateStore(builder.CreateBitCast(seen, type), running);
  Value* results = lanes.each_lane(type, [&](Lanes::Lane& lane) {
    Value* old = builder.CreateLoad(type, running);
    builder.CreateStore(buildAtomicRMWValue(original.getOperation(), builder, old, lane[original.getValOperand()]),
                        running);
    return old;
  });
  Value* outcome = builder.CreateBitCast(builder.CreateLoad(type, running), bits);
  Value* exchange = builder.CreateAtomicCmpXchg(address, seen, outcome, original.getAlign(), original.getOrdering(),
                                                AtomicOrdering::Monotonic, original.getSyncScopeID());
  builder.CreateCondBr(builder.CreateExtractValue(exchange, 1), published, attempt);
  builder.SetInsertPoint(published);
  return results;
}

// A block hands in its bins of a histogram.
Value* add_to_neighbours(Lanes& lanes, AtomicRMWInst& original) {
  Lanes::Builder& builder = lanes.builder;
  Value* terms = lanes.vector(original.getValOperand());
  terms = builder.CreateSelect(lanes.to_conditions(lanes.mask), terms, Constant::getNullValue(terms->getType()));
  for (unsigned first = 0; first < lanes.width; first += abi::private_run_length) {
    Value* start =
        lanes.advance(lanes.base(original.getPointerOperand()), builder.getInt64(first * sizeof(std::uint32_t)));
    add_to_private_run(builder, start,
                       builder.CreateShuffleVector(terms, createSequentialMask(first, abi::private_run_length, 0)));
  }
  return PoisonValue::get(terms->getType());
}

}  // namespace

void emit_atomic(Lanes& lanes, Instruction& original) {
  const auto separately = [&] { return lanes.run_in_each_lane(original); };
  auto* update = dyn_cast<AtomicRMWInst>(&original);
  const Shape address = lanes.shape(original.getOperand(0));
  if (is_privatised(original) && lanes.plan.style.adds_only_words && address.is_linear() && address.stride == 4 &&
      lanes.width % abi::private_run_length == 0 && lanes.choose("privatise-runs")) {
    const auto in_a_loop = [&] {
      return lanes.each_lane(original.getType(), [&](Lanes::Lane& lane) { return lane.run(original); });
    };
    Value* follow = lanes.emitted(update->getPointerOperand()).valid;
    return lanes.define(&original,
                        {lanes.either(follow, [&] { return add_to_neighbours(lanes, *update); }, in_a_loop)});
  }
  const bool may_combine = update && address.is_linear() && address.stride == 0 && !update->getType()->isPointerTy() &&
                           element_size(update->getType(), update->getDataLayout());
  if (!may_combine || !lanes.choose("combine-atomics")) return lanes.define(&original, {separately()});
  const auto together = [&] { return update_together(lanes, *update); };
  lanes.define(&original, {lanes.either(lanes.emitted(update->getPointerOperand()).valid, together, separately)});
}

}  // namespace cuferry::lowering::cpu
