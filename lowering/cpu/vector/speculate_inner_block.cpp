// speculate-inner-block: gangs that meet at barriers do best to run the same code, so the choice that
// speculate-all-active makes for each gang is made here for the whole block. A second copy of the kernel is for blocks
// whose gangs are full, and whose threads are all within the bounds that the kernel tests. The guard looks at the first
// and the last thread along an axis. This pass assumes the form that shape-control-flow leaves, which must be restored.
//
//   i = blockIdx.x * blockDim.x + threadIdx.x;   ->   if (blockIdx.x * blockDim.x + blockDim.x - 1 < n) s[x] = a[i];
//   s[x] = i < n ? a[i] : 0;                          else s[x] = i < n ? a[i] : 0;
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/cpu/vector/plan.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool all_lanes_meet(const Plan& plan) {
  for (const auto [block, stage] : zip(plan.order.blocks, plan.stages)) {
    if (!stage.others.empty() && any_of(*block, suspends_gang) && none_of(*block, is_numbered_step)) return false;
  }
  return true;
}

// A comparison of threadIdx, plus something that depends on the block, with something that is the same for the block.
class BoundsTest {
 public:
  explicit BoundsTest(ICmpInst& test) : test_(test) {
    is_found_ = test.isRelational() && test.getOperand(0)->getType()->isIntegerTy() && moves(test.getOperand(0)) &&
                has_block_index_ && is_fixed(test.getOperand(1));
  }

  bool is_found() const { return is_found_; }

  // A small constant is taken to be a lower bound, and anything else an upper one.
  bool usual_outcome() const {
    const auto* bound = dyn_cast<ConstantInt>(test_.getOperand(1));
    const bool is_lower = bound && bound->getValue().slt(cost::usual_width);
    return is_lower == (ICmpInst::isGT(test_.getPredicate()) || ICmpInst::isGE(test_.getPredicate()));
  }

  Value* emit_guard(IRBuilderBase& builder) const {
    Value* size = builder.CreateCall(declare(*test_.getModule(), Primitive::block_size), axis_);
    Value* span = builder.CreateSub(size, builder.getInt32(1));
    Value* first = copy(builder, test_.getOperand(0), builder.getInt32(0));
    Value* last = copy(builder, test_.getOperand(0), span);
    Value* bound = copy(builder, test_.getOperand(1), nullptr);
    const CmpInst::Predicate usual = usual_outcome() ? test_.getPredicate() : test_.getInversePredicate();
    Value* at_both = builder.CreateAnd(builder.CreateICmp(usual, first, bound), builder.CreateICmp(usual, last, bound));
    // Nothing wraps between the two.
    Value* rises = builder.CreateICmp(test_.isSigned() ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, first, last);
    Value* evenly = builder.CreateICmpEQ(builder.CreateSub(last, first), builder.CreateZExt(span, first->getType()));
    return builder.CreateFreeze(builder.CreateAnd({at_both, rises, evenly}));
  }

 private:
  bool is_fixed(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return true;
    if (budget_ == 0) return false;
    --budget_;
    if (const auto primitive = called_primitive(*value)) {
      has_block_index_ |= primitive == Primitive::block_index;
      return is_contained({Primitive::block_index, Primitive::block_size, Primitive::grid_size}, *primitive) &&
             isa<ConstantInt>(instruction->getOperand(0));
    }
    const bool is_arithmetic = isa<BinaryOperator, CastInst, GetElementPtrInst>(value);
    return (is_arithmetic || instruction->hasMetadata(LLVMContext::MD_invariant_load)) &&
           isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operands(), [&](Value* operand) { return is_fixed(operand); });
  }

  bool moves(Value* value, unsigned depth = 4) {
    using namespace PatternMatch;
    if (called_primitive(*value) == Primitive::thread_index) {
      axis_ = cast<CallInst>(value)->getArgOperand(0);
      return true;
    }
    Value* left = nullptr;
    Value* right = nullptr;
    if (depth == 0) return false;
    if (match(value, m_ZExtOrSExt(m_Value(left)))) return moves(left, depth - 1);
    if (!match(value, m_AddLike(m_Value(left), m_Value(right)))) return false;
    return moves(left, depth - 1) ? is_fixed(right) : moves(right, depth - 1) && is_fixed(left);
  }

  // The value in the thread with that index.
  static Value* copy(IRBuilderBase& builder, Value* value, Value* thread) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return value;
    if (called_primitive(*value) == Primitive::thread_index) return thread;
    const auto* either = dyn_cast<PossiblyDisjointInst>(value);
    Instruction* result = either && either->isDisjoint()
                              ? BinaryOperator::CreateAdd(either->getOperand(0), either->getOperand(1))
                              : instruction->clone();
    for (Use& operand : result->operands()) operand.set(copy(builder, operand, thread));
    result->dropPoisonGeneratingFlags();
    return builder.Insert(result);
  }

  ICmpInst& test_;
  Value* axis_ = nullptr;
  unsigned budget_ = 2 * cost::longest_foreseen_chain;
  bool has_block_index_ = false;
  bool is_found_ = false;
};

Value* has_full_gangs(IRBuilderBase& builder, const Style& style) {
  Function* size = declare(*builder.GetInsertBlock()->getModule(), Primitive::block_size);
  Value* threads = builder.CreateCall(size, builder.getInt32(0));
  for (unsigned axis = 1; style.spans_rows && axis < 3; ++axis)
    threads = builder.CreateMul(threads, builder.CreateCall(size, builder.getInt32(axis)));
  return builder.CreateIsNull(builder.CreateAnd(threads, style.width - 1));
}

}  // namespace

bool speculate_inner_block(Function& function, const Style& style) {
  if (none_of(instructions(function), waits_at_barrier) || !all_lanes_meet(Plan(function, style, false))) return false;
  const auto tests = instructions_of<ICmpInst>(function);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : to_vector(make_pointer_range(function)))
    copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, ".inner", &function));
  remapInstructionsInBlocks(blocks, copies);

  BasicBlock* general = &function.front();
  IRBuilder<> builder(blocks.front(), blocks.front()->begin());
  emit_marker(builder, Marker::all_active);
  builder.SetInsertPoint(BasicBlock::Create(function.getContext(), "", &function, general));
  builder.SetCurrentDebugLocation({});
  Value* is_inner = has_full_gangs(builder, style);
  for (ICmpInst* test : tests) {
    const BoundsTest bounds(*test);
    if (!bounds.is_found()) continue;
    is_inner = builder.CreateAnd(is_inner, bounds.emit_guard(builder));
    replace_instruction(*cast<Instruction>(copies[test]), builder.getInt1(bounds.usual_outcome()));
  }
  builder.CreateCondBr(is_inner, blocks.front(), general);
  return true;
}

}  // namespace cuferry::lowering::cpu
