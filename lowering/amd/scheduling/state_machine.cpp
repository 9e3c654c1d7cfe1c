// Each suspension leaves a request and jumps to the scheduler, and the code behind it becomes a case of a switch:
//
//   do {
//     if (request == none) switch (point) { case 0: ...; point = 2, request = shuffle; break; case 1: ... }
//   } while (some lane is not done && (request = schedule(request), true));
//
// Both ends of that loop are convergent, so the whole wave goes round it together whatever the optimiser does. Values
// that are live at a suspension share a few slots, so that the loop carries no more than its fullest suspension needs.
#include "lowering/amd/scheduling/state_machine.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/amd/library/lane_requests.hpp"
#include "lowering/amd/scheduling/events.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

using cuferry::amd::LaneRequest;

class StateMachine {
 public:
  // The first block is the only entry, and has one predecessor.
  StateMachine(const Blocks& blocks, const Blocks& failures)
      : function_(*blocks[0]->getParent()), builder_(function_.getContext()), blocks_(blocks), failures_(failures) {}

  void build(const Suspensions& suspensions, unsigned warp_size) {
    SmallVector<Instruction*> ends;
    for (BasicBlock* block : to_vector(blocks_)) {
      Instruction* end = ends.emplace_back(block->getTerminator());
      if (suspensions.joins.contains(block)) suspend(*block->getFirstNonPHIIt(), LaneRequest::gather);
      suspend_at_meetings(*end->getParent(), suspensions.unit, warp_size);
      for (const Suspensions::BackEdge& edge : suspensions.back_edges) {
        if (edge.latch == block) suspend_on_back_edge(*end->getParent(), edge);
      }
    }
    for (Instruction* end : ends) suspend_at_exits(*end);
    keep_values();
    make_loop(blocks_[0]);
    put_in_registers(function_, variables_);
  }

 private:
  AllocaInst* variable(Type* type) { return variables_.emplace_back(new_variable(function_, type)); }
  Value* load(AllocaInst* from) { return builder_.CreateLoad(from->getAllocatedType(), from); }
  Value* number(LaneRequest request) { return builder_.getInt32(static_cast<unsigned>(request)); }

  // A lane may hand over a variable that it has not set.
  void store(Value* value, AllocaInst* to) {
    Type* type = to->getAllocatedType();
    builder_.CreateStore(value ? builder_.CreateZExt(builder_.CreateFreeze(value), type) : Constant::getNullValue(type),
                         to);
  }

  BasicBlock* block_on_edge(BasicBlock& from, BasicBlock& to) {
    BasicBlock* between = BasicBlock::Create(function_.getContext(), "", &function_, &to);
    IRBuilder<>(between).CreateBr(&to);
    from.getTerminator()->replaceSuccessorWith(&to, between);
    for (PHINode& phi : to.phis()) {
      Value* input = phi.getIncomingValueForBlock(&from);
      phi.removeIncomingValueIf([&](unsigned i) { return phi.getIncomingBlock(i) == &from; }, false);
      phi.addIncoming(input, between);
    }
    blocks_.insert(between);
    return between;
  }

  struct Operands {
    Value *members, *value, *operand;
  };

  // Leaves the builder behind the suspension.
  void suspend(Instruction& before, LaneRequest request, Operands operands = {}) {
    possible_ |= set_of(request);
    builder_.SetInsertPoint(&before);
    builder_.CreateStore(builder_.getInt32(resumptions_.size() + 1), point_);
    builder_.CreateStore(number(request), request_);
    store(operands.members, members_);
    store(operands.value, value_);
    store(operands.operand, operand_);
    BasicBlock* after = before.getParent()->splitBasicBlock(&before);
    resumptions_.insert(after);
    (request == LaneRequest::done || request == LaneRequest::failed ? exits_ : blocks_).insert(after);
    builder_.SetInsertPoint(&before);
  }

  void replace_meeting(CallInst& call) {
    const auto argument = [&](unsigned index) { return index < call.arg_size() ? call.getArgOperand(index) : nullptr; };
    const Primitive primitive = *called_primitive(call);
    if (meeting_of(call) == Meeting::warp_operation) {
      const LaneRequest request = primitive == Primitive::shuffle  ? LaneRequest::shuffle
                                  : primitive == Primitive::ballot ? LaneRequest::ballot
                                  : primitive == Primitive::match  ? LaneRequest::match
                                                                   : LaneRequest::warp_sync;
      suspend(call, request, {argument(0), argument(1), argument(2)});
    } else if (meeting_of(call) == Meeting::named_barrier) {
      const LaneRequest request =
          primitive == Primitive::barrier_arrive ? LaneRequest::named_arrive : LaneRequest::named_barrier;
      suspend(call, request, {argument(1), argument(2), argument(0)});
    } else {
      const LaneRequest request = primitive == Primitive::barrier     ? LaneRequest::block_barrier
                                  : primitive == Primitive::grid_sync ? LaneRequest::grid_sync
                                                                      : LaneRequest::block_count;
      suspend(call, request, {nullptr, argument(2), nullptr});
    }
    replace_instruction(call,
                        call.getType()->isVoidTy() ? nullptr : builder_.CreateTrunc(load(value_), call.getType()));
  }

  void suspend_at_meetings(BasicBlock& block, Unit unit, unsigned warp_size) {
    bool is_whole = unit != Unit::lanes;
    for (Instruction* instruction : to_vector(make_pointer_range(block))) {
      if (isa<AllocaInst>(instruction)) throw Failure("a kernel uses alloca() while its threads wait for each other");
      const Meeting meeting = meeting_of(*instruction);
      if (meeting == Meeting::none || (meeting == Meeting::warp_operation && unit != Unit::lanes)) continue;
      if (meeting != Meeting::aligned) {
        replace_meeting(*cast<CallInst>(instruction));
      } else if (!std::exchange(is_whole, true)) {
        suspend(*instruction, LaneRequest::warp_sync, {builder_.getInt64(maxUIntN(warp_size)), nullptr, nullptr});
      }
    }
  }

  void suspend_on_back_edge(BasicBlock& latch, const Suspensions::BackEdge& edge) {
    BasicBlock* between = block_on_edge(latch, *edge.header);
    Instruction* place = between->getTerminator();
    if (!edge.waits || edge.cursors.empty())
      return suspend(*place, edge.waits ? LaneRequest::yield : LaneRequest::gather);
    builder_.SetInsertPoint(place);
    Value* stands = builder_.getTrue();
    for (PHINode* cursor : edge.cursors) {
      stands = builder_.CreateAnd(builder_.CreateICmpEQ(cursor, cursor->getIncomingValueForBlock(between)), stands);
    }
    stands = builder_.CreateFreeze(stands);
    if (!edge.is_entered) place = now_and_then(*edge.header, stands);
    suspend(*place, LaneRequest::work_on);
    possible_ |= set_of(LaneRequest::yield);
    builder_.SetInsertPoint(place->getParent()->getSinglePredecessor()->getTerminator());
    builder_.CreateStore(builder_.CreateSelect(stands, number(LaneRequest::yield), number(LaneRequest::work_on)),
                         request_);
  }

  // A place on the back edge, where the builder is, to which a warp's lanes come if one of them stands, or else seldom.
  Instruction* now_and_then(BasicBlock& header, Value* stands) {
    constexpr unsigned period = 16;
    PHINode* count = IRBuilder<>(&header, header.begin()).CreatePHI(builder_.getInt32Ty(), 2);
    Value* next = builder_.CreateURem(builder_.CreateAdd(count, builder_.getInt32(1)), builder_.getInt32(period));
    for (BasicBlock* from : predecessors(&header)) {
      count->addIncoming(from == builder_.GetInsertBlock() ? next : builder_.getInt32(0), from);
    }
    Value* is_due = builder_.CreateZExt(builder_.CreateOr(builder_.CreateIsNull(next), stands), builder_.getInt32Ty());
    Value* lanes =
        builder_.CreateCall(declare(*header.getModule(), Primitive::ballot), {builder_.getInt64(UINT64_MAX), is_due});
    Instruction* jump = &*builder_.GetInsertPoint();
    Instruction* place = SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(lanes), jump, false);
    blocks_.insert(jump->getParent());
    return place;
  }

  void suspend_at_exits(Instruction& end) {
    if (isa<ReturnInst>(end)) return suspend(end, LaneRequest::done);
    if (isa<UnreachableInst>(end)) {
      Instruction* stop = end.getPrevNode();
      if (!isa_and_nonnull<CallInst>(stop)) stop = &end;
      return suspend(*stop, is_exit(*stop) ? LaneRequest::done : LaneRequest::failed);
    }
    for (BasicBlock* next : Blocks(succ_begin(&end), succ_end(&end))) {
      if (blocks_.contains(next)) continue;
      suspend(block_on_edge(*end.getParent(), *next)->front(),
              failures_.contains(next) ? LaneRequest::failed : LaneRequest::done);
    }
  }

  void keep_values() {
    struct Slot {
      AllocaInst* variable;
      DenseMap<BasicBlock*, AllocaInst*> holds;
    };
    SmallVector<std::pair<Instruction*, SmallVector<BasicBlock*>>> kept;
    for (BasicBlock* block : blocks_) {
      for (Instruction& value : *block) {
        if (auto places = where_live(value, resumptions_); !places.empty()) kept.emplace_back(&value, places);
      }
    }
    std::vector<Slot> slots;
    for (const auto& entry : kept) {
      Type* type = entry.first->getType();
      auto slot = find_if(slots, [&](const Slot& each) {
        return each.variable->getAllocatedType() == type &&
               none_of(entry.second, [&](BasicBlock* place) { return each.holds.contains(place); });
      });
      if (slot == slots.end()) slot = slots.insert(slot, Slot{variable(type), decltype(Slot::holds)()});
      AllocaInst* own = variables_.emplace_back(DemoteRegToStack(*entry.first));
      for (BasicBlock* place : entry.second) slot->holds[place] = own;
    }
    for (BasicBlock* resumption : resumptions_) {
      for (const Slot& slot : slots) {
        AllocaInst* own = slot.holds.lookup(resumption);
        builder_.SetInsertPoint(resumption->getSinglePredecessor()->getTerminator());
        builder_.CreateStore(own ? load(own) : PoisonValue::get(slot.variable->getAllocatedType()), slot.variable);
        builder_.SetInsertPoint(resumption->begin());
        if (own) builder_.CreateStore(load(slot.variable), own);
      }
    }
  }

  Value* call_library(StringRef name, Type* result, ArrayRef<Value*> arguments) {
    SmallVector<Type*> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    CallInst* call = builder_.CreateCall(
        function_.getParent()->getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
    call->setConvergent();
    return call;
  }

  void make_loop(BasicBlock* start) {
    const auto new_block = [&] { return BasicBlock::Create(function_.getContext(), "", &function_, start); };
    BasicBlock *header = new_block(), *suspended = new_block(), *latch = new_block(), *after = new_block();
    BasicBlock *preheader = block_on_edge(*start->getSinglePredecessor(), *start), *abandoned = new_block();
    builder_.SetInsertPoint(preheader->getTerminator());
    builder_.SetCurrentDebugLocation({});
    for (AllocaInst* field : {point_, request_, members_, value_, operand_}) store(nullptr, field);
    preheader->getTerminator()->setSuccessor(0, header);

    builder_.SetInsertPoint(header);
    // Its fences order the accesses of lanes that have met.
    builder_.CreateCall(declare(*function_.getParent(), Primitive::warp_sync), builder_.getInt64(0));
    Value* runs = builder_.CreateICmpEQ(load(request_), number(LaneRequest::none));
    SwitchInst* resume =
        builder_.CreateSwitch(builder_.CreateSelect(runs, load(point_), builder_.getInt32(UINT32_MAX)), suspended);
    resume->addCase(builder_.getInt32(0), start);

    builder_.SetInsertPoint(suspended);
    Value *possible = builder_.getInt32(possible_), *request = load(request_);
    Value* goes_on = call_library("__cuferry_keep_scheduling", builder_.getInt32Ty(), {possible, request});
    builder_.CreateCondBr(builder_.CreateIsNotNull(goes_on), latch, after);

    builder_.SetInsertPoint(latch);
    Value* answer = call_library("__cuferry_schedule", FixedVectorType::get(builder_.getInt64Ty(), 2),
                                 {possible, load(point_), request, load(members_), load(value_), load(operand_)});
    builder_.CreateStore(
        builder_.CreateTrunc(builder_.CreateExtractElement(answer, std::uint64_t{0}), request->getType()), request_);
    builder_.CreateStore(builder_.CreateExtractElement(answer, 1), value_);
    builder_.CreateBr(header);

    builder_.SetInsertPoint(abandoned);
    possible_& set_of(LaneRequest::failed) ? static_cast<Value*>(builder_.CreateRetVoid())
                                           : builder_.CreateUnreachable();
    builder_.SetInsertPoint(after);
    SwitchInst* leave = builder_.CreateSwitch(load(point_), abandoned);
    for (const auto [index, resumption] : enumerate(resumptions_)) {
      resumption->getSinglePredecessor()->getTerminator()->setSuccessor(0, suspended);
      (exits_.contains(resumption) ? leave : resume)->addCase(builder_.getInt32(index + 1), resumption);
    }
  }

  Function& function_;
  IRBuilder<> builder_;
  Blocks blocks_;
  const Blocks& failures_;
  Blocks resumptions_, exits_;
  unsigned possible_ = 0;
  SmallVector<AllocaInst*> variables_;
  AllocaInst *point_ = variable(builder_.getInt32Ty()), *request_ = variable(builder_.getInt32Ty());
  AllocaInst *members_ = variable(builder_.getInt64Ty()), *value_ = variable(builder_.getInt64Ty());
  AllocaInst* operand_ = variable(builder_.getInt32Ty());
};

Value* is_regular_launch(IRBuilder<>& builder, unsigned warp_size) {
  const auto along_x = [&](Primitive size) {
    Value* call = builder.CreateCall(declare(*builder.GetInsertBlock()->getModule(), size), builder.getInt32(0));
    return builder.CreateZExt(call, builder.getInt64Ty());
  };
  Value* row = along_x(Primitive::block_size);
  Value* threads = builder.CreateMul(row, along_x(Primitive::grid_size));
  Value* has_whole_warps = builder.CreateIsNull(builder.CreateAnd(row, warp_size - 1));
  return builder.CreateAnd(has_whole_warps, builder.CreateICmpULE(threads, builder.getInt64(INT32_MAX)));
}

// Makes the copy that a regular launch runs.
void copy_region(const Blocks& blocks, ValueToValueMapTy& copy_of, unsigned warp_size) {
  Function& function = *blocks[0]->getParent();
  SmallVector<AllocaInst*> variables;
  for (BasicBlock* block : blocks) {
    for (BasicBlock* next : successors(block)) {
      while (!blocks.contains(next) && isa<PHINode>(next->front())) {
        if (AllocaInst* variable = DemotePHIToStack(cast<PHINode>(&next->front()))) variables.push_back(variable);
      }
    }
  }
  const auto is_outside = [&](User* user) { return !blocks.contains(cast<Instruction>(user)->getParent()); };
  for (BasicBlock* block : blocks) {
    for (Instruction* value : to_vector(make_pointer_range(*block))) {
      if (any_of(value->users(), is_outside)) variables.push_back(DemoteRegToStack(*value));
    }
  }
  SmallVector<BasicBlock*> copies;
  for (BasicBlock* block : blocks) copy_of[block] = copies.emplace_back(CloneBasicBlock(block, copy_of, "", &function));
  remapInstructionsInBlocks(copies, copy_of);
  Instruction* jump = blocks[0]->getSinglePredecessor()->getTerminator();
  IRBuilder<> builder(jump);
  builder.CreateCondBr(is_regular_launch(builder, warp_size), copies[0], blocks[0],
                       MDBuilder(function.getContext()).createLikelyBranchWeights());
  jump->eraseFromParent();
  put_in_registers(function, variables);
}

}  // namespace

void put_under_scheduler(const Region& region, unsigned warp_size) {
  Blocks blocks;
  blocks.insert(region.head->splitBasicBlock(region.head->getTerminator()));
  blocks.insert_range(region.blocks);
  if (region.when_regular) {
    ValueToValueMapTy map;
    copy_region(blocks, map, warp_size);
    const auto copy_of = [&](BasicBlock* block) { return cast<BasicBlock>(map[block]); };
    Suspensions fewer = *region.when_regular;
    for (Suspensions::BackEdge& edge : fewer.back_edges) {
      edge.latch = copy_of(edge.latch);
      edge.header = copy_of(edge.header);
      for (PHINode*& cursor : edge.cursors) cursor = cast<PHINode>(map[cursor]);
    }
    Blocks copies;
    copies.insert_range(map_range(blocks, copy_of));
    if (fewer.unit != Unit::wave) StateMachine(copies, region.failures).build(fewer, warp_size);
  }
  StateMachine(blocks, region.failures).build(region.suspensions, warp_size);
}

}  // namespace cuferry::lowering::amd
