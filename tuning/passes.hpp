// The tuning passes, one to a file of the same name. Each returns whether it changed the IR.
#pragma once

#include <llvm/IR/PassManager.h>

namespace cuferry::tuning {

// The attribute of a math function that hold_math keeps as a call.
inline constexpr llvm::StringLiteral held_attribute = "cuferry-held";

// The metadata of the local copy of a kernel's parameter.
inline constexpr llvm::StringLiteral parameter_copy_metadata = "cuferry.parameter";

// The metadata of a compare-and-swap that comes from atomicCAS, and so needs no fence.
inline constexpr llvm::StringLiteral plain_atomic_metadata = "cuferry.plain";

using ModuleTransform = bool(llvm::Module& module);

ModuleTransform hold_math;
ModuleTransform pin_assembly;
ModuleTransform separate_operands;

using FunctionTransform = bool(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

FunctionTransform align_variables;
FunctionTransform count_bits;
FunctionTransform expand_copies;
FunctionTransform expand_video;
FunctionTransform flatten_branches;
FunctionTransform fold_double_halves;
FunctionTransform fuse_signs;
FunctionTransform grant_registers;
FunctionTransform hoist_loads;
FunctionTransform inline_math;
FunctionTransform join_slices;
FunctionTransform mark_global_pointers;
FunctionTransform mark_plain_atomics;
FunctionTransform mark_read_only_loads;
FunctionTransform orient_back_edges;
FunctionTransform predicate_doubles;
FunctionTransform read_block_size_first;
FunctionTransform relax_assembly;
FunctionTransform release_locks;
FunctionTransform rematerialise;
FunctionTransform resolve_address_spaces;
FunctionTransform select_atomics;
FunctionTransform select_conversions;
FunctionTransform select_permutations;
FunctionTransform separate_atomics;
FunctionTransform share_addresses;
FunctionTransform simplify_guards;
FunctionTransform sink_into_branches;
FunctionTransform step_pointers;
FunctionTransform sum_steps;
FunctionTransform thread_jumps;
FunctionTransform unroll_fully;
FunctionTransform unroll_partially;
FunctionTransform unswitch_loops;

}  // namespace cuferry::tuning
