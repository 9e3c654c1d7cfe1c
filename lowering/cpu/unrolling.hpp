// Keeps loops rolled that a GPU's compiler would unroll.
#pragma once

namespace llvm {
class Function;
}

namespace cuferry::lowering::cpu {

// Where full unrolling would make the function long, forbids it for all but small loops and those that shuffle.
// Loops must be rotated.
void limit_unrolling(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
