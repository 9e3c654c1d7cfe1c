// The passes that describe a module to the runtime and to tools. Each is in the file of its name, which says what it
// does.
#pragma once

#include <llvm/IR/Module.h>

#include <vector>

#include "lowering/cpu/ir/kernel.hpp"
#include "lowering/machine.hpp"
#include "lowering/options.hpp"

namespace cuferry::lowering::cpu {

// The attribute of a variable that the host can name. Its value is the variable's address space in CUDA.
inline constexpr char space_attribute[] = "cuferry-space";

void expose_variables(llvm::Module& module);
void show_indices_to_debugger(llvm::Module& module);
void write_descriptor(llvm::Module& module, const std::vector<Kernel>& kernels, const Options& options,
                      Machine& machine);
void add_address_checks(llvm::Module& module, Machine& machine);

}  // namespace cuferry::lowering::cpu
