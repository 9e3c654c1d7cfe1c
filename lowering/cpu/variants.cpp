// Every kernel gets the variants that it needs to be right for any launch. Those that are only faster are made while
// the module's allowance lasts, and the runtime takes one only for a launch that has its traits.
//
//   variant-spanning-rows   gangs are warps although rows are not, in place of the scalar variant
//   variant-narrow          for rows that would leave half of the usual gang empty
//   variant-wide            for rows of whole wide gangs, in a kernel that changes gangs more than it computes
//   variant-extended        for a processor with more instructions than the module requires
//
// drop-scalar-variant removes the scalar body where the vector variants serve every shape of block.
#include "lowering/cpu/variants.hpp"

#include <llvm/IR/Module.h>

#include <utility>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
#include "lowering/cpu/vector/vectoriser.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class Chooser {
 public:
  Chooser(Module& module, const Context& context, bool explain)
      : effects_(module), context_(context), explain_(explain) {}

  void choose(Kernel& kernel) {
    Function& body = *kernel.scalar.function;
    if (!context_.runner.allows("vectorise")) return;
    Expected<Variant> vector = vectorise(body, outline(kernel, 0), effects_, context_);
    if (!vector) {
      const std::string reason = toString(vector.takeError());
      if (explain_) errs() << kernel.name << " is not vectorised: " << reason << "\n";
      return;
    }
    context_.runner.choose("vectorise", body);
    kernel.vector = *vector;
    const abi::Variant& facts = kernel.vector.facts;
    const bool has_own_bound = kernel.facts.launch_bound && !kernel.facts.default_bound;
    const bool is_for_one_row = cost::is_for_one_row(body, has_own_bound);
    bool is_covered = !facts.whole_warps;
    if (reads_rows(body) && facts.whole_warps) is_covered = add(kernel, "variant-spanning-rows", abi::trait_spans_rows);
    if (reads_rows(body) && !facts.whole_warps && facts.width > cost::narrow_width) {
      add(kernel, "variant-narrow", abi::trait_narrow);
    }
    // A library's kernel is costly to build, and bound by memory.
    const bool may_extend = gains_from_extensions(context_.machine, body) && !(facts.whole_warps && is_for_one_row) &&
                            context_.runner.allows("variant-extended");
    if (!facts.whole_warps && !reads_rows(body) && (cost::mostly_synchronises(body) || cost::mostly_counts(body))) {
      if (may_extend) add(kernel, "variant-wide", abi::trait_wide | abi::trait_extended);
      add(kernel, "variant-wide", abi::trait_wide);
    } else if (may_extend && (effects_.of(body) || !cost::only_streams(body))) {
      add(kernel, "variant-extended", abi::trait_extended);
    }

    if (is_covered && context_.runner.choose("drop-scalar-variant", body)) {
      std::exchange(kernel.scalar.function, nullptr)->eraseFromParent();
    } else if (!reads_rows(body) || cost::has_a_warp_in_each_row(body, has_own_bound)) {
      // The scalar variant is for blocks with rows that are not whole warps, which this kernel will hardly meet.
      body.addFnAttr(Attribute::OptimizeNone);
      body.addFnAttr(Attribute::NoInline);
    }
  }

 private:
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

  bool add(Kernel& kernel, StringRef name, std::uint64_t traits) {
    Function& body = *kernel.scalar.function;
    const Variant wanted = outline(kernel, traits);
    const unsigned price = body.getInstructionCount() * wanted.facts.width;
    if (price > allowance_ || !context_.runner.allows(name)) return false;
    Expected<Variant> variant = vectorise(body, wanted, effects_, context_);
    if (errorToBool(variant.takeError())) return false;
    allowance_ -= price;
    kernel.specialisations.push_back(*variant);
    return context_.runner.choose(name, body);
  }

  const Effects effects_;
  const Context& context_;
  const bool explain_;
  unsigned allowance_ = cost::allowance_for_variants;
};

}  // namespace

void make_variants(Module& module, std::vector<Kernel>& kernels, const Context& context, bool explain) {
  Chooser chooser(module, context, explain);
  for (Kernel& kernel : kernels) chooser.choose(kernel);
  for (Function& function : make_early_inc_range(module)) {
    if (is_warp_function(function) && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace cuferry::lowering::cpu
