// A pass needs a row here, a call of Runner::run in its stage's pipeline, and a test in test/passes.
#include "passes/registry.hpp"

#include <algorithm>

namespace cuferry::passes {
namespace {

using enum Kind;

constexpr Pass rows[] = {
    {"dialect", "define-wrong-side-functions", required},

    {"dialect-host", "drop-unreferenced", required},
    {"dialect-host", "register-before-constructors", required},
    {"dialect-host", "protect-image", required},
    {"dialect-host", "separate-template-stubs", required},
    {"dialect-host", "make-module-id-unique", required},
    {"dialect-host", "redirect-managed-variables", required},
    {"dialect-host", "fold-long-logarithms", optimisation},

    {"dialect-device", "stop-at-host-operations", required},
    {"dialect-device", "declare-kernels", required},
    {"dialect-device", "apply-kernel-annotations", required},
    {"dialect-device", "drop-host-references", required},
    {"dialect-device", "define-missing-virtuals", required},
    {"dialect-device", "upgrade-device-launches", required},
    {"dialect-device", "annotate-managed-variables", required},
    {"dialect-device", "drop-source-offsets", required},
    {"dialect-device", "define-sized-shared-variables", required},
    {"dialect-device", "drop-unused-functions", required},
    {"dialect-device", "widen-narrow-conversions", required},
    {"dialect-device", "read-builtin-variables", required},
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
