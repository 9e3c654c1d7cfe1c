// The scalar and the vector variants share these.
#include "lowering/cpu/ir/scheduling.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

using abi::Block;
using abi::Gang;

std::uint32_t announce_barrier(IRBuilderBase& builder, Primitive barrier, Value* id, Value* threads, Value* votes) {
  if (barrier == Primitive::barrier && id == builder.getInt32(0) && threads == id) return abi::wait_block;
  Value* gang = emit_marker(builder, Marker::gang);
  store_field(builder, id, gang, offsetof(Gang, operand));
  store_field(builder, builder.CreateZExt(threads, builder.getInt64Ty()), gang, offsetof(Gang, members));
  store_field(builder, votes ? builder.CreateZExt(votes, builder.getInt64Ty()) : builder.getInt64(0), gang,
              offsetof(Gang, value));
  return barrier == Primitive::barrier_arrive ? abi::wait_arrive : abi::wait_named;
}

Value* wait_result(IRBuilderBase& builder, Type* type) {
  Value* gang = emit_marker(builder, Marker::gang);
  return builder.CreateTrunc(load_field(builder, builder.getInt64Ty(), gang, offsetof(Gang, value)), type);
}

Value* look_up_thread_index(IRBuilderBase& builder, unsigned axis, Value* rank) {
  Value* table = load_fixed(builder, builder.getPtrTy(), current_block(builder), offsetof(Block, thread_indices));
  Value* entry = builder.CreateGEP(rank->getType(), table, rank);
  return load_fixed(builder, rank->getType(), entry, sizeof(std::uint32_t) * axis * abi::most_threads);
}

OperandBundleDef act_as_lane(IRBuilderBase& builder, Value* scratch, Value* lane, bool spans_rows) {
  Value* gang = emit_marker(builder, Marker::gang);
  builder.CreateMemCpy(scratch, Align::Of<Gang>(), gang, Align::Of<Gang>(), sizeof(Gang));
  for (const std::size_t offset : {offsetof(Gang, thread), offsetof(Gang, rank)}) {
    store_field(builder, builder.CreateAdd(load_fixed(builder, lane->getType(), gang, offset), lane), scratch, offset);
  }
  for (unsigned axis = 0; spans_rows && axis < 3; ++axis) {
    Value* rank = load_field(builder, lane->getType(), scratch, offsetof(Gang, rank));
    store_field(builder, look_up_thread_index(builder, axis, rank), scratch,
                offsetof(Gang, thread) + axis * sizeof(std::uint32_t));
  }
  return OperandBundleDef(gang_bundle, scratch);
}

}  // namespace cuferry::lowering::cpu
