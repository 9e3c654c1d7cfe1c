// privatise-bins: a histogram's index comes from data, and searching the table of privatised atomics for each element
// would be most of its time. So a core keeps a copy of the first bins of one array. This pass assumes that
// privatise-atomics has run, and takes only 32-bit additions to an array that is the same for the whole grid. It leaves
// a test of the index, and the privatised addition for the bins that the copy does not have yet.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/ir/private_sums.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool depends_on_data(const Value* value, unsigned depth = 8) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !depth || isa<PHINode>(instruction)) return false;
  if (isa<LoadInst>(instruction)) return !isa<Argument>(getUnderlyingObject(instruction->getOperand(0)));
  return any_of(instruction->operands(), [&](const Value* operand) { return depends_on_data(operand, depth - 1); });
}

// The address of `bins[index]`, where the array is the same for the whole grid and the index comes from data.
GEPOperator* find_bin(AtomicRMWInst& update) {
  auto* bin = dyn_cast<GEPOperator>(update.getPointerOperand());
  if (!bin || bin->getNumIndices() != 1) return nullptr;
  const bool has_words = update.getDataLayout().getTypeAllocSize(bin->getSourceElementType()) == sizeof(std::uint32_t);
  const Value* bins = bin->getPointerOperand()->stripPointerCasts();
  const auto* parameter = dyn_cast<LoadInst>(bins);
  const bool is_fixed =
      parameter ? isa<Argument>(parameter->getPointerOperand()->stripInBoundsConstantOffsets()) : isa<Constant>(bins);
  return has_words && is_fixed && depends_on_data(bin->getOperand(1)) ? bin : nullptr;
}

// A bin that the core has a copy of needs no search of the table.
void count_in_private_bins(AtomicRMWInst& update, GEPOperator& bin) {
  IRBuilder<> builder(&update);
  Value* sums = private_table(builder);
  // In 32 bits where it can be, since vectors of it are compared.
  Value* index = bin.getOperand(1);
  if (isa<SExtInst, ZExtInst>(index) && cast<CastInst>(index)->getSrcTy()->isIntegerTy(32)) {
    index = cast<User>(index)->getOperand(0);
  } else if (isa<ZExtInst>(index) && cast<CastInst>(index)->getSrcTy()->getIntegerBitWidth() < 32) {
    index = builder.CreateZExt(cast<User>(index)->getOperand(0), builder.getInt32Ty());
  }
  Value* count = load_field(builder, builder.getInt32Ty(), sums, offsetof(abi::PrivateSums, bin_count));
  Instruction* inside = nullptr;
  Instruction* outside = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateICmpULT(index, builder.CreateZExtOrTrunc(count, index->getType())),
                                update.getIterator(), &inside, &outside);
  builder.SetInsertPoint(inside);
  Value* own = builder.CreateGEP(update.getType(), field_address(builder, sums, offsetof(abi::PrivateSums, bins)),
                                 bin.getOperand(1));
  builder.CreateAtomicRMW(AtomicRMWInst::Add, own, update.getValOperand(), update.getAlign(), AtomicOrdering::Monotonic,
                          SyncScope::SingleThread);
  update.moveBefore(outside->getIterator());
  builder.SetInsertPoint(outside);
  Value* fits = builder.CreateICmpULT(index, ConstantInt::get(index->getType(), abi::private_bins));
  call_seldom(builder, fits, offsetof(abi::PrivateSums, claim_bins),
              {bin.getPointerOperand(), builder.CreateZExtOrTrunc(index, builder.getInt32Ty())});
}

}  // namespace

void privatise_bins(Function& body) {
  if (body.getInstructionCount() >= cost::longest_binned_kernel || !adds_only_words(body)) return;
  // A core has a copy of one array.
  const Value* bins = nullptr;
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(body)) {
    GEPOperator* bin = is_privatised(*update) ? find_bin(*update) : nullptr;
    if (!bin || (bins && bins != bin->getPointerOperand())) continue;
    bins = bin->getPointerOperand();
    count_in_private_bins(*update, *bin);
  }
}

}  // namespace cuferry::lowering::cpu
