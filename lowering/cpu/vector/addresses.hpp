// Rewrites of one thread's addresses, as sums of a pointer, scaled indices and a constant.
#pragma once

namespace llvm {
class Function;
}

namespace cuferry::lowering::cpu {

// tile[k / 18][k % 18] becomes element k of the tile, which follows from lane to lane.
void flatten_indices(llvm::Function& function);

// LLVM writes t / 16 * 2 as t >> 3 & -2, whose first step differs between 16 lanes although the result does not.
void expose_quotients(llvm::Function& function);

// An access that is a constant away from an earlier one is addressed from that one. A gang then keeps one pointer for
// a tile while it waits, and not one for each element that an unrolled loop reads.
void share_addresses(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
