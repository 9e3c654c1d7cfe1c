// A race that programs get away with: all warps read a shared cell after a barrier, and much later one overwrites it
// with no barrier between. A GPU's warps move at about one pace, but our first gang would be there before the second
// has read.
#pragma once

namespace llvm {
class Function;
}

namespace cuferry::lowering::cpu {

// Lets the other gangs catch up after each such read.
void pause_before_late_writes(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
