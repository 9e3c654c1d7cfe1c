// %tid, %laneid, %clock and the other registers that PTX predefines.
#include "lowering/ptx/emitter.hpp"

namespace cuferry::lowering::ptx {
namespace {

Value* along(Emitter& e, llvm::StringRef name, unsigned axis) {
  const auto ask = [&](Primitive primitive) { return e.call(primitive, e.ir.getInt32(axis)); };
  if (name == "%tid") return ask(Primitive::thread_index);
  if (name == "%ntid") return ask(Primitive::block_size);
  if (name == "%ctaid") return ask(Primitive::block_index);
  if (name == "%nctaid") return ask(Primitive::grid_size);
  if (name == "%cluster_nctaid") return ask(Primitive::cluster_size);
  if (name == "%cluster_ctaid") return e.ir.CreateURem(ask(Primitive::block_index), ask(Primitive::cluster_size));
  if (name == "%clusterid") return e.ir.CreateUDiv(ask(Primitive::block_index), ask(Primitive::cluster_size));
  if (name == "%nclusterid") return e.ir.CreateUDiv(ask(Primitive::grid_size), ask(Primitive::cluster_size));
  return nullptr;
}

Value* rank(Emitter& e, llvm::StringRef index, llvm::StringRef size) {
  Value* result = along(e, index, 2);
  for (const unsigned axis : {1, 0}) {
    result = e.ir.CreateNUWMul(result, along(e, size, axis));
    result = e.ir.CreateNUWAdd(result, along(e, index, axis));
  }
  return result;
}

Value* lane_mask(Emitter& e, llvm::StringRef relation) {
  auto& ir = e.ir;
  Value* lane = e.resize(e.call(Primitive::lane_index), e.options.warp_size);
  if (relation == "eq") return ir.CreateShl(constant(lane, 1), lane);
  if (relation == "ge") return ir.CreateShl(constant(lane, -1), lane);
  if (relation == "gt") return ir.CreateShl(constant(lane, -2), lane);
  if (relation == "lt") return ir.CreateNot(lane_mask(e, "ge"));
  if (relation == "le") return ir.CreateNot(lane_mask(e, "gt"));
  return nullptr;
}

}  // namespace

Value* special_register(Emitter& e, llvm::StringRef name, llvm::StringRef selector) {
  auto& ir = e.ir;
  if (!selector.empty()) {
    const std::size_t axis = llvm::StringRef("xyz").find(selector);
    return selector.size() == 1 && axis != llvm::StringRef::npos ? along(e, name, axis) : nullptr;
  }
  const unsigned warp_size = e.options.warp_size;
  if (name == "WARP_SZ") return ir.getInt32(warp_size);
  if (name == "%laneid") return e.call(Primitive::lane_index);
  if (name.consume_front("%lanemask_")) return lane_mask(e, name);
  if (name == "%warpid") return ir.CreateUDiv(rank(e, "%tid", "%ntid"), ir.getInt32(warp_size));
  if (name == "%nwarpid") return ir.getInt32(llvm::divideCeil(e.options.max_threads_per_block, warp_size));
  if (name == "%smid") return e.call(Primitive::processor_index);
  if (name == "%nsmid") return e.call(Primitive::processor_count);
  if (name == "%clock" || name == "%clock64") return e.call(Primitive::clock);
  if (name == "%clock_hi") return ir.CreateLShr(e.call(Primitive::clock), 32);
  if (name == "%globaltimer" || name == "%globaltimer_lo") return e.call(Primitive::nanoseconds);
  if (name == "%globaltimer_hi") return ir.CreateLShr(e.call(Primitive::nanoseconds), 32);
  if (name == "%dynamic_smem_size") return e.call(Primitive::dynamic_shared_size);
  if (name == "%total_smem_size" || name == "%aggr_smem_size") {
    Value* fixed = e.call(Primitive::static_shared_size);
    return ir.CreateAdd(fixed, e.call(Primitive::dynamic_shared_size));
  }
  if (name == "%cluster_ctarank") return rank(e, "%cluster_ctaid", "%cluster_nctaid");
  if (name == "%cluster_nctarank") {
    Value* blocks = ir.getInt32(1);
    for (const unsigned axis : {0, 1, 2}) blocks = ir.CreateMul(blocks, along(e, "%cluster_nctaid", axis));
    return blocks;
  }
  return nullptr;
}

}  // namespace cuferry::lowering::ptx
