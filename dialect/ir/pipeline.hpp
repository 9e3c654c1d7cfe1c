// The order of the dialect's passes, for clang and for cuferry-lower.
#pragma once

#include <string>

#include "dialect/ir/passes.hpp"
#include "passes/runner.hpp"

namespace llvm {
class PassBuilder;
}  // namespace llvm

namespace cuferry::dialect {

struct PassOptions {
  bool device = false;
  bool relocatable = false;
  // The module goes to LLVM's NVPTX back end, and not to cuferry's lowering.
  bool nvidia = false;
  // nvcc's -static-global-template-stub=false.
  bool share_template_stubs = false;
  // As on 64-bit Arm.
  bool long_double_is_quadruple = false;
  std::string unit_id;
  HostOptimisation optimisation;
};

// Runs the passes that come before all of LLVM's.
void run_first_passes(llvm::Module& module, const PassOptions& options, passes::Runner& runner);

// Runs the passes that need the optimiser's results. Returns whether they changed anything.
bool run_peephole_passes(llvm::Function& function, const PassOptions& options, passes::Runner& runner);

// Has clang run both, and the first even where it was told to run no pass.
void schedule_passes(llvm::PassBuilder& builder, const PassOptions& options);

}  // namespace cuferry::dialect
