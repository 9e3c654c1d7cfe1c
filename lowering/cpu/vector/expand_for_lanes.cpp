// expand-for-lanes: this pass assumes the code of one thread. Block copies of a known size become loads and stores,
// but for those of 16 bytes between shared and global memory. Shared addresses and the lane index become arithmetic,
// and short vectors become their elements. It leaves no lifetime marker or alias scope, since those speak of one
// thread.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// A lane moves such a piece of a tile with one instruction. The two ends cannot overlap, so the lanes' order is free.
bool copies_piece_of_tile(const MemCpyInst& copy, std::uint64_t length) {
  const auto is_outside = [](const Value* pointer) {
    return may_be_global(pointer) && comes_only_from(pointer, [](const Value* object) {
             return isa<AllocaInst>(object) || is_global_object(object);
           });
  };
  return length == 16 && ((is_shared(*copy.getRawDest()) && is_outside(copy.getRawSource())) ||
                          (is_shared(*copy.getRawSource()) && is_outside(copy.getRawDest())));
}

void expand_block_operation(MemIntrinsic& operation) {
  const auto* length = dyn_cast<ConstantInt>(operation.getLength());
  if (!length || length->isZero() || isa<MemMoveInst>(operation)) return;
  auto* copy = dyn_cast<MemCpyInst>(&operation);
  if (copy && copies_piece_of_tile(*copy, length->getZExtValue())) return;
  Align unit = commonAlignment(std::min(operation.getDestAlign().valueOrOne(), Align(8)), length->getZExtValue());
  if (copy) unit = std::min(unit, copy->getSourceAlign().valueOrOne());
  const std::uint64_t count = length->getZExtValue() / unit.value();
  IRBuilder<> builder(&operation);
  Type* type = builder.getIntNTy(8 * unit.value());
  const auto move = [&](Value* index) {
    Value* value = copy ? builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index), unit)
                        : builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(operation).getValue(), type),
                                            builder.getInt(APInt::getSplat(8 * unit.value(), APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(type, operation.getRawDest(), index), unit);
  };
  if (count <= cost::most_unrolled_pieces) {
    for (std::uint64_t i = 0; i < count; ++i) move(builder.getInt64(i));
  } else {
    const auto [inside, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), operation.getIterator());
    builder.SetInsertPoint(inside);
    move(index);
  }
  operation.eraseFromParent();
}

void expand_primitive(CallInst& call, Primitive primitive, bool gangs_are_warps, unsigned warp_size) {
  IRBuilder<> builder(&call);
  const auto origin = [&] {
    return builder.CreateCall(declare(*call.getModule(), Primitive::from_shared), builder.getInt32(0));
  };
  if (primitive == Primitive::to_shared) {
    Value* distance = builder.CreatePtrDiff(builder.getInt8Ty(), call.getArgOperand(0), origin());
    replace_instruction(call, builder.CreateTrunc(distance, call.getType()));
  } else if (primitive == Primitive::from_shared) {
    Value* distance = builder.CreateSExt(call.getArgOperand(0), builder.getInt64Ty());
    replace_instruction(call, builder.CreatePtrAdd(origin(), distance));
  } else if (primitive == Primitive::lane_index) {
    replace_instruction(call, gangs_are_warps ? emit_marker(builder, Marker::lane)
                                              : builder.CreateAnd(thread_rank(builder), warp_size - 1));
  }
}

}  // namespace

void expand_for_lanes(Function& function, bool gangs_are_warps, unsigned warp_size, Machine& machine) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (auto* operation = dyn_cast<MemIntrinsic>(call)) {
      expand_block_operation(*operation);
    } else if (const auto primitive = called_primitive(*call)) {
      expand_primitive(*call, *primitive, gangs_are_warps, warp_size);
    } else if (isa<LifetimeIntrinsic>(call) || isa<NoAliasScopeDeclInst>(call)) {
      call->eraseFromParent();
    }
  }
  machine.run("scalarizer<load-store>", function);
}

}  // namespace cuferry::lowering::cpu
