// schedule-lanes: the lanes of a wave share one program counter, and CUDA's threads do not. This pass finds where a
// kernel's threads may wait for each other within a wave, or meet at a warp operation or a barrier from different
// places, and makes a state machine of that region. It assumes that warp operations and barriers are still primitives.
// It judges a flattened copy of each kernel, so one that is proved to need
// nothing is left exactly as it was.
//
//   if (x) a = shuffle(1);                   loop: switch (point) { 0: request shuffle(x ? 1 : 2), point = x ? 1 : 2
//   else   b = shuffle(2);          -->                             1: a = result   2: b = result }
//                                                  serve the requests whose lanes have all come
#include <llvm/IR/ConstantRange.h>

#include "lowering/amd/architecture.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/amd/scheduling/flatten.hpp"
#include "lowering/amd/scheduling/flow.hpp"
#include "lowering/amd/scheduling/state_machine.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// Threading undoes the switches by which clang leaves scopes, which would make a `break` seem to depend on the lane.
constexpr char for_analysis[] = "sroa,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,loop(loop-rotate)";
// The optimiser can do none of this to a state machine.
constexpr char before_suspending[] =
    "loop-mssa(licm),loop(indvars,loop-unroll-full),sroa,infer-address-spaces,early-cse,"
    "instcombine<no-verify-fixpoint>,simplifycfg,adce";

void bound_thread_indices(Function& body, unsigned most_threads) {
  for (CallInst* call : instructions_of<CallInst>(body)) {
    if (called_primitive(*call) == Primitive::thread_index)
      call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, most_threads)));
  }
}

void take_body(Function& kernel, Function& body) {
  for (BasicBlock& block : kernel) block.dropAllReferences();
  kernel.erase(kernel.begin(), kernel.end());
  kernel.splice(kernel.end(), &body);
  for (const auto [copy, parameter] : zip(body.args(), kernel.args())) copy.replaceAllUsesWith(&parameter);
  kernel.setSubprogram(body.getSubprogram());
  body.setSubprogram(nullptr);
}

}  // namespace

void schedule_lanes(Module& module, Contents& contents, const Options& options, Machine& machine) {
  const SmallVector<Function*> functions = definitions(module);
  Flattener flattener(module, options, machine);
  for (Function* kernel : functions) {
    if (!is_kernel(*kernel) || !flattener.meets_or_polls(*kernel)) continue;
    const Flattener::Flat flat = flattener.flatten(*kernel);
    const auto regions_after = [&](StringRef pipeline) {
      machine.run(pipeline, *flat.body);
      prepare_flow(*flat.body, machine);
      return find_regions(*flat.body, options.warp_size, architecture_of(options).wave_size);
    };
    bound_thread_indices(*flat.body, options.max_threads_per_block);
    // Lanes that come from two calls would be together in the copy of a recursive function, but not in the original.
    if (regions_after(for_analysis).empty() && !flat.has_own_stack) continue;
    for (LifetimeIntrinsic* marker : instructions_of<LifetimeIntrinsic>(*flat.body)) marker->eraseFromParent();
    machine.run("simplifycfg", *flat.body);
    const std::vector<Region> regions = regions_after(before_suspending);
    if (regions.empty() && !flat.has_own_stack) continue;
    for (const Region& region : regions) put_under_scheduler(region, options.warp_size);
    take_body(*kernel, *flat.body);
    for (Kernel& entry : contents.kernels) {
      if (flat.has_own_stack && entry.name == kernel->getName())
        contents.needs |= entry.record.needs |= abi::needs_mailbox;
    }
  }
}

}  // namespace cuferry::lowering::amd
