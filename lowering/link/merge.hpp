// Turns the bitcode of source files into one module.
#pragma once

#include <memory>
#include <vector>

#include "lowering/link/container.hpp"
#include "passes/runner.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace cuferry::lowering {

// Each function of the result carries the precision options of its unit.
std::unique_ptr<llvm::Module> load_unit(const Unit& unit, llvm::LLVMContext& context, passes::Runner& runner);

// `units` is not empty. `options` gains what the units ask of the whole image, such as debug information.
std::unique_ptr<llvm::Module> merge_units(const std::vector<Unit>& units, Options& options, llvm::LLVMContext& context,
                                          passes::Runner& runner);

}  // namespace cuferry::lowering
