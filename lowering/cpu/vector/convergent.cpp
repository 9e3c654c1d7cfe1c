// Warp operations, which are operations on the gang's own vectors, and the places at which a gang suspends.
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/scheduling.hpp"
#include "lowering/cpu/vector/lanes.hpp"
#include "lowering/cpu/vector/matrix/calls.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/cpu/vector/warp_calls.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

Value* widen_mask(Lanes& lanes, Value* bits) { return lanes.builder.CreateZExt(bits, lanes.builder.getInt64Ty()); }

Value* voters(Lanes& lanes, Value* predicate) {
  return lanes.builder.CreateAnd(lanes.mask, lanes.to_bits(lanes.builder.CreateIsNotNull(lanes.vector(predicate))));
}

// Null unless it takes less than a gather.
Value* permute_cheaply(Lanes& lanes, Value* values, Value* source) {
  Lanes::Builder& builder = lanes.builder;
  Value* sources = lanes.vector(source);
  if (isa<ConstantDataVector, ConstantAggregateZero>(sources)) {
    return builder.CreateShuffleVector(values, PoisonValue::get(values->getType()),
                                       builder.CreateAnd(sources, lanes.width - 1));
  }
  const Shape shape = lanes.shape(source);
  if (shape.is_linear() && shape.exact && shape.stride == 1) {
    // A rotation is a window on two copies.
    Value* memory = lanes.new_variable(ArrayType::get(values->getType(), 2));
    for (const unsigned copy : {0, 1}) {
      builder.CreateStore(values, builder.CreateConstGEP1_32(values->getType(), memory, copy));
    }
    Value* first = builder.CreateAnd(builder.CreateFreeze(lanes.base(source)), lanes.width - 1);
    return builder.CreateAlignedLoad(values->getType(), builder.CreateGEP(source->getType(), memory, first), Align(4));
  }
  // A lane whose source is out of range keeps its own value.
  auto* choice = dyn_cast<SelectInst>(source);
  Value* if_true = choice ? permute_cheaply(lanes, values, choice->getTrueValue()) : nullptr;
  Value* if_false = if_true ? permute_cheaply(lanes, values, choice->getFalseValue()) : nullptr;
  return if_false ? builder.CreateSelect(lanes.vector(choice->getCondition()), if_true, if_false) : nullptr;
}

void shuffle(Lanes& lanes, CallInst& call) {
  Lanes::Builder& builder = lanes.builder;
  Value* values = lanes.vector(call.getArgOperand(1));
  values = builder.CreateSelect(lanes.to_conditions(lanes.mask), values, Constant::getNullValue(values->getType()));
  Value* source = call.getArgOperand(2);
  if (lanes.shape(&call).is_uniform()) {
    return lanes.define_uniform(
        &call, builder.CreateExtractElement(values, builder.CreateAnd(lanes.base(source), lanes.width - 1)));
  }
  if (Value* permuted = permute_cheaply(lanes, values, source)) return lanes.define(&call, {permuted});
  Value* sources = builder.CreateAnd(builder.CreateFreeze(lanes.vector(source)), lanes.width - 1);
  Value* memory = lanes.new_variable(values->getType());
  builder.CreateStore(values, memory);
  lanes.define(&call, {builder.CreateMaskedGather(values->getType(), builder.CreateGEP(call.getType(), memory, sources),
                                                  Align(4))});
}

void ballot(Lanes& lanes, CallInst& call) {
  Value* votes = widen_mask(lanes, voters(lanes, call.getArgOperand(1)));
  Value* members = call.getArgOperand(0);
  if (lanes.shape(&call).is_uniform())
    return lanes.define_uniform(&call, lanes.builder.CreateAnd(votes, lanes.base(members)));
  Value* all_members = lanes.vector(members);
  lanes.define(&call, {lanes.builder.CreateAnd(lanes.splat(votes), all_members)});
}

void match(Lanes& lanes, CallInst& call) {
  Lanes::Builder& builder = lanes.builder;
  Value* values = lanes.vector(call.getArgOperand(1));
  const auto find_equals = [&](Lanes::Lane& lane) {
    Value* equals = lanes.to_bits(builder.CreateICmpEQ(values, lanes.splat(lane[call.getArgOperand(1)])));
    Value* active = widen_mask(lanes, builder.CreateAnd(equals, lanes.mask));
    return builder.CreateAnd(active, lane[call.getArgOperand(0)]);
  };
  lanes.define(&call, {lanes.each_lane(call.getType(), find_equals)});
}

Value* in_first_lane(Lanes& lanes, Value* original) {
  if (lanes.shape(original).is_uniform()) return lanes.base(original);
  Value* first = lanes.builder.CreateBinaryIntrinsic(Intrinsic::cttz, lanes.mask, lanes.builder.getTrue());
  return lanes.builder.CreateExtractElement(lanes.vector(original), first);
}

Value* holds_in_all(Lanes& lanes, Value* condition) {
  Lanes::Builder& builder = lanes.builder;
  if (!lanes.shape(condition).is_linear()) return builder.getFalse();
  const Emitted known = lanes.emitted(condition);
  Value* holds = builder.CreateFreeze(builder.CreateAnd(known.valid, builder.CreateIsNotNull(known.base)));
  return builder.CreateAnd(holds, lanes.all_active());
}

std::uint32_t announce(Lanes& lanes, CallInst& call) {
  const auto primitive = called_primitive(call);
  if (!primitive) return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue() & ~abi::wait_split;
  if (primitive == Primitive::grid_sync) return abi::wait_grid;
  Value* votes = primitive == Primitive::barrier_count
                     ? lanes.builder.CreateUnaryIntrinsic(Intrinsic::ctpop, voters(lanes, call.getArgOperand(2)))
                     : nullptr;
  Value* id = in_first_lane(lanes, call.getArgOperand(0));
  return announce_barrier(lanes.builder, *primitive, id, in_first_lane(lanes, call.getArgOperand(1)), votes);
}

void suspend(Lanes& lanes, CallInst& call, bool splits) {
  Lanes::Builder& builder = lanes.builder;
  const std::uint32_t reason = announce(lanes, call);
  Value* wait = builder.getInt32(reason);
  if (splits) {
    Value* gang = emit_marker(builder, Marker::gang);
    Value* arrived = widen_mask(lanes, lanes.mask);
    store_field(builder, arrived, gang, offsetof(abi::Gang, arrived));
    Value* all = load_field(builder, builder.getInt64Ty(), gang, offsetof(abi::Gang, lanes));
    wait = builder.CreateSelect(builder.CreateICmpEQ(arrived, all), wait, builder.getInt32(reason | abi::wait_split));
  }
  emit_marker(builder, Marker::suspend, wait);
  if (!call.getType()->isVoidTy()) lanes.define_uniform(&call, wait_result(builder, call.getType()));
}

}  // namespace

bool emit_convergent(Lanes& lanes, CallInst& original, const Stage& stage) {
  const auto primitive = called_primitive(original);
  if (suspends_gang(original)) {
    suspend(lanes, original, stage.splits);
  } else if (is_marker(original, Marker::others_converge)) {
    const std::uint64_t kind = cast<ConstantInt>(original.getArgOperand(0))->getZExtValue();
    lanes.define_uniform(&original, lanes.builder.getInt1(stage.converging & kind));
  } else if (has_matrix_routine(original)) {
    emit_matrix_call(lanes, original);
  } else if (is_marker(original, Marker::holds_in_all)) {
    lanes.define_uniform(&original, holds_in_all(lanes, original.getArgOperand(0)));
  } else if (is_marker(original, Marker::all_active)) {
    lanes.mask = Constant::getAllOnesValue(lanes.mask_type());
  } else if (calls_warp_function(original)) {
    emit_warp_call(lanes, original);
  } else if (primitive == Primitive::shuffle) {
    shuffle(lanes, original);
  } else if (primitive == Primitive::ballot) {
    ballot(lanes, original);
  } else if (primitive == Primitive::match) {
    match(lanes, original);
  } else if (primitive == Primitive::active_mask) {
    lanes.define_uniform(&original, widen_mask(lanes, lanes.mask));
  } else {
    return primitive == Primitive::warp_sync;
  }
  return true;
}

}  // namespace cuferry::lowering::cpu
