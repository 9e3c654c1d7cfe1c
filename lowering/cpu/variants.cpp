// Every kernel gets the variants that it needs to be right for any launch. Those that are only faster are ranked by
// their expected gain for their price, and made while the module's allowance lasts, so a kernel's place in its file
// does not matter. The runtime takes one only for a launch that has its traits.
//
//   variant-spanning-rows   gangs are warps although rows are not, in place of the scalar variant
//   variant-narrow          for rows that would leave half of the usual gang empty
//   variant-wide            for rows of whole wide gangs, in a kernel that changes gangs more than it computes
//   variant-extended        for a processor with more instructions than the module requires
//   variant-scalar          the scalar body is kept, and the runtime times it against the vector variant
//
// drop-scalar-variant removes the scalar body where the vector variants serve every shape of block.
#include "lowering/cpu/variants.hpp"

#include <llvm/IR/Module.h>

#include <optional>
#include <tuple>
#include <utility>

#include "lowering/compat/lockstep.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
#include "lowering/cpu/vector/vectoriser.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// A variant that is only faster.
struct Candidate {
  Kernel* kernel;
  StringRef name;
  std::uint64_t traits;
  unsigned price;
  double value;  // the gain for the price
  std::optional<Variant> made;
};

class Chooser {
 public:
  Chooser(Module& module, const Context& context, bool explain)
      : effects_(module), context_(context), explain_(explain) {}

  void choose(std::vector<Kernel>& kernels) {
    if (!context_.runner.allows("vectorise")) return;
    for (Kernel& kernel : kernels) {
      if (make_vector_variant(kernel)) propose_others(kernel);
    }
    auto ranked = to_vector(make_pointer_range(candidates_));
    sort(ranked, [](const Candidate* a, const Candidate* b) {
      return std::tie(b->value, a->kernel->name, a->traits) < std::tie(a->value, b->kernel->name, b->traits);
    });
    for (Candidate* candidate : ranked) make(*candidate);

    // The runtime takes the first that suits a launch, so they stay in the order in which they were proposed.
    SmallPtrSet<const Kernel*, 8> contested;
    for (const Candidate& candidate : candidates_) {
      if (!candidate.made) continue;
      if (candidate.traits) {
        candidate.kernel->specialisations.push_back(*candidate.made);
      } else {
        contested.insert(candidate.kernel);
      }
    }
    for (Kernel& kernel : kernels) {
      if (kernel.vector.function && !contested.contains(&kernel)) spare_scalar_variant(kernel);
    }
  }

 private:
  static bool has_own_bound(const Kernel& kernel) { return kernel.facts.launch_bound && !kernel.facts.default_bound; }

  bool make_vector_variant(Kernel& kernel) {
    Function& body = *kernel.scalar.function;
    Expected<Variant> vector = vectorise(body, outline(kernel, 0), effects_, context_);
    if (!vector) {
      const std::string reason = toString(vector.takeError());
      if (explain_) errs() << kernel.name << " is not vectorised: " << reason << "\n";
      return false;
    }
    kernel.vector = *vector;
    return context_.runner.choose("vectorise", body);
  }

  void propose_others(Kernel& kernel) {
    Function& body = *kernel.scalar.function;
    const abi::Variant& facts = kernel.vector.facts;
    const cost::Profile profile(body);
    const auto propose = [&](StringRef name, std::uint64_t traits, double gain) {
      const unsigned price =
          body.getInstructionCount() * (traits ? outline(kernel, traits).facts.width : cost::scalar_price);
      if (gain > 0) candidates_.push_back({&kernel, name, traits, price, gain * profile.work / price, std::nullopt});
    };
    const bool has_rows = reads_rows(body);
    if (has_rows && facts.whole_warps)
      propose("variant-spanning-rows", abi::trait_spans_rows, cost::gain_from_spanning_rows);
    if (has_rows && !facts.whole_warps && facts.width > cost::narrow_width)
      propose("variant-narrow", abi::trait_narrow, cost::gain_from_narrow_gangs);

    // A library's kernel is costly to build, and bound by memory.
    const bool may_extend = gains_from_extensions(context_.machine, body) &&
                            context_.runner.allows("variant-extended") &&
                            !(facts.whole_warps && cost::is_for_one_row(body, has_own_bound(kernel)));
    const double from_extensions =
        may_extend ? cost::gain_from_extensions(profile, has_long_registers(context_.machine, abi::trait_extended)) : 0;
    const double from_width = facts.whole_warps || has_rows ? 0 : cost::gain_from_wide_gangs(profile);
    if (from_width > 0) {
      propose("variant-wide", abi::trait_wide | abi::trait_extended, from_extensions);
      propose("variant-wide", abi::trait_wide, from_width);
    } else {
      propose("variant-extended", abi::trait_extended, from_extensions);
    }
    const bool never_waits = !(effects_.of(body) & effect_suspends) && none_of(instructions(body), may_race);
    if (kernel.vector.may_lose_to_scalar && never_waits) propose("variant-scalar", 0, cost::gain_from_scalar_variant);
  }

  void spare_scalar_variant(Kernel& kernel) const {
    Function& body = *kernel.scalar.function;
    const bool is_covered =
        !kernel.vector.facts.whole_warps ||
        any_of(kernel.specialisations, [](const Variant& variant) { return variant.traits == abi::trait_spans_rows; });
    if (is_covered && context_.runner.choose("drop-scalar-variant", body)) {
      std::exchange(kernel.scalar.function, nullptr)->eraseFromParent();
    } else if (!reads_rows(body) || cost::has_a_warp_in_each_row(body, has_own_bound(kernel))) {
      // The scalar variant is for blocks with rows that are not whole warps, which this kernel will hardly meet.
      body.addFnAttr(Attribute::OptimizeNone);
      body.addFnAttr(Attribute::NoInline);
    }
  }

  Variant outline(const Kernel& kernel, std::uint64_t traits) const {
    Function& body = *kernel.scalar.function;
    Variant variant{.traits = traits};
    variant.facts.polls = kernel.scalar.facts.polls;
    const bool depends_on_warps = (effects_.of(body) & effect_warp) != 0;
    variant.facts.whole_warps = depends_on_warps;
    const bool is_warp_wide = depends_on_warps || cost::has_lockstep_best_by_width(body);
    variant.facts.width = traits & abi::trait_wide ? cost::wide_width
                          : is_warp_wide           ? context_.options.warp_size
                          : traits & abi::trait_narrow
                              ? cost::narrow_width
                              : cost::free_width(body, has_long_registers(context_.machine, traits));
    return variant;
  }

  void make(Candidate& candidate) {
    if (candidate.price > allowance_ || !context_.runner.allows(candidate.name)) return;
    const Kernel& kernel = *candidate.kernel;
    Function& body = *kernel.scalar.function;
    candidate.made = candidate.traits
                         ? expectedToStdOptional(vectorise(body, outline(kernel, candidate.traits), effects_, context_))
                         : kernel.scalar;
    if (candidate.made && context_.runner.choose(candidate.name, body)) allowance_ -= candidate.price;
  }

  const Effects effects_;
  const Context& context_;
  const bool explain_;
  std::vector<Candidate> candidates_;
  unsigned allowance_ = cost::allowance_for_variants;
};

}  // namespace

void make_variants(Module& module, std::vector<Kernel>& kernels, const Context& context, bool explain) {
  Chooser(module, context, explain).choose(kernels);
  for (Function& function : make_early_inc_range(module)) {
    if (is_warp_function(function) && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace cuferry::lowering::cpu
