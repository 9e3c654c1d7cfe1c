// The steps of the back end, in order. docs/cpu-target.md describes the two kinds of program that it makes.
#include "lowering/cpu/backend.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include "lowering/cpu/arithmetic.hpp"
#include "lowering/cpu/debugging.hpp"
#include "lowering/cpu/descriptor.hpp"
#include "lowering/cpu/gang_loops.hpp"
#include "lowering/cpu/gang_parameter.hpp"
#include "lowering/cpu/held_sums.hpp"
#include "lowering/cpu/late_writes.hpp"
#include "lowering/cpu/object_code.hpp"
#include "lowering/cpu/optimiser.hpp"
#include "lowering/cpu/primitive_lowering.hpp"
#include "lowering/cpu/programs.hpp"
#include "lowering/cpu/resumable.hpp"
#include "lowering/cpu/shared_memory.hpp"
#include "lowering/cpu/yields.hpp"
#include "lowering/functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr char last_passes[] =
    "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg,loop-mssa(licm),"
    "loop-unroll<O2;partial;no-runtime;no-peeling;no-upperbound>";

class Backend {
 public:
  Backend(Module& module, const Options& options, Target& target)
      : module_(module), options_(options), target_(target) {}

  Error run(raw_pwrite_stream& object) {
    adopt();
    optimise();
    add_yields();
    choose_programs(module_, kernels_, options_, target_);
    if (Error error = place_shared_variables(module_, kernels_, options_)) return error;
    if (Error error = make_state_machines()) return error;
    finish();
    if (is_switched_on("print")) buffer_ostream(errs()) << module_;
    if (verifyModule(module_, &errs())) return createStringError("internal error: the CPU back end made invalid code");
    return options_.sanitize_address ? target_.emit(module_, object) : emit_side_by_side(module_, target_, object);
  }

 private:
  void adopt() {
    if (!options_.debug && !options_.line_info && !options_.sanitize_address) StripDebugInfo(module_);
    target_.adopt(module_);
    annotate_primitives(module_);
    merge_dynamic_shared(module_);
    expose_variables(module_);
    kernels_ = take_kernels(module_, options_);
    for (Function* function : definitions(module_)) {
      // It was kept until now for the kernels' records.
      function->removeFnAttr("target-cpu");
      clamp_shifts(*function);
      bound_indices(*function, options_);
    }
  }

  void optimise() {
    options_.debug ? target_.run("always-inline,globaldce", module_) : optimise_threads(module_, target_);
    for (Function* function : definitions(module_)) {
      expand_conversions(*function);
      narrow_atomic_scopes(*function);
    }
  }

  void add_yields() {
    const Effects effects(module_);
    for (Function* function : definitions(module_)) {
      pause_before_late_writes(*function);
      if (!(effects.of(*function) & effect_polls)) continue;
      target_.run("lower-switch,fix-irreducible,loop-simplify", *function);
      insert_yields(*function, effects);
    }
  }

  Error make_state_machines() {
    DenseMap<const Function*, Role> roles;
    for (Kernel& kernel : kernels_) {
      for (const Translation* translation : kernel.translations()) {
        roles[translation->function] = translation == &kernel.scalar ? Role::scalar_kernel : Role::vector_kernel;
      }
    }
    for (Function* function : definitions(module_)) {
      const Role role = roles.try_emplace(function, Role::callee).first->second;
      if (role != Role::vector_kernel) insert_warp_steps(*function);
      lower_primitives(*function, options_, role != Role::callee);
      lower_held_sums(*function);
    }
    const Effects effects(module_);
    DenseMap<const Function*, std::uint32_t> frames;
    for (Function* function : definitions(module_)) {
      if (!(effects.of(*function) & effect_suspends)) continue;
      if (any_of(instructions_of<AllocaInst>(*function),
                 [](const AllocaInst* a) { return !isa<Constant>(a->getArraySize()); })) {
        return createStringError("'" + function->getName() + "' uses alloca() and also waits for other threads");
      }
      frames[function] = make_resumable(*function, roles[function], effects);
    }
    for (Kernel& kernel : kernels_) {
      for (Translation* translation : kernel.translations()) {
        if (translation != &kernel.scalar) translation->facts.frame_bytes = frames.lookup(translation->function);
      }
      if (!kernel.scalar.function || !frames.contains(kernel.scalar.function)) continue;
      // Enough for every function once, and for the first word of one more.
      constexpr std::uint32_t spare = 64;
      abi::Program& program = kernel.scalar.facts;
      for (const Function* function : effects.reachable_from(*kernel.scalar.function)) {
        program.frame_bytes += frames.lookup(function);
        program.recursive |= function != kernel.scalar.function && frames.contains(function);
      }
      if (program.recursive) program.frame_bytes += spare;
    }
    return Error::success();
  }

  void finish() {
    add_gang_parameter(module_, kernels_);
    if (options_.debug) show_indices_to_debugger(module_);
    for (Kernel& kernel : kernels_) {
      for (Translation* translation : kernel.translations()) make_runnable(*translation, !options_.debug);
    }
    for (Function* function : definitions(module_)) {
      unlock_atomics(*function);
      if (!options_.debug && !function->hasOptNone()) target_.run(last_passes, *function);
      guard_divisions(*function);
    }
    write_descriptor(module_, kernels_, options_, target_);
    target_.run("globaldce", module_);
    if (options_.sanitize_address) add_address_checks(module_, target_);
  }

  Module& module_;
  const Options& options_;
  Target& target_;
  std::vector<Kernel> kernels_;
};

}  // namespace

Error emit_object(Module& module, const Options& options, raw_pwrite_stream& object) {
  Expected<std::unique_ptr<Target>> target = Target::create(options);
  if (!target) return target.takeError();
  return Backend(module, options, **target).run(object);
}

}  // namespace cuferry::lowering::cpu
