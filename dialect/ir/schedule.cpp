// Chooses the dialect's passes for one side, and has them run first.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Passes/PassBuilder.h>

#include <utility>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

void run_host_passes(llvm::Module& module, const PassOptions& options) {
  drop_unreferenced(module);
  register_before_constructors(module);
  protect_image_from_sanitizers(module);
  if (!options.relocatable && !options.share_template_stubs) keep_template_stubs_apart(module);
  if (options.relocatable) make_module_id_unique(module, options.unit_id);
  redirect_managed_variables(module);
}

// These offsets into clang's sources differ with a precompiled prelude, and would be stored in relocatable objects.
void drop_source_offsets(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) instruction.setMetadata("srcloc", nullptr);
  }
}

void run_device_passes(llvm::Module& module, const PassOptions& options) {
  declare_kernels(module, options.nvidia);
  apply_kernel_annotations(module);
  if (options.nvidia) {
    drop_host_references(module);
    define_missing_virtuals(module);
    upgrade_device_launches(module);
    annotate_managed_variables(module);
  } else {
    drop_source_offsets(module);
  }
  if (!options.relocatable) {
    define_sized_shared_variables(module);
    drop_unused_functions(module);
  }
  widen_narrow_conversions(module);
  read_builtin_variables(module);
}

struct FoldLongLogarithms : llvm::PassInfoMixin<FoldLongLogarithms> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
    return fold_long_logarithms(function) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
  }
};

}  // namespace

void schedule_passes(llvm::PassBuilder& builder, const PassOptions& options) {
  if (!options.device) {
    builder.registerPeepholeEPCallback([](auto& passes, auto) { passes.addPass(FoldLongLogarithms()); });
  }
  // Under -disable-llvm-passes no extension point is reached, but the pass that writes the output is still announced.
  builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
      [options, done = false](llvm::StringRef, const llvm::Any& unit) mutable {
        const auto* const* announced = llvm::any_cast<const llvm::Module*>(&unit);
        if (!announced || std::exchange(done, true)) return;
        auto& module = const_cast<llvm::Module&>(**announced);
        define_wrong_side_functions(module, options.device);
        (options.device ? run_device_passes : run_host_passes)(module, options);
      });
}

}  // namespace cuferry::dialect
