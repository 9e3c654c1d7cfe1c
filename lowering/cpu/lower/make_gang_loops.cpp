// make-gang-loops: this pass assumes a variant whose body already takes its gang, and leaves the function that the
// runtime calls, abi::Variant::run. A body that waits is called for each gang in turn, pass after pass. One that never
// waits goes through a strip of blocks a row of threads at a time, so that memory is read in a few long streams. The
// runtime gives it a strip of one block where the blocks' rows would otherwise share their shared memory.
// A body that form-regions has changed is called for the first gang alone.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class GangLoops {
 public:
  explicit GangLoops(Function& body) : body_(body), builder_(body.getContext()) {
    run_ = Function::Create(FunctionType::get(word(), builder_.getPtrTy(), false), GlobalValue::InternalLinkage,
                            body.getName() + ".block", body.getParent());
    run_->addFnAttrs(AttrBuilder(body.getContext(), body.getAttributes().getFnAttrs()));
    run_->addParamAttrs(0, AttrBuilder(body.getContext())
                               .addDereferenceableAttr(sizeof(abi::Block))
                               .addAlignmentAttr(alignof(abi::Block)));
    block_ = run_->getArg(0);
    builder_.SetInsertPoint(new_block());
    parameters_ = load_field(builder_, builder_.getPtrTy(), block_, offsetof(abi::Block, parameters));
    first_ = load_field(builder_, builder_.getPtrTy(), block_, offsetof(abi::Block, gangs));
    end_ = gang_after(first_, block_word(offsetof(abi::Block, gang_count)));
  }

  Function* function() const { return run_; }

  void run_in_time_slices() {
    PHINode* release = open_loop(block_word(offsetof(abi::Block, release)));
    BasicBlock* pass = builder_.GetInsertBlock();
    gang_ = open_loop(first_);
    PHINode* waits = builder_.CreatePHI(word(), 2);
    waits->addIncoming(builder_.getInt32(0), pass);
    const auto load_wait = [&] { return load_field(builder_, word(), gang_, offsetof(abi::Gang, wait)); };
    BasicBlock* resume = new_block();
    BasicBlock* next = new_block();
    builder_.CreateCondBr(builder_.CreateIsNotNull(builder_.CreateAnd(load_wait(), release)), resume, next);

    builder_.SetInsertPoint(resume);
    store_field(builder_, builder_.getInt32(0), gang_, offsetof(abi::Gang, wait));
    call_ = builder_.CreateCall(&body_, {parameters_, gang_});
    builder_.CreateBr(next);

    builder_.SetInsertPoint(next);
    Value* all_waits = builder_.CreateOr(waits, load_wait());
    waits->addIncoming(all_waits, next);
    close_loop_at(gang_, gang_after(gang_, builder_.getInt32(1)), end_);

    // Where all the gangs that are left wait for the same plain reason, the scheduler has nothing to decide.
    Value* reason = builder_.CreateAnd(all_waits, ~abi::wait_done);
    Value* at_barrier = builder_.CreateICmpEQ(reason, builder_.getInt32(abi::wait_block));
    Value* is_plain = builder_.CreateOr(at_barrier, builder_.CreateICmpEQ(reason, builder_.getInt32(abi::wait_ready)));
    close_loop(release, reason, builder_.CreateAnd(is_plain, is_well()));
    builder_.CreateRet(all_waits);
  }

  void sweep_strip(bool runs_whole_block) {
    constexpr std::size_t index = offsetof(abi::Block, index);
    if (runs_whole_block) end_ = gang_after(first_, builder_.getInt32(1));
    Value* gangs_in_row = runs_whole_block ? builder_.getInt32(1) : block_word(offsetof(abi::Block, gangs_in_row));
    Value* first_index = block_word(index);
    Value* end_index = builder_.CreateAdd(first_index, block_word(offsetof(abi::Block, strip_length)));
    row_ = open_loop(first_);
    Value* row_end = gang_after(row_, gangs_in_row);
    index_ = open_loop(first_index);
    store_field(builder_, index_, block_, index);
    gang_ = open_loop(row_);
    call_ = builder_.CreateCall(&body_, {parameters_, gang_});
    close_loop_at(gang_, gang_after(gang_, builder_.getInt32(1)), row_end);
    Value* next_index = builder_.CreateAdd(index_, builder_.getInt32(1));
    // After a failed assertion, each row that is left runs for the first block alone.
    close_loop(index_, next_index, builder_.CreateAnd(builder_.CreateICmpNE(next_index, end_index), is_well()));
    close_loop_at(row_, row_end, end_);
    builder_.CreateRet(builder_.getInt32(abi::wait_done));
  }

  void inline_body() {
    InlineFunctionInfo inlining;
    if (!InlineFunction(*call_, inlining, false, nullptr, /*InsertLifetime=*/false).isSuccess()) return;
    body_.eraseFromParent();
    for (LoadInst* load : instructions_of<LoadInst>(*run_)) {
      const auto offset = load->getPointerOperand()->getPointerOffsetFrom(gang_, run_->getDataLayout());
      if (offset == offsetof(abi::Gang, block)) replace_instruction(*load, block_);
    }
    if (!row_) return;
    for (LoadInst* load : instructions_of<LoadInst>(*run_)) {
      if (load->hasMetadata(LLVMContext::MD_invariant_load)) use_loop_variables(*load);
    }
  }

 private:
  Type* word() { return builder_.getInt32Ty(); }
  BasicBlock* new_block() { return BasicBlock::Create(run_->getContext(), "", run_); }
  Value* block_word(std::size_t offset) { return load_field(builder_, word(), block_, offset); }
  Value* is_well() { return builder_.CreateIsNull(block_word(offsetof(abi::Block, fault))); }

  Value* gang_after(Value* gang, Value* count) {
    return builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), sizeof(abi::Gang)), gang, count);
  }

  PHINode* open_loop(Value* start) {
    BasicBlock* before = builder_.GetInsertBlock();
    builder_.SetInsertPoint(builder_.CreateBr(new_block())->getSuccessor(0));
    PHINode* variable = builder_.CreatePHI(start->getType(), 2);
    variable->addIncoming(start, before);
    return variable;
  }

  void close_loop(PHINode* variable, Value* next, Value* goes_on) {
    variable->addIncoming(next, builder_.GetInsertBlock());
    builder_.SetInsertPoint(builder_.CreateCondBr(goes_on, variable->getParent(), new_block())->getSuccessor(1));
  }

  void close_loop_at(PHINode* variable, Value* next, Value* end) {
    close_loop(variable, next, builder_.CreateICmpNE(next, end));
  }

  // blockIdx.x was fixed for one call of the body, but is not for the strip. threadIdx.y and .z are fixed for a row.
  void use_loop_variables(LoadInst& load) {
    Value* address = load.getPointerOperand();
    if (getUnderlyingObject(address, 0) == block_) {
      const auto offset = address->getPointerOffsetFrom(block_, run_->getDataLayout());
      if (!offset) load.setMetadata(LLVMContext::MD_invariant_load, nullptr);
      if (offset == offsetof(abi::Block, index)) replace_instruction(load, index_);
      return;
    }
    const auto offset = address->getPointerOffsetFrom(gang_, run_->getDataLayout());
    if (offset != offsetof(abi::Gang, thread[1]) && offset != offsetof(abi::Gang, thread[2])) return;
    builder_.SetInsertPoint(row_->getParent()->getTerminator());
    replace_instruction(load, load_field(builder_, load.getType(), row_, *offset));
  }

  Function& body_;
  IRBuilder<> builder_;
  Function* run_ = nullptr;
  Value* block_ = nullptr;
  Value* parameters_ = nullptr;
  Value* first_ = nullptr;
  Value* end_ = nullptr;
  PHINode* gang_ = nullptr;
  PHINode* row_ = nullptr;  // this and the next only in a strip
  PHINode* index_ = nullptr;
  CallInst* call_ = nullptr;
};

}  // namespace

void make_gang_loops(Variant& variant, bool inline_body) {
  Function& body = *variant.function;
  body.setLinkage(GlobalValue::InternalLinkage);
  GangLoops loops(body);
  variant.facts.frame_bytes ? loops.run_in_time_slices() : loops.sweep_strip(variant.runs_whole_block);
  variant.function = loops.function();
  if (inline_body && !body.getSubprogram()) loops.inline_body();
}

}  // namespace cuferry::lowering::cpu
