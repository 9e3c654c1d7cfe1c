// Without fences, nothing orders a relaxed addition before what other blocks do. Its own block may look at the sum
// afterwards, so each access that could do so first publishes the table if its address is among those held.
#include "lowering/cpu/held_sums.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/shared_memory.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Each costs a test, and keeps its access from being merged with its neighbours.
constexpr std::size_t most_checked_accesses = 6;

// In a longer one, the search of the table is a small part of the work.
constexpr unsigned short_counting_kernel = 200;

SyncScope::ID held_scope(LLVMContext& context) { return context.getOrInsertSyncScopeID("held"); }

bool comes_only_from(const Value* pointer, function_ref<bool(const Value*)> test) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return all_of(objects, test);
}

// A kernel's only argument is its packed parameters, and those cannot point to shared or private memory.
bool is_global_object(const Value* object) {
  if (const auto* load = dyn_cast<LoadInst>(object)) return isa<Argument>(getUnderlyingObject(load->getOperand(0)));
  return isa<GlobalVariable>(object) && object->getType()->getPointerAddressSpace() == 0;
}

bool may_be_global(const Value* pointer) {
  return !is_shared(*pointer) && !comes_only_from(pointer, IsaPred<Argument, AllocaInst>);
}

bool may_be_held(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  if (!update || !update->use_empty() || update->getOrdering() != AtomicOrdering::Monotonic) return false;
  const Type* type = update->getType();
  const bool adds = update->getOperation() == AtomicRMWInst::Add
                        ? type->isIntegerTy(32) || type->isIntegerTy(64)
                        : update->getOperation() == AtomicRMWInst::FAdd && (type->isFloatTy() || type->isDoubleTy());
  return adds && comes_only_from(update->getPointerOperand(), is_global_object);
}

bool orders_threads(const Instruction& instruction) {
  return waits_at_barrier(instruction) || called_primitive(instruction) == Primitive::warp_sync;
}

// Whether it may look at global memory in a way that no check of one address covers.
bool is_opaque(const Instruction& instruction) {
  if (own_effects(instruction) & (effect_polls | effect_waits_for_blocks)) return true;
  if (instruction.isAtomic() && !isa<AtomicRMWInst>(instruction)) return true;
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    return update->getOrdering() != AtomicOrdering::Monotonic;
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return false;
  if (const auto primitive = called_primitive(*call)) {
    return is_contained({Primitive::printf, Primitive::free, Primitive::runtime_call}, *primitive);
  }
  if (isa<AssumeInst, NoAliasScopeDeclInst>(call) || call->doesNotAccessMemory()) return false;
  return !isa<IntrinsicInst>(call) || any_of(call->args(), [](const Value* argument) {
    return argument->getType()->isPointerTy() && may_be_global(argument);
  });
}

Value* accessed_address(Instruction& instruction) {
  return isa<AtomicRMWInst>(instruction) ? instruction.getOperand(0) : getLoadStorePointerOperand(&instruction);
}

SmallVector<Instruction*> find_later(Function& body, function_ref<bool(const Instruction&)> is_start) {
  df_iterator_default_set<BasicBlock*> later;
  for (BasicBlock& block : body) {
    if (none_of(block, is_start)) continue;
    for (BasicBlock* next : successors(&block)) for_each(depth_first_ext(next, later), [](BasicBlock*) {});
  }
  SmallVector<Instruction*> steps;
  for (BasicBlock& block : body) {
    bool is_later = later.contains(&block);
    for (Instruction& step : block) {
      if (is_later) steps.push_back(&step);
      is_later |= is_start(step);
    }
  }
  return steps;
}

SmallVector<Instruction*> find_later_accesses(Function& body) {
  SmallVector<Instruction*> accesses = find_later(body, may_be_held);
  // A thread that adds and then meets others tells them all, at whichever barrier they are.
  if (any_of(accesses, [](const Instruction* step) { return orders_threads(*step); })) {
    accesses = find_later(body, [](const Instruction& step) { return may_be_held(step) || orders_threads(step); });
  }
  erase_if(accesses, [](Instruction* step) {
    const Value* address = accessed_address(*step);
    return !address || may_be_held(*step) || !may_be_global(address);
  });
  return accesses;
}

Value* table(IRBuilderBase& builder) {
  return load_fixed(builder, builder.getPtrTy(), current_block(builder), offsetof(abi::Block, held_sums));
}

void call_seldom(IRBuilderBase& builder, Value* condition, std::size_t function, ArrayRef<Value*> extra = {}) {
  const IRBuilderBase::InsertPoint place = builder.saveIP();
  MDNode* seldom = MDBuilder(builder.getContext()).createUnlikelyBranchWeights();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, place.getPoint(), false, seldom));
  SmallVector<Value*> arguments{table(builder)};
  append_range(arguments, extra);
  const auto types = map_to_vector(arguments, [](const Value* value) { return value->getType(); });
  builder
      .CreateCall(FunctionType::get(builder.getVoidTy(), types, false),
                  load_fixed(builder, builder.getPtrTy(), arguments[0], function), arguments)
      ->addFnAttr(Attribute::NoCallback);
  builder.SetInsertPoint(&*place.getPoint());
}

void publish_before(Instruction& access) {
  IRBuilder<> builder(&access);
  Type* number = builder.getInt64Ty();
  Value* sums = table(builder);
  Value* address = builder.CreatePtrToInt(accessed_address(access), number);
  Value* offset = builder.CreateSub(address, load_field(builder, number, sums, offsetof(abi::HeldSums, lowest)));
  Value* is_among = builder.CreateICmpULT(offset, load_field(builder, number, sums, offsetof(abi::HeldSums, span)));
  call_seldom(builder, is_among, offsetof(abi::HeldSums, publish));
}

bool depends_on_data(const Value* value, unsigned depth = 8) {
  const auto* step = dyn_cast<Instruction>(value);
  if (!step || !depth || isa<PHINode>(step)) return false;
  if (isa<LoadInst>(step)) return !isa<Argument>(getUnderlyingObject(step->getOperand(0)));
  return any_of(step->operands(), [&](const Value* operand) { return depends_on_data(operand, depth - 1); });
}

// The address of `bins[index]`, where the array is the same for the whole grid and the index comes from data.
GEPOperator* find_bin(AtomicRMWInst& update) {
  auto* bin = dyn_cast<GEPOperator>(update.getPointerOperand());
  if (!bin || bin->getNumIndices() != 1 || !update.getType()->isIntegerTy(32)) return nullptr;
  const bool has_words = update.getDataLayout().getTypeAllocSize(bin->getSourceElementType()) == sizeof(std::uint32_t);
  const Value* bins = bin->getPointerOperand()->stripPointerCasts();
  const auto* parameter = dyn_cast<LoadInst>(bins);
  const bool is_fixed =
      parameter ? isa<Argument>(parameter->getPointerOperand()->stripInBoundsConstantOffsets()) : isa<Constant>(bins);
  return has_words && is_fixed && depends_on_data(bin->getOperand(1)) ? bin : nullptr;
}

// A bin that the core has a copy of needs no search of the table.
void count_in_own_bins(AtomicRMWInst& update, GEPOperator& bin) {
  IRBuilder<> builder(&update);
  Value* sums = table(builder);
  // In 32 bits where it can be, since vectors of it are compared.
  Value* index = bin.getOperand(1);
  if (isa<SExtInst, ZExtInst>(index) && cast<CastInst>(index)->getSrcTy()->isIntegerTy(32)) {
    index = cast<User>(index)->getOperand(0);
  } else if (isa<ZExtInst>(index) && cast<CastInst>(index)->getSrcTy()->getIntegerBitWidth() < 32) {
    index = builder.CreateZExt(cast<User>(index)->getOperand(0), builder.getInt32Ty());
  }
  Value* count = load_field(builder, builder.getInt32Ty(), sums, offsetof(abi::HeldSums, bin_count));
  Instruction* inside = nullptr;
  Instruction* outside = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateICmpULT(index, builder.CreateZExtOrTrunc(count, index->getType())),
                                update.getIterator(), &inside, &outside);
  builder.SetInsertPoint(inside);
  Value* own = builder.CreateGEP(update.getType(), field_address(builder, sums, offsetof(abi::HeldSums, bins)),
                                 bin.getOperand(1));
  builder.CreateAtomicRMW(AtomicRMWInst::Add, own, update.getValOperand(), update.getAlign(), AtomicOrdering::Monotonic,
                          SyncScope::SingleThread);
  update.moveBefore(outside->getIterator());
  builder.SetInsertPoint(outside);
  Value* fits = builder.CreateICmpULT(index, ConstantInt::get(index->getType(), abi::held_bins));
  call_seldom(builder, fits, offsetof(abi::HeldSums, hold_bins),
              {bin.getPointerOperand(), builder.CreateZExtOrTrunc(index, builder.getInt32Ty())});
}

}  // namespace

void hold_sums(Function& body) {
  if (none_of(instructions(body), may_be_held) || any_of(instructions(body), is_opaque)) return;
  const SmallVector<Instruction*> accesses = find_later_accesses(body);
  const auto is_wide = [&](Instruction* access) {
    Type* type = isa<StoreInst>(access) ? access->getOperand(0)->getType() : access->getType();
    return body.getDataLayout().getTypeStoreSize(type) > abi::held_margin;
  };
  if (accesses.size() > most_checked_accesses || any_of(accesses, is_wide)) return;
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(body)) {
    if (may_be_held(*update)) update->setSyncScopeID(held_scope(body.getContext()));
  }
  for (Instruction* access : accesses) publish_before(*access);
  // A core has a copy of one array.
  const Value* bins = nullptr;
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(body)) {
    GEPOperator* bin =
        is_held(*update) && body.getInstructionCount() < short_counting_kernel ? find_bin(*update) : nullptr;
    if (!bin || (bins && bins != bin->getPointerOperand())) continue;
    bins = bin->getPointerOperand();
    count_in_own_bins(*update, *bin);
  }
}

bool is_held(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->getSyncScopeID() == held_scope(instruction.getContext());
}

void add_to_held_run(IRBuilderBase& builder, Value* start, Value* terms) {
  Instruction* end = builder.CreateUnreachable();
  builder.SetInsertPoint(end);
  Type* number = builder.getInt64Ty();
  Value* address = builder.CreatePtrToInt(start, number);
  Value* index =
      builder.CreateAnd(builder.CreateUDiv(address, builder.getInt64(sizeof(abi::HeldRun))), abi::held_runs - 1);
  Value* sums = table(builder);
  Value* held =
      load_field(builder, number, builder.CreateGEP(number, sums, index), offsetof(abi::HeldSums, run_starts));
  call_seldom(builder, builder.CreateICmpNE(held, address), offsetof(abi::HeldSums, hold_run), {address});
  Value* run = builder.CreateGEP(terms->getType(), field_address(builder, sums, offsetof(abi::HeldSums, runs)), index);
  builder.CreateStore(builder.CreateAdd(builder.CreateLoad(terms->getType(), run), terms), run);
  builder.SetInsertPoint(end->getParent());
  end->eraseFromParent();
}

void lower_held_sums(Function& function) {
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(function)) {
    if (!is_held(*update)) continue;
    IRBuilder<> builder(update);
    Type* type = update->getType();
    Type* number = builder.getInt64Ty();
    Value* address = builder.CreatePtrToInt(update->getPointerOperand(), number);
    const std::uint64_t kind =
        (type->isFloatingPointTy() ? abi::held_float : 0) | (type->getPrimitiveSizeInBits() == 64 ? abi::held_wide : 0);
    Value* key = builder.CreateOr(address, kind | abi::held_taken);
    Value* index = builder.CreateAnd(builder.CreateLShr(address, 2), abi::held_slots - 1);
    Value* slot = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), sizeof(abi::HeldSum)), table(builder), index);
    Value* is_absent = builder.CreateICmpNE(load_field(builder, number, slot, offsetof(abi::HeldSum, key)), key);
    call_seldom(builder, is_absent, offsetof(abi::HeldSums, hold), {slot, key});
    Value* sum = load_field(builder, type, slot, offsetof(abi::HeldSum, value));
    sum = builder.CreateBinOp(type->isIntegerTy() ? Instruction::Add : Instruction::FAdd, sum, update->getValOperand());
    store_field(builder, sum, slot, offsetof(abi::HeldSum, value));
    replace_instruction(*update, PoisonValue::get(type));
  }
}

}  // namespace cuferry::lowering::cpu
