// Chooses the dialect's passes for one side.
#include "dialect/ir/pipeline.hpp"

#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

void run_host_passes(llvm::Module& module, const PassOptions& options, passes::Runner& runner) {
  runner.run("apply-optimize-options", module, [&](auto& unit) { apply_optimize_options(unit, options.optimisation); });
  runner.run("drop-unreferenced", module, drop_unreferenced);
  runner.run("extend-targets-to-regions", module, extend_targets_to_regions);
  runner.run("pass-vectors-in-registers", module, pass_vectors_in_registers);
  runner.run("share-critical-locks", module, share_critical_locks);
  runner.run("distinguish-stubs", module, distinguish_stubs);
  runner.run("export-kernel-names", module, export_kernel_names);
  runner.run("register-before-constructors", module, register_before_constructors);
  runner.run("protect-image", module, protect_image);
  if (options.relocatable) {
    runner.run("make-module-id-unique", module, [&](auto& unit) { make_module_id_unique(unit, options.unit_id); });
  } else if (!options.share_template_stubs) {
    runner.run("separate-template-stubs", module, separate_template_stubs);
  }
  runner.run("redirect-managed-variables", module, redirect_managed_variables);
}

void run_device_passes(llvm::Module& module, const PassOptions& options, passes::Runner& runner) {
  runner.run("stop-at-host-operations", module, stop_at_host_operations);
  runner.run("define-string-functions", module,
             [&](auto& unit) { define_string_functions(unit, options.relocatable); });
  runner.run("declare-kernels", module, [&](auto& unit) { declare_kernels(unit, options.nvidia); });
  runner.run("apply-kernel-annotations", module, apply_kernel_annotations);
  if (options.nvidia) {
    runner.run("drop-host-references", module, drop_host_references);
    runner.run("define-missing-virtuals", module, define_missing_virtuals);
    runner.run("upgrade-device-launches", module, upgrade_device_launches);
    runner.run("annotate-managed-variables", module, annotate_managed_variables);
  } else {
    runner.run("drop-source-offsets", module, drop_source_offsets);
    runner.run("define-image-references", module, define_image_references);
  }
  if (!options.relocatable) {
    runner.run("define-sized-shared-variables", module, define_sized_shared_variables);
    runner.run("drop-unused-functions", module, drop_unused_functions);
  }
  runner.run("narrow-long-double", module,
             [&](auto& unit) { narrow_long_double(unit, options.long_double_is_quadruple); });
  runner.run("widen-narrow-conversions", module, widen_narrow_conversions);
  runner.run("read-builtin-variables", module, read_builtin_variables);
  runner.run("weaken-restrict", module, weaken_restrict);
  runner.run("align-for-casts", module, align_for_casts);
}

}  // namespace

void run_first_passes(llvm::Module& module, const PassOptions& options, passes::Runner& runner) {
  runner.run("define-wrong-side-functions", module,
             [&](auto& unit) { define_wrong_side_functions(unit, options.device); });
  (options.device ? run_device_passes : run_host_passes)(module, options, runner);
}

bool run_peephole_passes(llvm::Function& function, const PassOptions& options, passes::Runner& runner) {
  if (options.device) return false;
  bool changed = false;
  runner.run("fold-long-logarithms", function, [&](auto& unit) { changed = fold_long_logarithms(unit); });
  return changed;
}

}  // namespace cuferry::dialect
