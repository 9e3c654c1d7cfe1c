// The passes that only make a kernel faster. Each is in the file of its name, which says what it does.
#pragma once

#include <llvm/IR/Module.h>

#include "lowering/cpu/ir/kernel.hpp"
#include "lowering/machine.hpp"
#include "lowering/options.hpp"
#include "passes/runner.hpp"

namespace cuferry::lowering::cpu {

// These run on every function, while it still describes one thread.
void bound_indices(llvm::Function& function, const Options& options);
// With `tidy_all`, it also simplifies the functions that take in no callee.
void inline_calls(llvm::Module& module, Machine& machine, bool tidy_all);
void rotate_loops(llvm::Function& function, Machine& machine);
void limit_unrolling(llvm::Function& function);
void simplify_threads(llvm::Function& function, Machine& machine);
void keep_byte_permutes(llvm::Function& function);
void keep_dot_products(llvm::Function& function);
void narrow_atomic_scopes(llvm::Function& function);

// These run on the body of a kernel.
// Returns whether the runtime may join blocks along x.
bool merge_blocks(llvm::Function& body);
void privatise_atomics(llvm::Function& body);
void privatise_bins(llvm::Function& body);
void interchange_grid_stride(llvm::Function& body, Machine& machine);
void pace_grid_strides(llvm::Function& function, unsigned width);
void prefetch_rows(llvm::Function& function, unsigned width);

// These run on finished gangs.
void form_regions(Variant& variant, passes::Runner& runner);
void unlock_atomics(llvm::Function& function);
void simplify_gangs(llvm::Function& function, Machine& machine);

}  // namespace cuferry::lowering::cpu
