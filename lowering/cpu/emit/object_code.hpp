// Machine code for a finished module, made on several cores where that pays.
#pragma once

#include "lowering/machine.hpp"

namespace cuferry::lowering::cpu {

// Writes an object, or for a large module an archive of objects, all of which the descriptor's symbol draws in.
// The bytes do not depend on the number of cores.
llvm::Error emit_side_by_side(llvm::Module& module, const Machine& machine, llvm::raw_pwrite_stream& output);

}  // namespace cuferry::lowering::cpu
