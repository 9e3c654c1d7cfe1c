// interchange-grid-stride: a gang in a grid-stride loop touches a sliver of a new page in each iteration, which no
// hardware prefetcher foresees. So the kernel does only Block::iteration in a call, and the runtime takes a run of
// blocks through one iteration after another. This pass assumes a kernel that never waits and has no shared memory.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <optional>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/grid_strides.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Whether the value is a product of the grid's sizes and of small constants, and so positive and uniform.
bool counts_threads(const Value* value) {
  if (const auto* known = dyn_cast<ConstantInt>(value)) return !known->isZero() && known->getValue().isIntN(16);
  if (const auto primitive = called_primitive(*value)) {
    return primitive == Primitive::grid_size || primitive == Primitive::block_size;
  }
  return isa<MulOperator, ShlOperator, ZExtInst, SExtInst>(value) &&
         all_of(cast<User>(value)->operands(), counts_threads);
}

bool may_be_repeated(const Instruction& instruction, const Loop& loop) {
  if (own_effects(instruction)) return false;
  if (isa<AllocaInst>(instruction)) {
    return any_of(instruction.users(), [&](const User* user) {
      return isa<LifetimeIntrinsic>(user) && loop.contains(cast<Instruction>(user));
    });
  }
  if (loop.contains(&instruction)) {
    // A called function might wait, or use shared memory.
    const auto* call = dyn_cast<CallInst>(&instruction);
    return !call || call->doesNotAccessMemory() || isa<IntrinsicInst>(call) || call->hasFnAttr(Attribute::NoCallback);
  }
  const bool reads_parameter =
      isa<LoadInst>(instruction) && isa<Argument>(instruction.getOperand(0)->stripInBoundsOffsets());
  return reads_parameter || instruction.hasMetadata(LLVMContext::MD_invariant_load) || isa<AssumeInst>(instruction) ||
         (!instruction.mayReadOrWriteMemory() && !isa<UnreachableInst>(instruction));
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

void interchange_grid_stride(Function& body, Machine& machine) {
  machine.run("loop-simplify", body);
  const DominatorTree tree(body);
  const LoopInfo loops(tree);
  if (loops.getTopLevelLoops().size() != 1) return;
  const Loop& loop = **loops.begin();
  const std::optional<GridStride> stride = recognise(loop);
  if (!stride ||
      !all_of(instructions(body), [&](const Instruction& instruction) { return may_be_repeated(instruction, loop); })) {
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
  Value* iteration = load_field(builder, wide, current_block(builder), offsetof(abi::Block, iteration));
  Value* distance = builder.CreateMul(iteration, builder.CreateZExt(stride->step, wide));
  Value* first = stride->index->getIncomingValueForBlock(before);
  Value* is_inside =
      builder.CreateICmp(stride->is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT,
                         builder.CreateAdd(builder.CreateIntCast(first, wide, stride->has_signed_index), distance),
                         builder.CreateIntCast(stride->bound, wide, stride->is_signed));
  Value* index = builder.CreateAdd(first, builder.CreateTrunc(distance, first->getType()));
  ReplaceInstWithInst(before->getTerminator(),
                      BranchInst::Create(header, end, builder.CreateOr(is_inside, builder.CreateIsNull(iteration))));
  replace_instruction(*stride->index, index);

  BasicBlock* more = BasicBlock::Create(body.getContext(), "", &body);
  again->replaceSuccessorWith(header, more);
  builder.SetInsertPoint(more);
  store_field(builder, builder.getInt64(1), current_block(builder), offsetof(abi::Block, has_next_iteration));
  builder.CreateBr(end);
}

}  // namespace cuferry::lowering::cpu
