// A pass needs a row here, a call of Runner::run in its stage's pipeline, and a test in test/passes.
#include "passes/registry.hpp"

#include <algorithm>

namespace cuferry::passes {
namespace {

using enum Kind;

constexpr Pass rows[] = {
    {"dialect", "define-wrong-side-functions", required},

    {"dialect-host", "apply-optimize-options", required},
    {"dialect-host", "drop-unreferenced", required},
    {"dialect-host", "extend-targets-to-regions", required},
    {"dialect-host", "pass-vectors-in-registers", required},
    {"dialect-host", "share-critical-locks", required},
    {"dialect-host", "distinguish-stubs", required},
    {"dialect-host", "export-kernel-names", required},
    {"dialect-host", "register-before-constructors", required},
    {"dialect-host", "protect-image", required},
    {"dialect-host", "separate-template-stubs", required},
    {"dialect-host", "make-module-id-unique", required},
    {"dialect-host", "redirect-managed-variables", required},
    {"dialect-host", "fold-long-logarithms", optimisation},

    {"dialect-device", "stop-at-host-operations", required},
    {"dialect-device", "define-string-functions", required},
    {"dialect-device", "declare-kernels", required},
    {"dialect-device", "apply-kernel-annotations", required},
    {"dialect-device", "drop-host-references", required},
    {"dialect-device", "define-missing-virtuals", required},
    {"dialect-device", "upgrade-device-launches", required},
    {"dialect-device", "annotate-managed-variables", required},
    {"dialect-device", "drop-source-offsets", required},
    {"dialect-device", "define-image-references", required},
    {"dialect-device", "define-sized-shared-variables", required},
    {"dialect-device", "drop-unused-functions", required},
    {"dialect-device", "narrow-long-double", required},
    {"dialect-device", "widen-narrow-conversions", required},
    {"dialect-device", "read-builtin-variables", required},
    {"dialect-device", "weaken-restrict", required},
    {"dialect-device", "align-for-casts", required},

    {"nvvm", "adopt-variables", required},
    {"nvvm", "adopt-functions", required},
    {"nvvm", "define-intrinsics", required},

    {"portable", "join-renamed-statics", required},
    {"portable", "resolve-name-expressions", required},
    {"portable", "drop-nvvm-flags", required},
    {"portable", "recover-pointers", optimisation},
    {"portable", "record-options", required},
    {"portable", "internalize", required},
    {"portable", "remove-unreachable", required},
    {"portable", "match-ptx-calls", required},
    {"portable", "wrap-shared-indices", compat},
    {"portable", "flush-denormals", required},
    {"portable", "translate-ptx", required},
    {"portable", "forbid-contraction", required},
    {"portable", "localize-ptx-state", required},
    {"portable", "link-math-library", required},
    {"portable", "annotate-primitives", required},
    {"portable", "report-unresolved", required},

    {"back-ends", "strip-debug-info", required},
    {"back-ends", "merge-dynamic-shared", required},
    {"back-ends", "clamp-shifts", required},

    {"cpu", "retarget", required},
    {"cpu", "expose-variables", required},
    {"cpu", "pack-parameters", required},
    {"cpu", "keep-dot-products", optimisation},
    {"cpu", "keep-half-arithmetic", required},
    {"cpu", "bound-indices", optimisation},
    {"cpu", "inline-calls", optimisation},
    {"cpu", "rotate-loops", optimisation},
    {"cpu", "limit-unrolling", optimisation},
    {"cpu", "simplify-threads", optimisation},
    {"cpu", "expand-conversions", required},
    {"cpu", "narrow-atomic-scopes", optimisation},
    {"cpu", "pause-before-late-writes", compat},
    {"cpu", "insert-yields", required},
    {"cpu", "fence-volatile-accesses", compat},
    {"cpu", "realign-allocas", required},
    {"cpu", "merge-blocks", optimisation},
    {"cpu", "privatise-atomics", optimisation},
    {"cpu", "privatise-bins", optimisation},
    {"cpu", "interchange-grid-stride", optimisation},
    {"cpu", "keep-lockstep", compat},
    {"cpu", "vectorise", optimisation},
    {"cpu", "variant-spanning-rows", optimisation},
    {"cpu", "variant-narrow", optimisation},
    {"cpu", "variant-wide", optimisation},
    {"cpu", "variant-extended", optimisation},
    {"cpu", "drop-scalar-variant", optimisation},
    {"cpu", "step-racing-accesses", compat},
    {"cpu", "lower-dot-products", required},
    {"cpu", "lower-half-arithmetic", required},
    {"cpu", "place-shared-variables", required},
    {"cpu", "insert-warp-steps", required},
    {"cpu", "lower-primitives", required},
    {"cpu", "lower-privatised-atomics", required},
    {"cpu", "make-resumable", required},
    {"cpu", "add-gang-parameter", required},
    {"cpu", "show-indices-to-debugger", required},
    {"cpu", "make-gang-loops", required},
    {"cpu", "unlock-atomics", optimisation},
    {"cpu", "strengthen-atomics", compat},
    {"cpu", "simplify-gangs", optimisation},
    {"cpu", "guard-divisions", required},
    {"cpu", "define-matrix-routines", required},
    {"cpu", "write-descriptor", required},
    {"cpu", "add-address-checks", required},

    {"cpu-vector", "step-gangs", compat},
    {"cpu-vector", "look-up-thread-indices", required},
    {"cpu-vector", "divide-warps", required},
    {"cpu-vector", "expand-for-lanes", required},
    {"cpu-vector", "join-half-pairs", optimisation},
    {"cpu-vector", "widen-private-arrays", required},
    {"cpu-vector", "interleave-private-arrays", optimisation},
    {"cpu-vector", "flatten-indices", optimisation},
    {"cpu-vector", "canonicalise", required},
    {"cpu-vector", "expose-quotients", optimisation},
    {"cpu-vector", "pace-grid-strides", optimisation},
    {"cpu-vector", "share-addresses", optimisation},
    {"cpu-vector", "join-products", optimisation},
    {"cpu-vector", "keep-fragments-in-memory", optimisation},
    {"cpu-vector", "shape-control-flow", required},
    {"cpu-vector", "emit-lanes", required},
    {"cpu-vector", "speculate-all-active", optimisation},
    {"cpu-vector", "run-single-lane", optimisation},
    {"cpu-vector", "coalesce-records", optimisation},
    {"cpu-vector", "coalesce-clusters", optimisation},
    {"cpu-vector", "coalesce-runs", optimisation},
    {"cpu-vector", "prefetch-tiles", optimisation},
    {"cpu-vector", "combine-atomics", optimisation},
    {"cpu-vector", "privatise-runs", optimisation},
    {"cpu-vector", "narrow-repeats", optimisation},

    {"amd", "lower-traps", required},
    {"amd", "retarget-amdgpu", required},
    {"amd", "place-variables", required},
    {"amd", "list-child-kernels", required},
    {"amd", "adapt-atomics", required},
    {"amd", "convert-nans", required},
    {"amd", "lower-managed-variables", required},
    {"amd", "lower-kernel-primitives", required},
    {"amd", "schedule-lanes", required},
    {"amd", "link-device-libraries", required},
    {"amd", "set-denormal-modes", required},
    {"amd", "use-dot-products", optimisation},
    {"amd", "use-matrix-units", optimisation},
    {"amd", "optimise-amdgpu", optimisation},
    {"amd", "inline-device-libraries", required},
    {"amd", "use-saturating-conversions", optimisation},
    {"amd", "keep-lone-atomics-simple", optimisation},
    {"amd", "keep-lanes-in-step", required},
    {"amd", "keep-half-roundings", required},
    {"amd", "account-for-shared-memory", required},
};

}  // namespace

std::span<const Pass> registry() { return rows; }

const Pass* find_pass(std::string_view name) {
  const Pass* found = std::ranges::find(rows, name, &Pass::name);
  return found == std::end(rows) ? nullptr : found;
}

std::string_view name_of(Kind kind) {
  return kind == required ? "required" : kind == optimisation ? "optimisation" : "compat";
}

}  // namespace cuferry::passes
