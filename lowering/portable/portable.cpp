// The order of the portable stage's passes.
#include "lowering/portable/portable.hpp"

#include "lowering/compat/passes.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/math/library.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/report_unresolved.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering {

void prepare_unit(llvm::Module& module, const Options& options, passes::Runner& runner) {
  runner.run("join-renamed-statics", module, join_renamed_statics);
  runner.run("resolve-name-expressions", module, resolve_name_expressions);
  runner.run("drop-nvvm-flags", module, drop_nvvm_flags);
  runner.run("recover-pointers", module, recover_pointers);
  runner.run("record-options", module, [&](auto& unit) { record_options(unit, options); });
}

void make_portable(llvm::Module& module, const Options& options, Linking linking, passes::Runner& runner) {
  DeferredErrors errors;
  runner.run("internalize", module, internalize);
  runner.run("remove-unreachable", module, remove_unreachable);
  runner.run("match-ptx-calls", module, match_ptx_calls);
  stop_on_errors(module.getContext());
  runner.run("wrap-shared-indices", module, wrap_shared_indices);
  runner.run("flush-denormals", module, [&](auto& unit) { flush_denormals(unit, options); });
  Options for_ptx = options;
  for_ptx.is_for_back_end = true;
  runner.run("translate-ptx", module, [&](auto& unit) { translate_ptx(unit, for_ptx, errors); });
  runner.run("forbid-contraction", module, forbid_contraction);
  runner.run("localize-ptx-state", module, localize_ptx_state);
  runner.run("link-math-library", module, [&](auto& unit) { link_library(unit, options); });
  runner.run("annotate-primitives", module, annotate_primitives);
  runner.run("remove-unreachable", module, remove_unreachable);
  runner.run("report-unresolved", module, [&](auto& unit) { errors.report_reachable(unit, linking); });
}

}  // namespace cuferry::lowering
