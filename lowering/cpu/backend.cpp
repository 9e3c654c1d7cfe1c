// The steps of the back end, in order. docs/cpu-target.md describes the two kinds of program that it makes.
#include "lowering/cpu/backend.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <cstdlib>

#include "lowering/cpu/arithmetic.hpp"
#include "lowering/cpu/debugging.hpp"
#include "lowering/cpu/descriptor.hpp"
#include "lowering/cpu/gang_parameter.hpp"
#include "lowering/cpu/object_code.hpp"
#include "lowering/cpu/optimiser.hpp"
#include "lowering/cpu/primitive_lowering.hpp"
#include "lowering/cpu/resumable.hpp"
#include "lowering/cpu/shared_memory.hpp"
#include "lowering/cpu/vector/vectoriser.hpp"
#include "lowering/cpu/yields.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr char last_passes[] =
    "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg,loop-mssa(licm),"
    "loop-unroll<O2;partial;no-runtime;no-peeling;no-upperbound>";

// For tests and for work on the back end: CUFERRY_CPU_LOWERING is a list of `scalar`, `explain` and `print`.
bool is_switched_on(StringRef word) {
  const char* setting = std::getenv("CUFERRY_CPU_LOWERING");
  return setting && StringRef(setting).contains(word);
}

bool reads_rows(Function& body) {
  return any_of(instructions(body), [](const Instruction& call) {
    return called_primitive(call) == Primitive::thread_index && !cast<ConstantInt>(call.getOperand(0))->isZero();
  });
}

// All the rows of a block would do the same work in such a kernel, and a second program would cost a third of the
// build.
bool is_for_one_row(const Kernel& kernel) {
  constexpr unsigned long_kernel = 250;
  Function& body = *kernel.scalar.function;
  const bool has_own_bound = kernel.facts.launch_bound && !kernel.facts.default_bound;
  return has_own_bound && body.getInstructionCount() > long_kernel && !reads_rows(body);
}

class Backend {
 public:
  Backend(Module& module, const Options& options, Target& target)
      : module_(module), options_(options), target_(target) {}

  Error run(raw_pwrite_stream& object) {
    adopt();
    optimise();
    add_yields();
    choose_programs();
    if (Error error = place_shared_variables(module_, kernels_, options_)) return error;
    if (Error error = make_state_machines()) return error;
    finish();
    if (is_switched_on("print")) buffer_ostream(errs()) << module_;
    if (verifyModule(module_, &errs())) return createStringError("internal error: the CPU back end made invalid code");
    return options_.sanitize_address ? target_.emit(module_, object) : emit_side_by_side(module_, target_, object);
  }

 private:
  SmallVector<Function*> definitions() const {
    SmallVector<Function*> found;
    for (Function& function : module_) {
      if (!function.isDeclaration()) found.push_back(&function);
    }
    return found;
  }

  void adopt() {
    if (!options_.debug && !options_.line_info && !options_.sanitize_address) StripDebugInfo(module_);
    target_.adopt(module_);
    annotate_primitives(module_);
    merge_dynamic_shared(module_);
    expose_variables(module_);
    kernels_ = take_kernels(module_, options_);
    for (Function* function : definitions()) {
      // It was kept until now for the kernels' records.
      function->removeFnAttr("target-cpu");
      clamp_shifts(*function);
      bound_indices(*function, options_);
    }
  }

  void optimise() {
    options_.debug ? target_.run("always-inline,globaldce", module_) : optimise_threads(module_, target_);
    for (Function* function : definitions()) {
      expand_conversions(*function);
      narrow_atomic_scopes(*function);
    }
  }

  void add_yields() {
    const Effects effects(module_);
    for (Function* function : definitions()) {
      if (!(effects.of(*function) & effect_polls)) continue;
      target_.run("lower-switch,fix-irreducible,loop-simplify", *function);
      insert_yields(*function, effects);
    }
  }

  void choose_programs() {
    const Effects effects(module_);
    for (Kernel& kernel : kernels_) {
      Function& body = *kernel.scalar.function;
      kernel.scalar.facts.width = 1;
      kernel.scalar.facts.polls = (effects.of(body) & effect_waits_for_blocks) != 0;
      for (const AllocaInst* variable : instructions_of<AllocaInst>(body)) {
        kernel.facts.local_bytes += variable->getAllocationSize(module_.getDataLayout()).value_or(TypeSize::getZero());
      }
      if (options_.debug || options_.sanitize_address || is_switched_on("scalar")) continue;
      Expected<Translation> vector = vectorise(body, effects, options_, target_);
      if (!vector) {
        const std::string reason = toString(vector.takeError());
        if (is_switched_on("explain")) errs() << kernel.name << " is not vectorised: " << reason << "\n";
        continue;
      }
      kernel.vector = *vector;
      if (!vector->facts.whole_warps || is_for_one_row(kernel)) {
        std::exchange(kernel.scalar.function, nullptr)->eraseFromParent();
      } else if (!reads_rows(body)) {
        // The scalar program is for blocks with rows that are not whole warps, which this kernel will hardly meet.
        body.addFnAttr(Attribute::OptimizeNone);
        body.addFnAttr(Attribute::NoInline);
      }
    }
  }

  Error make_state_machines() {
    DenseMap<const Function*, Role> roles;
    for (const Kernel& kernel : kernels_) {
      roles[kernel.scalar.function] = Role::scalar_kernel;
      roles[kernel.vector.function] = Role::vector_kernel;
    }
    for (Function* function : definitions()) {
      const Role role = roles.try_emplace(function, Role::callee).first->second;
      if (role != Role::vector_kernel) insert_warp_steps(*function);
      lower_primitives(*function, options_, role != Role::callee);
    }
    const Effects effects(module_);
    DenseMap<const Function*, std::uint32_t> frames;
    for (Function* function : definitions()) {
      if (!(effects.of(*function) & effect_suspends)) continue;
      if (any_of(instructions_of<AllocaInst>(*function),
                 [](const AllocaInst* a) { return !isa<Constant>(a->getArraySize()); })) {
        return createStringError("'" + function->getName() + "' uses alloca() and also waits for other threads");
      }
      frames[function] = make_resumable(*function, roles[function], effects);
    }
    for (Kernel& kernel : kernels_) {
      if (kernel.vector.function) kernel.vector.facts.frame_bytes = frames.lookup(kernel.vector.function);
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
      for (Translation* translation : {&kernel.scalar, &kernel.vector}) {
        if (translation->function) make_runnable(*translation, !options_.debug);
      }
    }
    for (Function* function : definitions()) {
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
