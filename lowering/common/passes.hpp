// The passes that more than one back end runs. Each is in the file of its name, which says what it does.
#pragma once

#include <llvm/IR/Module.h>

#include "lowering/options.hpp"

namespace cuferry::lowering {

void clamp_shifts(llvm::Function& function);
// Returns the variable that is left, if there is any.
llvm::GlobalVariable* merge_dynamic_shared(llvm::Module& module);
void strip_debug_info(llvm::Module& module, const Options& options);

}  // namespace cuferry::lowering
