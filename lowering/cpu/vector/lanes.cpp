// Masks are kept as bits of an integer, so that combining and testing them is scalar work on any processor.
#include "lowering/cpu/vector/lanes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/private_sums.hpp"
#include "lowering/cpu/ir/scheduling.hpp"
#include "lowering/cpu/ir/thresholds.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// 0 for a type that fills a lane of a vector.
unsigned part_count(const Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->isStructTy() ? type->getStructNumElements() : 0;
}

bool is_element(const Type* type) { return !type->isAggregateType() && !type->isVectorTy(); }

Type* part_type(Type* type, unsigned index) { return type->getContainedType(type->isStructTy() ? index : 0); }

Value* part_of(IRBuilderBase& builder, Value* whole, unsigned index) {
  return whole->getType()->isVectorTy() ? builder.CreateExtractElement(whole, index)
                                        : builder.CreateExtractValue(whole, index);
}

Value* assemble(IRBuilderBase& builder, Type* type, function_ref<Value*(unsigned)> part) {
  Value* whole = PoisonValue::get(type);
  for (unsigned i = 0; i < part_count(type); ++i) {
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part(i), i)
                               : builder.CreateInsertValue(whole, part(i), i);
  }
  return whole;
}

// Vectors of odd integers are packed in memory, and could not be indexed.
Type* stored_type(Type* element) {
  if (!element->isIntegerTy()) return element;
  return IntegerType::get(element->getContext(), std::max<unsigned>(8, PowerOf2Ceil(element->getIntegerBitWidth())));
}

Value* resize(IRBuilderBase& builder, Value* value, Type* type) {
  return type->isIntOrIntVectorTy() ? builder.CreateZExtOrTrunc(value, type) : value;
}

}  // namespace

bool is_arithmetic(const Instruction& instruction) {
  const auto is_number = [](const Value* value) { return value->getType()->isIntOrPtrTy(); };
  return isa<BinaryOperator, CastInst, ICmpInst, GetElementPtrInst, SelectInst, MinMaxIntrinsic>(instruction) &&
         is_number(&instruction) && all_of(instruction.operands(), is_number) &&
         isSafeToSpeculativelyExecute(&instruction);
}

Lanes::Lanes(BasicBlock& entry, const Plan& plan, passes::Runner& runner)
    : builder(entry.getContext(), InstSimplifyFolder(entry.getDataLayout())),
      plan(plan),
      offsets(plan),
      width(plan.shapes.width()),
      has_mask_registers(plan.style.has_mask_registers),
      entry_(entry),
      runner_(runner) {
  builder.SetInsertPoint(&entry);
}

Emitted Lanes::emitted(Value* original) {
  if (isa<Instruction>(original)) return emitted_.lookup(original);
  return {nullptr, original, builder.getTrue()};
}

void Lanes::define_uniform(Value* original, Value* scalar) { define(original, {nullptr, scalar, builder.getTrue()}); }

Value* Lanes::drift_origin(const Value* original) const {
  const auto* phi = dyn_cast<PHINode>(original);
  if (!phi || !shape(phi).is_linear() || shape(phi).exact || !plan.order.loops.isLoopHeader(phi->getParent()))
    return nullptr;
  const Loop* loop = plan.order.loops[phi->getParent()];
  const auto* instruction = dyn_cast<Instruction>(phi->getIncomingValueForBlock(loop->getLoopLatch()));
  if (!instruction || (instruction->getOpcode() != Instruction::Add && !isa<GetElementPtrInst>(instruction)))
    return nullptr;
  const bool drifts =
      count(instruction->operands(), phi) == 1 &&
      all_of(instruction->operands(), [&](const Value* part) { return part == phi || shape(part).is_uniform(); });
  return drifts ? phi->getIncomingValueForBlock(loop->getLoopPreheader()) : nullptr;
}

Value* Lanes::advance(Value* value, Value* distance) {
  if (value->getType()->isPtrOrPtrVectorTy()) return builder.CreatePtrAdd(value, distance);
  return builder.CreateAdd(value, builder.CreateTrunc(distance, value->getType()));
}

namespace {

Value* drift(Lanes& lanes, Value* phi, Value* origin) {
  const auto number = [&](Value* original) {
    Value* base = lanes.base(original);
    return base->getType()->isPointerTy() ? lanes.builder.CreatePtrToInt(base, lanes.builder.getInt64Ty()) : base;
  };
  return lanes.builder.CreateSub(number(phi), number(origin));
}

}  // namespace

Value* Lanes::vector(Value* original) {
  const Emitted known = emitted(original);
  if (known.vector) return known.vector;
  if (Value* computed = computed_.lookup(original)) return computed;
  const Shape form = shape(original);
  Value* result = nullptr;
  if (form.is_uniform()) {
    result = splat(known.base);
  } else if (form.is_linear() && form.exact) {
    SmallVector<Constant*> steps;
    for (unsigned lane = 0; lane < width; ++lane) steps.push_back(builder.getInt64(lane * form.stride));
    result = advance(original->getType()->isPointerTy() ? known.base : splat(known.base), ConstantVector::get(steps));
  } else if (Value* origin = drift_origin(original)) {
    result = advance(vector(origin), splat(drift(*this, original, origin)));
  } else {
    result = widen(*this, *cast<Instruction>(original));
  }
  return computed_[original] = result;
}

Value* Lanes::from_offsets(Instruction& original) {
  if (Constant* known = offsets.constant(&original)) return known;
  const Pattern* pattern = offsets.of(&original);
  if (!pattern || pattern->is_guarded() || pattern->run == 1) return nullptr;
  // Such an operand is right in lane 0, even if that is not active.
  const Shape operand = original.isShift() ? shape(original.getOperand(0)) : Shape{};
  if (!operand.is_linear() || !operand.exact || !isa<Constant>(original.getOperand(1))) return nullptr;
  SmallVector<Constant*> steps;
  for (const Term term : pattern->terms) {
    if (term.symbol != pattern->terms[0].symbol) return nullptr;
    steps.push_back(ConstantExpr::getSub(ConstantInt::getSigned(original.getType(), term.offset),
                                         ConstantInt::getSigned(original.getType(), pattern->terms[0].offset)));
  }
  Value* first = builder.CreateBinOp(cast<BinaryOperator>(original).getOpcode(), base(original.getOperand(0)),
                                     original.getOperand(1));
  return builder.CreateAdd(splat(first), ConstantVector::get(steps));
}

Type* Lanes::vector_type(Type* type) const {
  if (is_element(type)) return FixedVectorType::get(type, width);
  if (!type->isStructTy()) return ArrayType::get(vector_type(part_type(type, 0)), part_count(type));
  return StructType::get(type->getContext(),
                         map_to_vector(type->subtypes(), [&](Type* part) { return vector_type(part); }));
}

Value* Lanes::splat(Value* scalar) {
  if (is_element(scalar->getType())) return builder.CreateVectorSplat(width, scalar);
  return assemble(builder, vector_type(scalar->getType()),
                  [&](unsigned i) { return splat(part_of(builder, scalar, i)); });
}

Value* Lanes::select(Value* condition, Value* if_true, Value* if_false) {
  if (if_true->getType()->isVectorTy()) return builder.CreateSelect(condition, if_true, if_false);
  return assemble(builder, if_true->getType(), [&](unsigned i) {
    return select(condition, builder.CreateExtractValue(if_true, i), builder.CreateExtractValue(if_false, i));
  });
}

// Without mask registers, a condition is the sign of a 32-bit lane. Written so, the shift can leave a loop.
Value* Lanes::to_conditions(Value* bits) {
  if (const auto* known = dyn_cast<ConstantInt>(bits)) {
    return ConstantVector::get(map_to_vector(
        seq(width), [&](unsigned lane) -> Constant* { return builder.getInt1(known->getValue()[lane]); }));
  }
  if (has_mask_registers) return builder.CreateBitCast(bits, vector_type(builder.getInt1Ty()));
  SmallVector<Constant*> shifts;
  for (unsigned lane = 0; lane < width; ++lane) shifts.push_back(builder.getInt32(31 - lane % 32));
  Value* words = width <= 32 ? splat(builder.CreateZExt(bits, builder.getInt32Ty()))
                             : builder.CreateShuffleVector(
                                   builder.CreateBitCast(bits, FixedVectorType::get(builder.getInt32Ty(), width / 32)),
                                   createReplicatedMask(32, width / 32));
  return builder.CreateIsNeg(builder.CreateShl(words, ConstantVector::get(shifts)));
}

// An inactive lane may hold poison, which would spread to the whole integer.
Value* Lanes::to_bits(Value* conditions) {
  return builder.CreateBitCast(builder.CreateFreeze(conditions), mask_type());
}

Value* Lanes::active_and(Value* original_condition) {
  if (Constant* known = offsets.constant(original_condition)) {
    APInt bits(width, 0);
    for (unsigned lane = 0; lane < width; ++lane) bits.setBitVal(lane, known->getAggregateElement(lane)->isOneValue());
    return builder.CreateAnd(mask, bits);
  }
  if (Value* bits = count_off_lanes(*this, original_condition)) return builder.CreateAnd(mask, bits);
  const auto in_each_lane = [&] { return builder.CreateAnd(mask, to_bits(vector(original_condition))); };
  if (!shape(original_condition).is_linear()) return in_each_lane();
  const Emitted condition = emitted(original_condition);
  const auto all_or_none = [&] { return builder.CreateSelect(condition.base, mask, ConstantInt::get(mask_type(), 0)); };
  return either(condition.valid, all_or_none, in_each_lane);
}

BasicBlock* Lanes::new_block() { return BasicBlock::Create(entry_.getContext(), "", entry_.getParent()); }

AllocaInst* Lanes::new_variable(Type* type) { return new AllocaInst(type, 0, "", entry_.begin()); }

Value* Lanes::scratch(Type* type) {
  const std::uint64_t bytes = entry_.getDataLayout().getTypeAllocSize(type);
  if (scratch_used_ == scratch_.size()) {
    scratch_.push_back(new_variable(ArrayType::get(builder.getInt8Ty(), 0)));
    scratch_.back()->setAlignment(Align(32));
  }
  AllocaInst* memory = scratch_[scratch_used_++];
  memory->setAllocatedType(
      ArrayType::get(builder.getInt8Ty(), std::max(bytes, memory->getAllocatedType()->getArrayNumElements())));
  return memory;
}

Value* Lanes::either(Value* condition, Emit usual, Emit otherwise) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? usual() : otherwise();
  const std::array starts{new_block(), new_block()};
  BasicBlock* join = new_block();
  builder.CreateCondBr(builder.CreateFreeze(condition), starts[0], starts[1],
                       MDBuilder(entry_.getContext()).createBranchWeights(100, 1));
  SmallVector<std::pair<Value*, BasicBlock*>, 2> results;
  const auto before = computed_;
  for (const auto [start, arm] : zip(starts, std::array{usual, otherwise})) {
    builder.SetInsertPoint(start);
    Value* result = arm();
    results.emplace_back(result, builder.GetInsertBlock());
    builder.CreateBr(join);
    computed_ = before;
  }
  builder.SetInsertPoint(join);
  if (!results[0].first || results[0].first->getType()->isVoidTy()) return nullptr;
  PHINode* phi = builder.CreatePHI(results[0].first->getType(), 2);
  for (const auto& [value, from] : results) phi->addIncoming(value, from);
  return phi;
}

Value* Lanes::gather_results(Value* result, Value* index, IRBuilderBase& after) {
  Type* type = result->getType();
  if (!is_element(type)) {
    return assemble(after, vector_type(type),
                    [&](unsigned i) { return gather_results(part_of(builder, result, i), index, after); });
  }
  Type* stored = stored_type(type);
  Value* memory = scratch(vector_type(stored));
  builder.CreateStore(resize(builder, result, stored), builder.CreateGEP(stored, memory, index));
  return resize(after, after.CreateAlignedLoad(vector_type(stored), memory, Align(32)), vector_type(type));
}

Value* Lanes::each_lane(Type* type, function_ref<Value*(Lane&)> body) {
  scratch_used_ = 0;
  Value* all = builder.CreateZExt(mask, builder.getIntNTy(std::max(32U, width)));
  BasicBlock* loop = new_block();
  BasicBlock* done = new_block();
  Instruction* before_loop = builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  // A variable and not a phi, which the builder's folder would look into before it is complete.
  AllocaInst* remaining = new_variable(all->getType());
  new StoreInst(all, remaining, before_loop->getIterator());
  Value* left = builder.CreateLoad(all->getType(), remaining);
  Value* index = builder.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder.getTrue());
  Lane lane(*this, builder.CreateZExt(index, builder.getInt64Ty()), before_loop);
  Value* result = body(lane);
  IRBuilder<> after(done);
  Value* results = type->isVoidTy() ? nullptr : gather_results(result, lane.index, after);
  left = builder.CreateAnd(left, builder.CreateSub(left, ConstantInt::get(left->getType(), 1)));
  builder.CreateStore(left, remaining);
  builder.CreateCondBr(builder.CreateIsNull(left), done, loop);
  builder.SetInsertPoint(done);
  scratch_used_ = 0;
  return results;
}

Value* Lanes::run_in_each_lane(const Instruction& original) {
  const auto in_a_loop = [&] { return each_lane(original.getType(), [&](Lane& lane) { return lane.run(original); }); };
  const auto* update = dyn_cast<AtomicRMWInst>(&original);
  // The search of the table of privatised atomics is too long to repeat for a wide gang.
  const bool is_short =
      update && (update->getSyncScopeID() == SyncScope::SingleThread || (is_privatised(original) && width <= 32));
  if (!is_short || !update->use_empty() || plan.style.compact) return in_a_loop();
  // A histogram in shared memory. In a loop, the load of each lane's index would wait for the store before it.
  const auto from_registers = [&] {
    words_.clear();
    const SaveAndRestore in_words(takes_words_, true);
    for (unsigned index = 0; index < width; ++index) Lane(*this, builder.getInt64(index), nullptr).run(original);
    return PoisonValue::get(vector_type(original.getType()));
  };
  return either(all_active(), from_registers, in_a_loop);
}

// Moving a lane out of a vector costs as much as moving 64 bits. The accesses are volatile so that LLVM does not undo
// this.
Value* Lanes::take_element(Value* vector, unsigned index) {
  Type* type = vector->getType()->getScalarType();
  if (isa<Constant>(vector) || (!type->isIntegerTy(8) && !type->isIntegerTy(16) && !type->isIntegerTy(32))) {
    return builder.CreateExtractElement(vector, index);
  }
  auto& [memory, word] = words_[vector];
  if (!memory) {
    memory = new_variable(vector->getType());
    builder.CreateStore(vector, memory, true);
  }
  const unsigned bit = index * type->getIntegerBitWidth();
  if (!word || bit % 64 == 0)
    word = builder.CreateLoad(builder.getInt64Ty(), builder.CreateConstGEP1_32(builder.getInt64Ty(), memory, bit / 64),
                              true);
  return builder.CreateTrunc(builder.CreateLShr(word, bit % 64), type);
}

Value* Lanes::Lane::extract(Value* vector, Type* type) {
  Builder& builder = lanes_.builder;
  IRBuilder<> before(builder.getContext());
  before_loop_ ? before.SetInsertPoint(before_loop_) : before.SetInsertPoint(builder.GetInsertBlock());
  if (!is_element(type)) {
    return assemble(builder, type,
                    [&](unsigned i) { return extract(before.CreateExtractValue(vector, i), part_type(type, i)); });
  }
  if (lanes_.takes_words_) return lanes_.take_element(vector, cast<ConstantInt>(index)->getZExtValue());
  if (!before_loop_) return builder.CreateExtractElement(vector, index);
  Type* stored = stored_type(type);
  Value* memory = lanes_.scratch(lanes_.vector_type(stored));
  before.CreateAlignedStore(resize(before, vector, lanes_.vector_type(stored)), memory, Align(32));
  return resize(builder, builder.CreateLoad(stored, builder.CreateGEP(stored, memory, index)), type);
}

Value* Lanes::Lane::operator[](Value* original) {
  const Shape form = lanes_.shape(original);
  const Emitted known = lanes_.emitted(original);
  if (Value* found = known_.lookup(original)) return found;
  if (form.is_uniform()) return known.base;
  Value* result = nullptr;
  if (form.is_linear() && form.exact) {
    result = lanes_.advance(known.base, lanes_.builder.CreateMul(index, lanes_.builder.getInt64(form.stride)));
  } else if (recomputes && depth_ < cost::longest_recomputed_chain && is_arithmetic(*cast<Instruction>(original)) &&
             !(isa<Constant>(index) && isa_and_present<Constant>(known.vector))) {
    const SaveAndRestore deeper(depth_, depth_ + 1);
    result = run(*cast<Instruction>(original));
  } else if (known.vector) {
    result = extract(known.vector, original->getType());
  } else if (Value* origin = lanes_.drift_origin(original)) {
    result = lanes_.advance((*this)[origin], drift(lanes_, original, origin));
  } else {
    result = run(*cast<Instruction>(original));
  }
  return known_[original] = result;
}

void Lanes::Lane::run_and_keep(Instruction& original) {
  Value* result = run(original);
  known_[&original] = result;
}

Instruction* Lanes::Lane::run(const Instruction& original) {
  Builder& builder = lanes_.builder;
  Instruction* copy = original.clone();
  for (Use& operand : copy->operands()) operand.set((*this)[operand]);
  copy->dropUnknownNonDebugMetadata();
  auto* call = dyn_cast<CallInst>(copy);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  const bool runs_device_code = callee ? !callee->isDeclaration() : call && is_indirect(*call);
  if (runs_device_code || called_primitive(*copy) == Primitive::assert_fail) {
    Value* gang = lanes_.scratch(ArrayType::get(builder.getInt8Ty(), sizeof(abi::Gang)));
    call->setTailCallKind(CallInst::TCK_None);
    copy = CallInst::Create(call, act_as_lane(builder, gang, builder.CreateTrunc(index, builder.getInt32Ty()),
                                              lanes_.plan.style.spans_rows));
    call->deleteValue();
  }
  return builder.Insert(copy);
}

}  // namespace cuferry::lowering::cpu
