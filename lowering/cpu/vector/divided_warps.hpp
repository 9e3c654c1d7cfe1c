// For kernels in which the lanes of a warp may have to wait for each other, so that its gang may split.
#pragma once

namespace llvm {
class Function;
}

namespace cuferry::lowering::cpu {

// A warp operation stays within the gang if every lane that it names is there. Otherwise the lanes take their seats
// and meet through the scheduler, as one-thread gangs do. The parts of a split warp also meet at volatile accesses,
// and to learn which lanes are active.
void let_warps_divide(llvm::Function& function, unsigned warp_size);

}  // namespace cuferry::lowering::cpu
