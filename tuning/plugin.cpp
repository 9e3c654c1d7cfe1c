// The plugin's entry point: names each pass for `opt`, and places the passes in clang's optimising pipeline.

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {
namespace {

using namespace llvm;

PreservedAnalyses preserved_after(bool changed) {
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

struct ModuleTransformPass : PassInfoMixin<ModuleTransformPass> {
  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const { return preserved_after(transform(module)); }

  ModuleTransform* transform;
};

// Runs a transform, and `cleanup` only if it changed something; again, up to `rounds` times, while it does.
struct TransformPass : PassInfoMixin<TransformPass> {
  explicit TransformPass(FunctionTransform* transform, FunctionPassManager cleanup = FunctionPassManager(),
                         int rounds = 1)
      : transform_(transform), cleanup_(std::move(cleanup)), rounds_(rounds) {}

  PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    int round = 0;
    for (; round < rounds_ && transform_(function, analyses); ++round) {
      analyses.invalidate(function, PreservedAnalyses::none());
      cleanup_.run(function, analyses);
    }
    return preserved_after(round > 0);
  }

 private:
  FunctionTransform* transform_;
  FunctionPassManager cleanup_;
  int rounds_;
};

constexpr std::pair<StringLiteral, ModuleTransform*> module_transforms[] = {
    {"hold-math", hold_math},
    {"pin-assembly", pin_assembly},
    {"separate-operands", separate_operands},
};

constexpr std::pair<StringLiteral, FunctionTransform*> transforms[] = {
    {"align-variables", align_variables},
    {"count-bits", count_bits},
    {"expand-copies", expand_copies},
    {"expand-video", expand_video},
    {"flatten-branches", flatten_branches},
    {"fold-double-halves", fold_double_halves},
    {"fuse-signs", fuse_signs},
    {"grant-registers", grant_registers},
    {"hoist-loads", hoist_loads},
    {"inline-math", inline_math},
    {"join-slices", join_slices},
    {"mark-global-pointers", mark_global_pointers},
    {"mark-plain-atomics", mark_plain_atomics},
    {"mark-read-only-loads", mark_read_only_loads},
    {"orient-back-edges", orient_back_edges},
    {"predicate-doubles", predicate_doubles},
    {"read-block-size-first", read_block_size_first},
    {"relax-assembly", relax_assembly},
    {"release-locks", release_locks},
    {"rematerialise", rematerialise},
    {"resolve-address-spaces", resolve_address_spaces},
    {"select-atomics", select_atomics},
    {"select-conversions", select_conversions},
    {"select-permutations", select_permutations},
    {"separate-atomics", separate_atomics},
    {"share-addresses", share_addresses},
    {"simplify-guards", simplify_guards},
    {"sink-into-branches", sink_into_branches},
    {"step-pointers", step_pointers},
    {"sum-steps", sum_steps},
    {"thread-jumps", thread_jumps},
    {"unroll-fully", unroll_fully},
    {"unroll-partially", unroll_partially},
    {"unswitch-loops", unswitch_loops},
};

void register_names(PassBuilder& builder) {
  builder.registerPipelineParsingCallback([](StringRef name, ModulePassManager& passes, auto) {
    for (const auto& [known, transform] : module_transforms) {
      if (name != known) continue;
      passes.addPass(ModuleTransformPass{{}, transform});
      return true;
    }
    return false;
  });
  builder.registerPipelineParsingCallback([](StringRef name, FunctionPassManager& passes, auto) {
    for (const auto& [known, transform] : transforms) {
      if (name != known) continue;
      passes.addPass(TransformPass(transform));
      return true;
    }
    return false;
  });
}

FunctionPassManager parsed(PassBuilder& builder, StringRef text) {
  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, text));
  return passes;
}

// With everything inlined, trip counts and address spaces are as well known as they will be.
FunctionPassManager after_inlining(PassBuilder& builder) {
  // Unrolling one loop can make the trip count of another constant.
  const StringRef promote = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";
  FunctionPassManager passes;
  passes.addPass(TransformPass(unroll_fully, parsed(builder, promote), cost::unroll_rounds));
  passes.addPass(TransformPass(expand_copies, parsed(builder, promote)));
  passes.addPass(parsed(builder, "mark-global-pointers,resolve-address-spaces,count-bits"));
  passes.addPass(TransformPass(inline_math, parsed(builder, "sroa,sccp,fold-double-halves")));
  // LLVM's simplification pipeline in short. Reassociate is left out: run again, it reorders a * b + c * d, and so
  // changes which product is fused from the one that nvcc fuses.
  passes.addPass(
      parsed(builder,
             "early-cse<memssa>,thread-jumps,correlated-propagation,simplifycfg,instcombine<no-verify-fixpoint>,"
             "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm<allowspeculation>),"
             "loop(indvars,loop-deletion),sroa,gvn,sccp,bdce,instcombine<no-verify-fixpoint>,adce,dse,"
             "loop-mssa(licm<allowspeculation>),simplifycfg,instcombine<no-verify-fixpoint>"));
  passes.addPass(TransformPass(unswitch_loops, parsed(builder, "simplifycfg,instcombine<no-verify-fixpoint>"),
                               cost::unswitch_rounds));
  return passes;
}

void extend_pipeline(PassBuilder& builder) {
  const auto add = [](ModulePassManager& passes, FunctionPassManager added) {
    passes.addPass(createModuleToFunctionPassAdaptor(std::move(added)));
  };
  // These are needed for right results, and so run under -G too.
  builder.registerPipelineStartEPCallback([&](ModulePassManager& passes, auto) {
    cantFail(builder.parsePassPipeline(passes, "pin-assembly,separate-operands"));
  });
  builder.registerPipelineEarlySimplificationEPCallback([&, add](ModulePassManager& passes, auto level, auto) {
    if (level == OptimizationLevel::O0) return;
    passes.addPass(ModuleTransformPass{{}, hold_math});
    add(passes, parsed(builder, "mark-plain-atomics,expand-video,relax-assembly,resolve-address-spaces,thread-jumps"));
  });
  // Inlining brings new atomics, and this point comes between it and the merging.
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager& passes, auto) { passes.addPass(TransformPass(separate_atomics)); });
  builder.registerOptimizerEarlyEPCallback([&, add](ModulePassManager& passes, auto level, auto) {
    if (level == OptimizationLevel::O0) return;
    add(passes, after_inlining(builder));
    cantFail(builder.parsePassPipeline(passes, "globaldce"));
  });
  builder.registerVectorizerStartEPCallback([&](FunctionPassManager& passes, auto level) {
    if (level != OptimizationLevel::O0)
      passes.addPass(
          parsed(builder,
                 "join-slices,adce,align-variables,flatten-branches,loop-simplify,step-pointers,dce,unroll-partially"));
  });
  builder.registerOptimizerLastEPCallback([&, add](ModulePassManager& passes, auto level, auto) {
    if (level == OptimizationLevel::O0) return;
    add(passes,
        parsed(builder,
               "select-conversions,fuse-signs,mark-read-only-loads,release-locks,select-atomics,"
               "select-permutations,simplify-guards,sum-steps,share-addresses,dce,sink-into-branches,"
               "rematerialise,hoist-loads,grant-registers,predicate-doubles,read-block-size-first,orient-back-edges"));
  });
}

}  // namespace
}  // namespace cuferry::tuning

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cuferry-tuning", "1", [](llvm::PassBuilder& builder) {
            cuferry::tuning::register_names(builder);
            cuferry::tuning::extend_pipeline(builder);
          }};
}
