// Gives operations that LLVM leaves undefined, or that trap on x86, the results of an NVIDIA GPU.
#pragma once

namespace llvm {
class Function;
}

namespace cuferry::lowering::cpu {

// Saturating conversions to integers become selects, which also vectorise.
void expand_conversions(llvm::Function& function);

// Division by zero gives all ones, and the lowest number over -1 wraps. Runs last, on what is still scalar.
void guard_divisions(llvm::Function& function);

// Atomics on shared memory are marked as needing no lock, since one core runs a block; so are fences within a block.
void narrow_atomic_scopes(llvm::Function& function);

// Turns the atomics so marked into loads and stores.
void unlock_atomics(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
