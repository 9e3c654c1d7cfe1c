// make-resumable: a function that suspends becomes a state machine. It returns at each suspension, and when it is
// called again it jumps to where it was. A call of another such function is made again in the same way, so signatures
// do not change and a debugger sees the whole call stack. This pass assumes that primitives are lowered, and leaves no
// suspension. Once the new entry jumps to each resumption, the values that must be kept are just those that no longer
// dominate a use. Each is stored where it is defined and loaded where it is used, unless it is cheaper to compute
// again.
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <bit>

#include "lowering/block_order.hpp"
#include "lowering/cpu/ir/frame.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;
using abi::Gang;

namespace {

class StateMachine {
 public:
  StateMachine(Function& function, Role role)
      : function_(function),
        layout_(function.getDataLayout()),
        builder_(function.getContext()),
        role_(role),
        slots_(function, sizeof(std::uint32_t), [this](IRBuilderBase&) { return frame_; }) {}

  std::uint32_t build(const Effects& effects) {
    // Numbered in the order in which a warp meets them: the scheduler lets the lowest go first.
    SmallVector<CallInst*> points;
    EliminateUnreachableBlocks(function_);
    const BlockOrder order(function_);
    for (BasicBlock* block : order.blocks) {
      for (Instruction& instruction : *block) {
        auto* call = dyn_cast<CallInst>(&instruction);
        if (call && (effects.of(*call) & effect_suspends)) points.push_back(call);
      }
    }
    open_entry();
    if (role_ != Role::callee) mark_returns();
    for (CallInst* point : points) {
      is_marker(*point, Marker::suspend) ? cut_at_suspension(*point) : cut_at_call(*point);
    }
    const DominatorTree tree(function_);
    slots_.keep_values([&](const Use& use) { return !tree.dominates(use.get(), use); },
                       [](const Instruction& value) { return value.getParent()->isEntryBlock(); });
    const std::uint32_t size = slots_.size();
    cast<Instruction>(callee_frame_)->setOperand(1, builder_.getInt64(size));
    if (role_ == Role::callee) check_depth(size);
    return size;
  }

 private:
  BasicBlock* new_block() { return BasicBlock::Create(function_.getContext(), "", &function_); }
  Value* gang() { return emit_marker(builder_, Marker::gang); }

  void open_entry() {
    BasicBlock* start = &function_.getEntryBlock();
    if (role_ == Role::callee) copy_arguments(*start);
    const auto allocas = instructions_of<AllocaInst>(function_);
    BasicBlock* entry = BasicBlock::Create(function_.getContext(), "", &function_, start);
    builder_.SetInsertPoint(entry);
    builder_.SetCurrentDebugLocation({});
    frame_ = load_field(builder_, builder_.getPtrTy(), gang(),
                        role_ == Role::callee ? offsetof(Gang, callee_frame) : offsetof(Gang, frame));
    callee_frame_ = builder_.CreatePtrAdd(frame_, builder_.getInt64(abi::frame_alignment));
    dispatch_ = builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), frame_), start);
    builder_.SetInsertPoint(dispatch_);
    for (AllocaInst* variable : allocas) {
      role_ == Role::vector_kernel ? variable->moveBefore(entry->begin()) : move_to_frame(*variable);
    }
  }

  // The caller passes nothing of use when it resumes the function.
  void copy_arguments(BasicBlock& start) {
    builder_.SetInsertPoint(&start, start.begin());
    builder_.SetCurrentDebugLocation({});
    for (Argument& argument : function_.args()) {
      if (!argument.hasByValAttr()) {
        auto* copy = cast<Instruction>(builder_.CreateFreeze(&argument));
        argument.replaceAllUsesWith(copy);
        copy->setOperand(0, &argument);
        continue;
      }
      AllocaInst* copy = builder_.CreateAlloca(argument.getParamByValType());
      copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
      argument.replaceAllUsesWith(copy);
      builder_.CreateMemCpy(copy, {}, &argument, {}, *copy->getAllocationSize(layout_));
    }
  }

  void move_to_frame(AllocaInst& variable) {
    for (User* user : make_early_inc_range(variable.users())) {
      if (isa<LifetimeIntrinsic>(user)) cast<Instruction>(user)->eraseFromParent();
    }
    const std::uint64_t offset = slots_.reserve(*variable.getAllocationSize(layout_), variable.getAlign());
    if (variable.isUsedByMetadata()) {
      if (!frame_for_debugger_) {
        frame_for_debugger_ = builder_.CreateAlloca(builder_.getPtrTy());
        builder_.CreateStore(frame_, frame_for_debugger_);
      }
      DIBuilder debug_info(*function_.getParent());
      replaceDbgDeclare(&variable, frame_for_debugger_, debug_info, DIExpression::DerefBefore, offset);
    }
    replace_instruction(variable, field_address(builder_, frame_, offset));
  }

  void mark_returns() {
    for (ReturnInst* end : instructions_of<ReturnInst>(function_)) {
      builder_.SetInsertPoint(end);
      store_field(builder_, builder_.getInt32(abi::wait_done), gang(), offsetof(Gang, wait));
    }
  }

  // Each frame on the way out puts its own number on top of the position, so outer calls weigh most.
  void leave(BasicBlock* resumption, Value* inner_position) {
    const std::uint64_t number = dispatch_->getNumCases() + 1;
    dispatch_->addCase(builder_.getInt32(number), resumption);
    builder_.CreateStore(builder_.getInt32(number), frame_);
    if (role_ != Role::vector_kernel) {
      const unsigned bits = 12;
      Value* position = builder_.CreateOr(builder_.CreateLShr(inner_position, bits), std::rotr(number, bits));
      store_field(builder_, position, gang(), offsetof(Gang, position));
    }
    Type* result = function_.getReturnType();
    result->isVoidTy() ? builder_.CreateRetVoid() : builder_.CreateRet(Constant::getNullValue(result));
  }

  void cut_at_suspension(CallInst& suspension) {
    BasicBlock* before = suspension.getParent();
    BasicBlock* after = before->splitBasicBlock(suspension.getNextNode());
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    builder_.SetCurrentDebugLocation(suspension.getDebugLoc());
    store_field(builder_, suspension.getArgOperand(0), gang(), offsetof(Gang, wait));
    suspension.eraseFromParent();
    leave(after, builder_.getInt64(0));
  }

  void cut_at_call(CallInst& call) {
    builder_.SetInsertPoint(&call);
    builder_.CreateStore(builder_.getInt32(0), callee_frame_);
    BasicBlock* again = call.getParent()->splitBasicBlock(&call);
    builder_.SetInsertPoint(&call);
    store_field(builder_, callee_frame_, gang(), offsetof(Gang, callee_frame));
    call.setTailCallKind(CallInst::TCK_None);
    BasicBlock* after = again->splitBasicBlock(call.getNextNode());
    again->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(again);
    BasicBlock* suspended = new_block();
    Value* wait = load_field(builder_, builder_.getInt32Ty(), gang(), offsetof(Gang, wait));
    builder_.CreateCondBr(builder_.CreateIsNull(wait), after, suspended);
    builder_.SetInsertPoint(suspended);
    leave(again, load_field(builder_, builder_.getInt64Ty(), gang(), offsetof(Gang, position)));
  }

  void check_depth(std::uint32_t size) {
    BasicBlock* entry = dispatch_->getParent();
    BasicBlock* fits = entry->splitBasicBlock(dispatch_);
    BasicBlock* overflows = new_block();
    entry->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(entry);
    builder_.SetCurrentDebugLocation({});
    Value* end = load_field(builder_, builder_.getPtrTy(), gang(), offsetof(Gang, frame_end));
    builder_.CreateCondBr(builder_.CreateICmpULT(field_address(builder_, frame_, size), end), fits, overflows);
    builder_.SetInsertPoint(overflows);
    emit_abandon(builder_, abi::Fault::stack_overflow);
    builder_.CreateUnreachable();
  }

  Function& function_;
  const DataLayout& layout_;
  IRBuilder<> builder_;
  Role role_;
  Frame slots_;
  Value* frame_ = nullptr;
  Value* callee_frame_ = nullptr;
  Value* frame_for_debugger_ = nullptr;
  SwitchInst* dispatch_ = nullptr;
};

}  // namespace

std::uint32_t make_resumable(Function& function, Role role, const Effects& effects) {
  const auto is_dynamic = [](const AllocaInst* variable) { return !isa<Constant>(variable->getArraySize()); };
  if (any_of(instructions_of<AllocaInst>(function), is_dynamic)) {
    throw Failure("'" + function.getName() + "' uses alloca() and also waits for other threads");
  }
  return StateMachine(function, role).build(effects);
}

}  // namespace cuferry::lowering::cpu
