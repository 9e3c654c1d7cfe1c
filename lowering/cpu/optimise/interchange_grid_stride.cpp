// interchange-grid-stride: a gang in a grid-stride loop touches a sliver of a new page in each iteration, which no
// hardware prefetcher foresees. So the kernel does only Block::iteration in a call, and the runtime takes a run of
// blocks through one iteration after another. Each thread still does its own iterations in order.
//
// This pass assumes the body of a kernel that never waits and has no shared memory. It proves that the kernel is one
// loop, that an iteration leaves nothing for the next but its index, and that the code around the loop has no effect
// and may be repeated. Whether a thread reaches an iteration then follows from its index, provided that the index
// cannot wrap and go on. A guard checks that, and a thread that fails it calls a copy of the original kernel.
//
//   do { body(i); i += step; } while (i < n);   ->   if (the loop reaches iteration k) {
//                                                      body(i + k * step);
//                                                      if (i + (k + 1) * step < n) has_next_iteration = 1;
//                                                    }
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <optional>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/grid_strides.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Whether the value is a product of the grid's sizes and of small constants, and so the same for all threads.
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
  if (!test || !stride_of(index, loop) || index->getType()->getIntegerBitWidth() < 32 ||
      test->getOperand(1)->getType()->getScalarSizeInBits() > 64) {
    return std::nullopt;
  }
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

// The index as the loop's test sees it.
Value* as_compared(IRBuilderBase& builder, const GridStride& stride, Value* index) {
  return builder.CreateIntCast(index, stride.bound->getType(), stride.has_signed_index);
}

// Whether some index that passes the test could wrap when the step is added.
Value* may_wrap(IRBuilderBase& builder, const GridStride& stride) {
  const unsigned bits = stride.index->getType()->getIntegerBitWidth();
  Value* highest = builder.getInt(stride.has_signed_index ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits));
  Value* last_safe = as_compared(builder, stride, builder.CreateSub(highest, stride.step));
  return builder.CreateOr(
      builder.CreateICmpUGT(stride.step, highest),
      builder.CreateICmp(stride.is_signed ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT, stride.bound, last_safe));
}

// The first index is never tested, and may be anything. From the second on, the index rises until it fails.
Value* reaches(IRBuilderBase& builder, const GridStride& stride, Value* first, Value* iteration) {
  Type* wide = iteration->getType();
  Value* second = as_compared(builder, stride, builder.CreateAdd(first, stride.step));
  Value* goes_on = builder.CreateICmp(stride.is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, second, stride.bound);
  Value* distance =
      builder.CreateMul(builder.CreateSub(iteration, builder.getInt64(1)), builder.CreateZExt(stride.step, wide));
  Value* room = builder.CreateZExt(builder.CreateSub(stride.bound, second), wide);
  return builder.CreateOr(builder.CreateAnd(goes_on, builder.CreateICmpULT(distance, room)),
                          builder.CreateIsNull(iteration));
}

// It hardly ever runs, so it gets the least compile time.
Function* copy_as_fallback(Function& body) {
  ValueToValueMapTy copies;
  Function* fallback = CloneFunction(&body, copies);
  fallback->setName(body.getName() + ".in_order");
  fallback->setLinkage(GlobalValue::InternalLinkage);
  for (const Attribute::AttrKind kind : {Attribute::Cold, Attribute::NoInline, Attribute::OptimizeNone})
    fallback->addFnAttr(kind);
  return fallback;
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
  Function* fallback = copy_as_fallback(body);
  const auto new_block = [&] { return BasicBlock::Create(body.getContext(), "", &body); };
  BasicBlock* before = loop.getLoopPreheader();
  BasicBlock* header = loop.getHeader();
  auto* again = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  Value* first = stride->index->getIncomingValueForBlock(before);
  BasicBlock* end = new_block();
  IRBuilder<>(end).CreateRetVoid();

  // The fallback comes last, so that the usual way has had no effect when it branches.
  IRBuilder<> builder(before->getTerminator());
  Value* iteration = load_field(builder, builder.getInt64Ty(), current_block(builder), offsetof(abi::Block, iteration));
  Value* wraps = may_wrap(builder, *stride);
  Value* falls_back = builder.CreateAnd(wraps, builder.CreateIsNull(iteration));
  Value* runs = builder.CreateAnd(reaches(builder, *stride, first, iteration), builder.CreateNot(wraps));
  Value* index =
      builder.CreateAdd(first, builder.CreateMul(builder.CreateTrunc(iteration, first->getType()), stride->step));
  BasicBlock* after = new_block();
  BasicBlock* in_order = new_block();
  ReplaceInstWithInst(before->getTerminator(), BranchInst::Create(header, after, runs));
  builder.SetInsertPoint(after);
  builder.CreateCondBr(falls_back, in_order, end);
  builder.SetInsertPoint(in_order);
  if (DISubprogram* scope = body.getSubprogram()) {
    builder.SetCurrentDebugLocation(DILocation::get(body.getContext(), 0, 0, scope));
  }
  builder.CreateCall(fallback, body.getArg(0));
  builder.CreateBr(end);
  replace_instruction(*stride->index, index);

  BasicBlock* more = new_block();
  again->replaceSuccessorWith(header, more);
  builder.SetInsertPoint(more);
  store_field(builder, builder.getInt64(1), current_block(builder), offsetof(abi::Block, has_next_iteration));
  builder.CreateBr(after);
}

}  // namespace cuferry::lowering::cpu
