// emit-lanes: replaces the code of one thread by the code of a gang. It assumes the form that shape-control-flow
// leaves, and a plan of the lanes' way through it. This file has the control flow. A block runs only if it has lanes,
// so what is uniform in it is always safe to run once. Masks and phis are variables in memory until the end.
//
// speculate-all-active: a second copy of the code is for full gangs. Until it has had an effect, it takes a condition
// such as i < n to be the same in all lanes. A guard checks that, and if it fails the gang starts again in the first
// copy.
#include "lowering/cpu/vector/emitter.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/lanes.hpp"
#include "lowering/cpu/vector/single_lane.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr std::array parts{&Emitted::vector, &Emitted::base, &Emitted::valid};

class Emitter {
 public:
  Emitter(BasicBlock& entry, const Plan& plan, passes::Runner& runner)
      : plan_(plan),
        lanes_(entry, plan, runner),
        builder_(lanes_.builder),
        places_(plan.stages.size()),
        may_split_(any_of(plan.stages, [](const Stage& stage) { return stage.splits; })) {}

  // Returns where the code starts. `fallback` is that of the other plan, if this one is speculative.
  BasicBlock* emit(BasicBlock* fallback) {
    fallback_ = fallback;
    for (unsigned position = 0; position < places_.size(); ++position) declare(position);
    if (plan_.speculative) {
      lanes_.mask = gang_lanes();
      builder_.CreateCondBr(lanes_.all_active(), places_[0].body, fallback);
    }
    for (unsigned position = 0; position < places_.size(); ++position) emit_stage(position);
    return places_[0].body;
  }

 private:
  struct Place {
    BasicBlock* test = nullptr;
    BasicBlock* body = nullptr;
    AllocaInst* pending = nullptr;
    Value* mask = nullptr;
    SmallVector<unsigned, 2> children;
  };

  void declare(unsigned position) {
    Place& place = places_[position];
    if (plan_.stages[position].may_be_empty) place.test = lanes_.new_block();
    place.body = lanes_.new_block();
    place.pending = lanes_.new_variable(lanes_.mask_type());
    if (position) places_[plan_.order.parents[position]].children.push_back(position);
    for (const PHINode& phi : plan_.order.blocks[position]->phis()) {
      const Shape shape = lanes_.shape(&phi);
      Emitted& variables = phi_variables_[&phi];
      if (shape.is_linear()) variables.base = lanes_.new_variable(phi.getType());
      if ((shape.is_linear() && shape.exact) || lanes_.drift_origin(&phi)) continue;
      variables.vector = lanes_.new_variable(lanes_.vector_type(phi.getType()));
      if (!shape.is_linear()) continue;
      variables.valid = lanes_.new_variable(builder_.getInt1Ty());
    }
  }

  Value* read(Value* variable) { return builder_.CreateLoad(cast<AllocaInst>(variable)->getAllocatedType(), variable); }

  Value* gang_lanes() {
    const auto load = may_split_ ? load_field : load_fixed;
    return load(builder_, lanes_.mask_type(), emit_marker(builder_, Marker::gang), offsetof(abi::Gang, lanes));
  }

  Value* still_ours(Value* mask) { return may_split_ ? builder_.CreateAnd(mask, gang_lanes()) : mask; }

  BasicBlock* destination(Jump jump) const {
    const Place& place = places_[jump.target];
    return jump.certain || !place.test ? place.body : place.test;
  }

  void emit_stage(unsigned position) {
    const Stage& stage = plan_.stages[position];
    BasicBlock& block = *plan_.order.blocks[position];
    Place& place = places_[position];
    if (place.test) {
      builder_.SetInsertPoint(place.test);
      builder_.CreateCondBr(builder_.CreateIsNotNull(still_ours(read(place.pending))), place.body,
                            destination(stage.skip));
    }
    builder_.SetInsertPoint(place.body);
    lanes_.forget_computed();
    const bool starts_full = plan_.speculative || plan_.style.is_full;
    place.mask = position == 0 ? (starts_full ? Constant::getAllOnesValue(lanes_.mask_type()) : gang_lanes())
                 : stage.has_parents_lanes ? still_ours(places_[plan_.order.parents[position]].mask)
                                           : still_ours(read(place.pending));
    lanes_.mask = place.mask;
    lanes_.alone = !may_split_ && all_of(stage.others, [&](const auto& pending) {
      return isa<ReturnInst>(plan_.order.blocks[pending.first]->front());
    });
    for (const unsigned child : place.children) reset(child);
    if (runs_as_single_lane(plan_, block) && lanes_.choose("run-single-lane")) return emit_single_lane(position);
    Records records = find_clusters(lanes_, block);
    for (Instruction& instruction : block) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (instruction.isTerminator()) {
        leave(position);
      } else if (!records.taken.contains(&instruction)) {
        emit_instruction(instruction, stage, records);
      }
    }
  }

  void emit_single_lane(unsigned position) {
    BasicBlock& block = *plan_.order.blocks[position];
    builder_.SetCurrentDebugLocation(block.front().getDebugLoc());
    Value* index = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, lanes_.mask, builder_.getTrue());
    Lanes::Lane lane(lanes_, builder_.CreateZExt(index, builder_.getInt64Ty()), nullptr);
    for (Instruction& instruction : drop_end(block)) lane.run_and_keep(instruction);
    leave(position);
  }

  // A block runs at most once for each time that its parent does. Clearing its phis here keeps them from seeming to
  // live round an outer loop.
  void reset(unsigned position) {
    builder_.CreateStore(ConstantInt::get(lanes_.mask_type(), 0), places_[position].pending);
    for (const PHINode& phi : plan_.order.blocks[position]->phis()) {
      for (const auto part : parts) {
        auto* variable = cast_or_null<AllocaInst>(phi_variables_[&phi].*part);
        if (variable) builder_.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
      }
    }
  }

  void read_phi(PHINode& phi) {
    Emitted value{nullptr, nullptr, builder_.getTrue()};
    if (Value* origin = lanes_.drift_origin(&phi)) {
      value = lanes_.emitted(origin);
      value.vector = nullptr;
    }
    for (const auto part : parts) {
      if (Value* variable = phi_variables_[&phi].*part) value.*part = read(variable);
    }
    lanes_.define(&phi, value);
  }

  Value* run_once(const Instruction& original) {
    Instruction* copy = original.clone();
    for (Use& operand : copy->operands()) operand.set(lanes_.base(operand));
    // Lanes share memory that one thread's metadata says nothing about.
    copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
    if (auto* call = dyn_cast<CallInst>(copy)) call->setTailCallKind(CallInst::TCK_None);
    return builder_.Insert(copy);
  }

  void emit_instruction(Instruction& original, const Stage& stage, Records& records) {
    if (auto* phi = dyn_cast<PHINode>(&original)) return read_phi(*phi);
    auto* call = dyn_cast<CallInst>(&original);
    if (call && emit_convergent(lanes_, *call, stage)) return;
    if (call && call->getIntrinsicID() == Intrinsic::prefetch) {
      // A hint: the first lane's address will do, whether or not its guard holds.
      if (lanes_.shape(call->getArgOperand(0)).is_linear()) run_once(original);
      return;
    }
    const Shape shape = lanes_.shape(&original);
    if (is_marker(original, Marker::lane)) return lanes_.define_uniform(&original, builder_.getInt32(0));
    if (shape.is_linear() && called_primitive(original) == Primitive::thread_index && shape.stride) {
      return lanes_.define_uniform(&original, builder_.CreateAnd(run_once(original), builder_.getInt32(-lanes_.width)));
    }
    const auto is_uniform = [&](const Value* value) { return lanes_.shape(value).is_uniform(); };
    if (shape.is_uniform() && all_of(original.operands(), is_uniform))
      return lanes_.define_uniform(&original, run_once(original));
    if (isa<LoadInst, StoreInst>(original)) return emit_access(lanes_, original, records);
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(original)) return emit_atomic(lanes_, original);

    if (Value* known = shape.is_linear() ? nullptr : lanes_.from_offsets(original))
      return lanes_.define(&original, {known});

    Emitted value = shape.is_linear() ? emit_linear(lanes_, original) : Emitted{};
    // An address is put together next to its access, where the code generator can fold it.
    const bool is_address =
        isa<GetElementPtrInst, SExtInst, ZExtInst, AddrSpaceCastInst>(original) && !original.getType()->isVectorTy();
    if (!shape.is_linear() && is_address) value.depth = lanes_.emitted(original.getOperand(0)).depth + 1;
    if ((!shape.is_linear() && !is_address) || value.depth > cost::longest_deferred_chain) {
      value.vector = widen(lanes_, original);
      value.depth = 0;
    }
    lanes_.define(&original, value);
  }

  void write_phis(BasicBlock& from, BasicBlock& to, Value* blend_under) {
    for (const PHINode& phi : to.phis()) {
      Value* incoming = phi.getIncomingValueForBlock(&from);
      if (isa<UndefValue>(incoming)) {
        if (blend_under) continue;
        incoming = Constant::getNullValue(phi.getType());
      }
      const Emitted variables = phi_variables_[&phi];
      Emitted value = lanes_.emitted(incoming);
      if (variables.vector) value.vector = lanes_.vector(incoming);
      if (blend_under)
        value.vector = lanes_.select(lanes_.to_conditions(blend_under), value.vector, read(variables.vector));
      for (const auto part : parts) {
        if (variables.*part) builder_.CreateStore(value.*part, variables.*part);
      }
    }
  }

  void send(BasicBlock& from, BasicBlock& to, Value* mask) {
    const unsigned position = plan_.order.position_of(&to);
    AllocaInst* pending = places_[position].pending;
    if (!plan_.stages[position].is_join) {
      builder_.CreateStore(mask, pending);
      return write_phis(from, to, nullptr);
    }
    builder_.CreateStore(builder_.CreateOr(read(pending), mask), pending);
    if (const auto own = lanes_.offsets.own_lanes(from, to))
      return write_phis(from, to, ConstantInt::get(lanes_.mask_type(), *own));
    // In most iterations of a loop, no lane leaves it.
    const Loop* loop = plan_.order.loops[&from];
    const bool is_seldom = loop && !loop->contains(&to) && !to.phis().empty() && mask != lanes_.mask;
    const auto write_under = [&](Value* blend_under) {
      write_phis(from, to, blend_under);
      return nullptr;
    };
    // Blending a wide gang's values takes many instructions, and most of its branches take all its lanes.
    const bool is_costly =
        plan_.style.is_wide && !lanes_.has_mask_registers && !to.phis().empty() && mask == lanes_.mask;
    if (is_costly) {
      lanes_.either(lanes_.all_active(), [&] { return write_under(nullptr); }, [&] { return write_under(mask); });
    } else {
      lanes_.either(
          is_seldom ? builder_.CreateIsNull(mask) : builder_.getFalse(), [] { return nullptr; },
          [&] { return write_under(mask); });
    }
  }

  void divide_lanes(unsigned position, BranchInst& branch) {
    Value* taken = lanes_.active_and(branch.getCondition());
    const std::array masks{taken, builder_.CreateXor(lanes_.mask, taken)};
    BasicBlock* onward = destination(plan_.stages[position].next[0]);
    for (unsigned side = 0; side < 2; ++side) send(*branch.getParent(), *branch.getSuccessor(side), masks[side]);
    for (unsigned side = 0; side < 2; ++side) {
      const unsigned target = plan_.order.position_of(branch.getSuccessor(side));
      if (target > position) continue;
      builder_.CreateCondBr(builder_.CreateIsNotNull(masks[side]), places_[target].body, onward);
      return;
    }
    builder_.CreateBr(onward);
  }

  void start_again_unless(Value* holds) {
    BasicBlock* onward = lanes_.new_block();
    builder_.CreateCondBr(builder_.CreateFreeze(holds), onward, fallback_,
                          MDBuilder(builder_.getContext()).createLikelyBranchWeights());
    builder_.SetInsertPoint(onward);
  }

  void leave(unsigned position) {
    BasicBlock& block = *plan_.order.blocks[position];
    // A marker may have told that all lanes are active.
    places_[position].mask = lanes_.mask;
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch) {
      builder_.CreateRetVoid();
      return;
    }
    if (plan_.lanes_disagree(block)) return divide_lanes(position, *branch);
    const bool forks = branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1);
    SmallVector<BasicBlock*, 2> edges{builder_.GetInsertBlock()};
    if (forks) {
      if (!lanes_.shape(branch->getCondition()).is_uniform())
        start_again_unless(lanes_.emitted(branch->getCondition()).valid);
      edges = {lanes_.new_block(), lanes_.new_block()};
      builder_.CreateCondBr(lanes_.base(branch->getCondition()), edges[0], edges[1]);
    }
    for (const auto [side, edge] : enumerate(edges)) {
      builder_.SetInsertPoint(edge);
      lanes_.forget_computed();
      send(block, *branch->getSuccessor(side), lanes_.mask);
      builder_.CreateBr(destination(plan_.stages[position].next[side]));
    }
  }

  const Plan& plan_;
  Lanes lanes_;
  Lanes::Builder& builder_;
  std::vector<Place> places_;
  DenseMap<const PHINode*, Emitted> phi_variables_;
  const bool may_split_;
  BasicBlock* fallback_ = nullptr;
};

// There are as many variables as blocks. mem2reg would go through the whole function for each, and this goes only from
// its loads back to its stores.
void promote_variables(Function& function) {
  for (AllocaInst* variable : instructions_of<AllocaInst>(function)) {
    if (!isAllocaPromotable(variable)) continue;
    new StoreInst(UndefValue::get(variable->getAllocatedType()), variable, std::next(variable->getIterator()));
    const auto accesses = map_to_vector(variable->users(), [](User* user) { return cast<Instruction>(user); });
    SSAUpdater updater;
    LoadAndStorePromoter(accesses, updater).run(accesses);
    variable->eraseFromParent();
  }
}

}  // namespace

void emit_lanes(Function& function, const Plan& plan, const Plan* speculative, passes::Runner& runner) {
  BasicBlock* entry = BasicBlock::Create(function.getContext(), "", &function, &function.front());
  BasicBlock* start = Emitter(*entry, plan, runner).emit(nullptr);
  if (speculative) {
    Emitter(*entry, *speculative, runner).emit(start);
  } else {
    BranchInst::Create(start, entry);
  }
  for (BasicBlock* block : plan.order.blocks) block->dropAllReferences();
  for (BasicBlock* block : plan.order.blocks) block->eraseFromParent();
  promote_variables(function);
}

}  // namespace cuferry::lowering::cpu
