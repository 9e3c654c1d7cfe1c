// Where a warp function has no matrix routine, a gang calls its vector form, which takes its operands from memory and
// leaves its results there.
#pragma once

#include "lowering/cpu/vector/lanes.hpp"

namespace cuferry::lowering::cpu {

std::string name_of_vector_form(const llvm::Function& warp_function, const Style& style);

// The code of one thread of that form, for the vectoriser.
llvm::Function* outline_vector_form(llvm::Function& warp_function, const Style& style);

// The vector form is in the module already.
void emit_warp_call(Lanes& lanes, llvm::CallInst& original);

// The parts of a split warp meet at each shuffle, so they need the expansions in their own code. A call
// that has a matrix routine may be kept, for meet-at-matrices.
void inline_warp_calls(llvm::Function& function, bool keeps_routines = false);

}  // namespace cuferry::lowering::cpu
