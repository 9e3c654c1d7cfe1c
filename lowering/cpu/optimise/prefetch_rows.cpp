// prefetch-rows: where a block's threads share a row, each gang reads it in pieces too far apart for the processor to
// follow. So it prefetches the same pieces of the next row, which the next block most likely reads, or of the one that
// its own block goes on to. This pass assumes loops in LLVM's simplified form. A prefetch is right anywhere, and it
// leaves nothing else.
//
//   for (i = threadIdx.x; i < n; i += blockDim.x) sum += a[blockIdx.x * n + i];   // prefetches n elements further on
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

Value* without_extension(Value* value) {
  return isa<SExtInst, ZExtInst>(value) ? cast<User>(value)->getOperand(0) : value;
}

// Whether a term of the sum passes the test.
bool has_term(Value* sum, function_ref<bool(Value*)> test, unsigned depth = 6) {
  sum = without_extension(sum);
  if (test(sum)) return true;
  return depth && isa<AddOperator, GetElementPtrInst, PossiblyDisjointInst>(sum) &&
         any_of(cast<User>(sum)->operands(), [&](Value* part) { return has_term(part, test, depth - 1); });
}

bool grows_with_block_index(Value* value, unsigned depth = 4) {
  if (called_primitive(*value) == Primitive::block_index) return true;
  return depth && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operands(), [&](Value* part) { return grows_with_block_index(part, depth - 1); });
}

// How many rows lie between this one and the next that the core reads, or null if the address has no row of a block.
Value* find_row_step(Value* address, const Loop& loop) {
  if (has_term(address, [](Value* term) { return grows_with_block_index(term); }))
    return ConstantInt::get(Type::getInt64Ty(address->getContext()), 1);
  const Loop* outer = loop.getParentLoop();
  if (!outer) return nullptr;
  for (PHINode& row : outer->getHeader()->phis()) {
    BinaryOperator* next = nullptr;
    Value* first = nullptr;
    Value* step = nullptr;
    if (!matchSimpleRecurrence(&row, next, first, step) || next->getOpcode() != Instruction::Add ||
        !outer->isLoopInvariant(step) || !grows_with_block_index(first))
      continue;
    const auto is_row = [&](Value* factor) { return without_extension(factor) == &row; };
    if (has_term(address,
                 [&](Value* term) { return isa<MulOperator>(term) && any_of(cast<User>(term)->operands(), is_row); }))
      return step;
  }
  return nullptr;
}

// The variable with which the threads of a block take turns along a row, or null.
PHINode* find_column(const Loop& loop, unsigned width) {
  for (PHINode& phi : loop.getHeader()->phis()) {
    BinaryOperator* next = nullptr;
    Value* first = nullptr;
    Value* step = nullptr;
    if (!matchSimpleRecurrence(&phi, next, first, step) || next->getOpcode() != Instruction::Add) continue;
    const auto* length = dyn_cast<ConstantInt>(step);
    if (called_primitive(*without_extension(first)) == Primitive::thread_index &&
        (length ? length->getValue().sgt(width) : called_primitive(*without_extension(step)) == Primitive::block_size))
      return &phi;
  }
  return nullptr;
}

}  // namespace

void prefetch_rows(Function& function, unsigned width) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  // A later pass over a row finds it in the cache.
  SmallPtrSet<const Value*, 4> arrays;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const PHINode* column = loop->isInnermost() ? find_column(*loop, width) : nullptr;
    const ICmpInst* test = column ? loop->getLatchCmpInst() : nullptr;
    Value* length = test ? test->getOperand(1) : nullptr;
    if (!length || !loop->isLoopInvariant(length) || !length->getType()->isIntegerTy()) continue;
    for (BasicBlock* block : loop->blocks()) {
      for (Instruction& load : *block) {
        auto* address = isa<LoadInst>(load)
                            ? dyn_cast<GetElementPtrInst>(load.getOperand(0)->stripInBoundsConstantOffsets())
                            : nullptr;
        if (!address || address->getNumIndices() != 1 || !may_be_global(address) ||
            !has_term(address->getOperand(1), [&](Value* term) { return term == column; }))
          continue;
        Value* rows = find_row_step(address, *loop);
        if (!rows || !arrays.insert(getUnderlyingObject(address)).second) continue;
        IRBuilder<> builder(&load);
        Type* element = address->getSourceElementType();
        const auto wide = [&](Value* number) { return builder.CreateSExtOrTrunc(number, builder.getInt64Ty()); };
        Value* below = builder.CreateGEP(element, address, builder.CreateMul(wide(length), wide(rows)));
        const std::uint64_t bytes = width * function.getDataLayout().getTypeAllocSize(element);
        for (unsigned offset = 0; offset < std::min(bytes, cost::most_prefetched); offset += cost::cache_line)
          emit_prefetch(builder, below, offset);
      }
    }
  }
}

}  // namespace cuferry::lowering::cpu
