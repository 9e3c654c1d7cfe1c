// The hardware has one stack pointer for a wave, so a lane cannot be suspended inside a call. A recursive function
// therefore becomes part of the kernel, with a stack for each lane in a private array. A call leaves its arguments and
// its own number in variables, and jumps. A return switches on that number. A frame holds the function's variables, and
// the values that are live across its own such calls.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/amd/scheduling/flatten.hpp"
#include "lowering/amd/scheduling/liveness.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

class Embedding {
 public:
  Embedding(Function& kernel, const Recursions& recursions) : kernel_(kernel), builder_(kernel.getContext()) {
    stack_ = new_variable(kernel, ArrayType::get(builder_.getInt8Ty(), stack_bytes));
    stack_->setAlignment(Align(16));
    top_ = variable(builder_.getInt32Ty());
    site_ = variable(builder_.getInt32Ty());
    builder_.SetInsertPoint(kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder_.CreateStore(builder_.getInt32(stack_bytes), top_);
    for (const auto& [function, body] : recursions) routines_[function] = open(*body);
  }

  void build() {
    append_range(registers_, cut_at_calls(kernel_));
    for (const auto& [function, routine] : routines_) {
      cut_at_calls(*routine.body);
      make_frame(routine);
    }
    for (const auto& [function, routine] : routines_) kernel_.splice(kernel_.end(), routine.body);
    for (const auto [number, call] : enumerate(calls_)) {
      const Routine& routine = routines_[call->getCalledFunction()];
      Instruction* jump = call->getNextNode();
      builder_.SetInsertPoint(call);
      builder_.CreateStore(builder_.getInt32(number), site_);
      for (SwitchInst* end : routine.returns) end->addCase(builder_.getInt32(number), jump->getSuccessor(0));
      jump->setSuccessor(0, routine.entry);
      call->eraseFromParent();
    }
    EliminateUnreachableBlocks(kernel_);
    put_in_registers(kernel_, registers_);
  }

 private:
  static constexpr unsigned stack_bytes = 8192;

  struct Routine {
    Function* body = nullptr;
    BasicBlock* entry = nullptr;
    SmallVector<AllocaInst*> parameters;
    AllocaInst* result = nullptr;
    SmallVector<SwitchInst*> returns;
  };

  AllocaInst* variable(Type* type) { return registers_.emplace_back(new_variable(kernel_, type)); }
  Value* load(AllocaInst* from) { return builder_.CreateLoad(from->getAllocatedType(), from); }
  BasicBlock* new_block(Function& function) { return BasicBlock::Create(function.getContext(), "", &function); }

  // In a function with lines, every call needs a place.
  DebugLoc no_line() const {
    DISubprogram* scope = kernel_.getSubprogram();
    return scope ? DILocation::get(kernel_.getContext(), 0, 0, scope) : nullptr;
  }

  Routine open(Function& body) {
    stripDebugInfo(body);
    Routine routine{&body, &body.getEntryBlock()};
    builder_.SetInsertPoint(routine.entry->begin());
    for (Argument& parameter : body.args()) {
      parameter.replaceAllUsesWith(load(routine.parameters.emplace_back(variable(parameter.getType()))));
    }
    Value* site = load(site_);
    if (!body.getReturnType()->isVoidTy()) routine.result = variable(body.getReturnType());
    BasicBlock* nowhere = new_block(body);
    IRBuilder<>(nowhere).CreateUnreachable();
    for (ReturnInst* end : instructions_of<ReturnInst>(body)) {
      builder_.SetInsertPoint(end);
      if (routine.result) builder_.CreateStore(end->getReturnValue(), routine.result);
      routine.returns.push_back(builder_.CreateSwitch(site, nowhere));
      end->eraseFromParent();
    }
    for (CallInst* call : instructions_of<CallInst>(body)) call->setDebugLoc(no_line());
    for (const AllocaInst* local : instructions_of<AllocaInst>(body)) {
      stack_->setAlignment(std::max(stack_->getAlign(), local->getAlign()));
    }
    return routine;
  }

  // Returns the variables that now hold the values which are live across those calls.
  SmallVector<AllocaInst*> cut_at_calls(Function& function) {
    Blocks continuations;
    for (CallInst* call : instructions_of<CallInst>(function)) {
      const auto* found = routines_.find(call->getCalledFunction());
      if (found == routines_.end()) continue;
      const Routine& routine = found->second;
      builder_.SetInsertPoint(call);
      for (const auto [argument, parameter] : zip(call->args(), routine.parameters)) {
        builder_.CreateStore(argument, parameter);
        argument = PoisonValue::get(argument->getType());
      }
      BasicBlock* after = call->getParent()->splitBasicBlock(call->getNextNode());
      builder_.SetInsertPoint(after->begin());
      if (routine.result) call->replaceAllUsesWith(load(routine.result));
      continuations.insert(after);
      calls_.push_back(call);
    }
    SmallVector<AllocaInst*> kept;
    for (Instruction* value : instructions_of(function)) {
      if (!isa<AllocaInst>(value) && !where_live(*value, continuations).empty())
        kept.push_back(DemoteRegToStack(*value));
    }
    return kept;
  }

  void make_frame(const Routine& routine) {
    Function& body = *routine.body;
    for (LifetimeIntrinsic* marker : instructions_of<LifetimeIntrinsic>(body)) marker->eraseFromParent();
    std::uint64_t size = 0;
    for (AllocaInst* local : instructions_of<AllocaInst>(body)) {
      if (!isa<Constant>(local->getArraySize())) throw Failure("a recursive function uses alloca() and also waits");
      size = alignTo(size, std::min(local->getAlign(), stack_->getAlign()));
      // The top of the stack is the same wherever one activation runs.
      for (Use& use : make_early_inc_range(local->uses())) {
        auto* phi = dyn_cast<PHINode>(use.getUser());
        builder_.SetInsertPoint(phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser()));
        use.set(builder_.CreatePtrAdd(stack_, builder_.CreateAdd(load(top_), builder_.getInt32(size))));
      }
      size += *local->getAllocationSize(body.getDataLayout());
      local->eraseFromParent();
    }
    Value* bytes = builder_.getInt32(alignTo(size, stack_->getAlign()));
    for (SwitchInst* end : routine.returns) {
      builder_.SetInsertPoint(end);
      builder_.CreateStore(builder_.CreateAdd(load(top_), bytes), top_);
    }
    builder_.SetInsertPoint(routine.entry->begin());
    Value* top = builder_.CreateSub(load(top_), bytes);
    builder_.CreateStore(top, top_);
    Value* overflows = builder_.CreateIsNeg(top);
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(overflows, builder_.GetInsertPoint(), true));
    builder_.SetCurrentDebugLocation(no_line());
    builder_.CreateCall(declare(*body.getParent(), Primitive::trap));
  }

  Function& kernel_;
  IRBuilder<> builder_;
  AllocaInst *stack_, *top_, *site_;
  SmallVector<AllocaInst*> registers_;
  MapVector<const Function*, Routine> routines_;
  SmallVector<CallInst*> calls_;
};

}  // namespace

void embed_recursions(Function& kernel, const Recursions& recursions) { Embedding(kernel, recursions).build(); }

}  // namespace cuferry::lowering::amd
