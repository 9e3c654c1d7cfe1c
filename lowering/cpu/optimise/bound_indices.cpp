// bound-indices: tells the optimiser the ranges of threadIdx, blockDim and their kin. It assumes that the runtime
// refuses a launch beyond the target's limits, and leaves a range on each such call.
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instructions.h>

#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/kernels.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void bound_indices(Function& function, const Options& options) {
  constexpr std::uint32_t most_blocks = 0x7fffffff;
  for (CallInst* call : instructions_of<CallInst>(function)) {
    const auto bound = [&](std::uint32_t lowest, std::uint32_t count) {
      call->removeRetAttr(Attribute::Range);
      call->addRangeRetAttr(ConstantRange(APInt(32, lowest), APInt(32, lowest + count)));
    };
    const auto primitive = called_primitive(*call);
    if (primitive == Primitive::thread_index) bound(0, options.max_threads_per_block);
    if (primitive == Primitive::block_size) bound(1, options.max_threads_per_block);
    if (primitive == Primitive::block_index) bound(0, most_blocks);
    if (primitive == Primitive::grid_size) bound(1, most_blocks);
    if (primitive == Primitive::lane_index) bound(0, options.warp_size);
  }
}

}  // namespace cuferry::lowering::cpu
