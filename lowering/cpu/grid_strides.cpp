// Knows loops whose counter grows by a multiple of the grid's size.
#include "lowering/cpu/grid_strides.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <array>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/gang.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Two cache lines, which are a warp of 32-bit elements.
constexpr std::array two_lines_ahead{512U, 576U};

constexpr unsigned rounds_ahead = 4;

bool grows_with_grid(const Value* value, unsigned depth = 4) {
  if (called_primitive(*value) == Primitive::grid_size) return true;
  return depth && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operands(),
                [&](const Value* operand) { return grows_with_grid(operand, depth - 1); });
}

// What the index grows by in each round, or null if it does not stride over the grid.
Value* stride_of(Value* value, const Loop& loop) {
  auto* index = dyn_cast<PHINode>(isa<SExtInst, ZExtInst>(value) ? cast<User>(value)->getOperand(0) : value);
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

void prefetch_grid_strides(Function& function) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  for (GetElementPtrInst* address : instructions_of<GetElementPtrInst>(function)) {
    const Loop* loop = loops[address->getParent()];
    if (!loop || address->getNumIndices() != 1 || none_of(address->users(), IsaPred<LoadInst>)) continue;
    Value* step = stride_of(address->getOperand(1), *loop);
    if (!step) continue;
    IRBuilder<> builder(address->getNextNode());
    // Steps are often powers of two, so that the rounds evict what was fetched for later gangs.
    Value* distance = builder.CreateMul(builder.CreateZExt(step, builder.getInt64Ty()), builder.getInt64(rounds_ahead));
    emit_prefetch(builder, builder.CreateGEP(address->getSourceElementType(), address, distance), 0);
    for (const unsigned bytes : two_lines_ahead) emit_prefetch(builder, address, bytes);
  }
}

}  // namespace cuferry::lowering::cpu
