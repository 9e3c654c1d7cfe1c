// Another race that programs get away with: a thread reads what others of its warp have just written, with no barrier
// and no `volatile`. That works where a gang is a whole warp.
#pragma once

namespace llvm {
class Function;
}

namespace cuferry::lowering::cpu {

// A guess, for which a false alarm only costs time.
bool may_read_neighbours_writes(llvm::Function& body);

}  // namespace cuferry::lowering::cpu
