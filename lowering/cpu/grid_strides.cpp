// Knows loops whose counter grows by a multiple of the grid's size.
#include "lowering/cpu/grid_strides.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/yields.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr unsigned cache_line = 64;
constexpr std::uint64_t most_prefetched = 512;

// Steps are often powers of two, so the lines of this turn and of the next must fit in one set of a cache.
constexpr unsigned rounds_in_a_turn = 4;

bool suspends(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& step) { return own_effects(step) != 0; });
  });
}

bool grows_with_grid(const Value* value, unsigned depth = 4) {
  if (called_primitive(*value) == Primitive::grid_size) return true;
  return depth && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operands(),
                [&](const Value* operand) { return grows_with_grid(operand, depth - 1); });
}

PHINode* counter_in(Value* index) {
  return dyn_cast<PHINode>(isa<SExtInst, ZExtInst>(index) ? cast<User>(index)->getOperand(0) : index);
}

// What the index grows by in each round, or null if it does not stride over the grid.
Value* stride_of(Value* value, const Loop& loop) {
  PHINode* index = counter_in(value);
  if (!index || index->getParent() != loop.getHeader()) return nullptr;
  auto* next = dyn_cast<BinaryOperator>(index->getIncomingValueForBlock(loop.getLoopLatch()));
  if (!next || next->getOpcode() != Instruction::Add || !is_contained(next->operands(), index)) return nullptr;
  Value* step = next->getOperand(next->getOperand(0) == index ? 1 : 0);
  return loop.isLoopInvariant(step) && grows_with_grid(step) ? step : nullptr;
}

// Whether the value is a product of the grid's sizes and of small constants, and so positive and uniform.
bool counts_threads(const Value* value) {
  if (const auto* known = dyn_cast<ConstantInt>(value)) return !known->isZero() && known->getValue().isIntN(16);
  if (const auto primitive = called_primitive(*value)) {
    return primitive == Primitive::grid_size || primitive == Primitive::block_size;
  }
  return isa<MulOperator, ShlOperator, ZExtInst, SExtInst>(value) &&
         all_of(cast<User>(value)->operands(), counts_threads);
}

bool may_be_repeated(const Instruction& step, const Loop& loop) {
  if (own_effects(step)) return false;
  if (isa<AllocaInst>(step)) {
    return any_of(step.users(), [&](const User* user) {
      return isa<LifetimeIntrinsic>(user) && loop.contains(cast<Instruction>(user));
    });
  }
  if (loop.contains(&step)) {
    // A called function might wait, or use shared memory.
    const auto* call = dyn_cast<CallInst>(&step);
    return !call || call->doesNotAccessMemory() || isa<IntrinsicInst>(call) || call->hasFnAttr(Attribute::NoCallback);
  }
  const bool reads_parameter = isa<LoadInst>(step) && isa<Argument>(step.getOperand(0)->stripInBoundsOffsets());
  return reads_parameter || step.hasMetadata(LLVMContext::MD_invariant_load) || isa<AssumeInst>(step) ||
         (!step.mayReadOrWriteMemory() && !isa<UnreachableInst>(step));
}

// for (index = first; index < bound; index += step), after its first test.
struct GridStride {
  PHINode* index;
  Value* step;
  Value* bound;
  bool is_signed;
  bool has_signed_index;
};

std::optional<GridStride> recognise(const Loop& loop) {
  BasicBlock* latch = loop.getLoopLatch();
  if (!latch || !loop.getLoopPreheader() || loop.getExitingBlock() != latch) return std::nullopt;
  if (!hasSingleElement(loop.getHeader()->phis())) return std::nullopt;
  PHINode* index = &*loop.getHeader()->phis().begin();
  const ICmpInst* test = loop.getLatchCmpInst();
  if (!test || !stride_of(index, loop) || index->getType()->getIntegerBitWidth() < 32) return std::nullopt;
  auto* next = cast<Instruction>(index->getIncomingValueForBlock(latch));
  Value* step = stride_of(index, loop);
  const bool goes_on_if_true = latch->getTerminator()->getSuccessor(0) == loop.getHeader();
  const CmpInst::Predicate goes_on = goes_on_if_true ? test->getPredicate() : test->getInversePredicate();
  // An int may be compared with a size_t.
  const auto* wider = dyn_cast<CastInst>(test->getOperand(0));
  if ((wider && isa<SExtInst, ZExtInst>(wider) ? wider->getOperand(0) : test->getOperand(0)) != next)
    return std::nullopt;
  if (!ICmpInst::isLT(goes_on) || !loop.isLoopInvariant(test->getOperand(1)) || !counts_threads(step)) {
    return std::nullopt;
  }
  const bool is_signed = ICmpInst::isSigned(goes_on);
  return GridStride{index, step, test->getOperand(1), is_signed, wider ? isa<SExtInst>(wider) : is_signed};
}

void prefetch_next_turn(GetElementPtrInst& address, const Loop& loop, unsigned width) {
  IRBuilder<> builder(address.getNextNode());
  Type* element = address.getSourceElementType();
  const std::uint64_t bytes =
      std::min(width * address.getDataLayout().getTypeAllocSize(element).getFixedValue(), most_prefetched);
  const auto wide = [&](Value* value) { return builder.CreateSExt(value, builder.getInt64Ty()); };
  const auto later = [&](Value* index, unsigned rounds) {
    return builder.CreateAdd(wide(index),
                             builder.CreateMul(wide(stride_of(address.getOperand(1), loop)), builder.getInt64(rounds)));
  };
  // Past the end there may be no page, and the processor takes long to find that out.
  const ICmpInst* test = loop.getLatchCmpInst();
  Value* bound = test && loop.isLoopInvariant(test->getOperand(1)) && test->getOperand(1)->getType()->isIntegerTy()
                     ? test->getOperand(1)
                     : nullptr;
  const auto prefetch = [&](Value* index) {
    if (bound)
      index = builder.CreateBinaryIntrinsic(Intrinsic::smin, index, builder.CreateSExtOrTrunc(bound, index->getType()));
    Value* start = builder.CreateGEP(element, address.getPointerOperand(), index);
    for (unsigned offset = 0; offset < bytes; offset += cache_line) emit_prefetch(builder, start, offset);
  };
  prefetch(later(address.getOperand(1), rounds_in_a_turn));
  if (!loop.isLoopInvariant(address.getPointerOperand())) return;

  // The first turn of the next block.
  builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
  Value* first = counter_in(address.getOperand(1))->getIncomingValueForBlock(loop.getLoopPreheader());
  Value* row = builder.CreateCall(declare(*address.getModule(), Primitive::block_size), builder.getInt32(0));
  for (unsigned round = 0; round < rounds_in_a_turn; ++round)
    prefetch(builder.CreateAdd(later(first, round), wide(row)));
}

}  // namespace

void run_round_by_round(Function& body) {
  const DominatorTree tree(body);
  const LoopInfo loops(tree);
  if (loops.getTopLevelLoops().size() != 1) return;
  const Loop& loop = **loops.begin();
  const std::optional<GridStride> stride = recognise(loop);
  if (!stride || !all_of(instructions(body), [&](const Instruction& step) { return may_be_repeated(step, loop); })) {
    return;
  }
  BasicBlock* before = loop.getLoopPreheader();
  BasicBlock* header = loop.getHeader();
  auto* again = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  BasicBlock* end = BasicBlock::Create(body.getContext(), "", &body);
  IRBuilder<>(end).CreateRetVoid();

  // In 64 bits, since the index of a thread that has left the loop may be past the end of its type.
  IRBuilder<> builder(before->getTerminator());
  Type* wide = builder.getInt64Ty();
  Value* round = load_field(builder, wide, current_block(builder), offsetof(abi::Block, round));
  Value* distance = builder.CreateMul(round, builder.CreateZExt(stride->step, wide));
  Value* first = stride->index->getIncomingValueForBlock(before);
  Value* is_inside =
      builder.CreateICmp(stride->is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT,
                         builder.CreateAdd(builder.CreateIntCast(first, wide, stride->has_signed_index), distance),
                         builder.CreateIntCast(stride->bound, wide, stride->is_signed));
  Value* index = builder.CreateAdd(first, builder.CreateTrunc(distance, first->getType()));
  ReplaceInstWithInst(before->getTerminator(),
                      BranchInst::Create(header, end, builder.CreateOr(is_inside, builder.CreateIsNull(round))));
  replace_instruction(*stride->index, index);

  BasicBlock* more = BasicBlock::Create(body.getContext(), "", &body);
  again->replaceSuccessorWith(header, more);
  builder.SetInsertPoint(more);
  store_field(builder, builder.getInt64(1), current_block(builder), offsetof(abi::Block, has_next_round));
  builder.CreateBr(end);
}

void emit_prefetch(IRBuilderBase& builder, Value* address, unsigned bytes_ahead) {
  // For reading, into every level of the data cache.
  builder.CreateIntrinsic(Intrinsic::prefetch, {address->getType()},
                          {builder.CreatePtrAdd(address, builder.getInt64(bytes_ahead)), builder.getInt32(0),
                           builder.getInt32(3), builder.getInt32(1)});
}

void pace_grid_strides(Function& function, unsigned width) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  SmallSetVector<const Loop*, 4> paced;
  for (GetElementPtrInst* address : instructions_of<GetElementPtrInst>(function)) {
    const Loop* loop = loops[address->getParent()];
    if (!loop || !loop->isLoopSimplifyForm() || address->getNumIndices() != 1) continue;
    if (!stride_of(address->getOperand(1), *loop) || none_of(address->users(), IsaPred<LoadInst>)) continue;
    prefetch_next_turn(*address, *loop, width);
    if (loop->isInnermost() && !suspends(*loop)) paced.insert(loop);
  }
  for (const Loop* loop : paced) {
    suspend_on_back_edge(loop->getHeader(), loop->getLoopLatch(), abi::wait_ready, rounds_in_a_turn);
  }
}

}  // namespace cuferry::lowering::cpu
