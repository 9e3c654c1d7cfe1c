// The steps of the back end, in order, and the primitives that depend on their kernel.
#include "lowering/amd/backend.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cstdlib>
#include <map>

#include "lowering/amd/passes.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

constexpr StringLiteral named_barriers = "__cuferry_named_barriers";
constexpr StringLiteral refused_call = "__cuferry_refuse_runtime_call";
constexpr StringLiteral flush_attribute = "cuferry-flush-denormals";

// These are lowered in the kernel itself, so every function on the way to them is inlined.
constexpr std::array kernel_primitives{Primitive::exit, Primitive::cluster_size, Primitive::static_shared_size,
                                       Primitive::dynamic_shared_size};

std::uint32_t needs_of(const Function& function) {
  static const std::map<Primitive, abi::Needs> needs{{Primitive::printf, abi::needs_mailbox},
                                                     {Primitive::assert_fail, abi::needs_mailbox},
                                                     {Primitive::trap, abi::needs_mailbox},
                                                     {Primitive::malloc, abi::needs_heap},
                                                     {Primitive::free, abi::needs_heap},
                                                     {Primitive::processor_index, abi::needs_device},
                                                     {Primitive::processor_count, abi::needs_device},
                                                     {Primitive::nanoseconds, abi::needs_device},
                                                     {Primitive::grid_sync, abi::needs_grid_sync},
                                                     {Primitive::cluster_size, abi::needs_own_cluster}};
  const auto primitive = primitive_named(function.getName());
  return primitive && needs.contains(*primitive) ? std::uint32_t{needs.at(*primitive)} : 0;
}

bool is_kernel(const Function& function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel ||
         function.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

void always_inline(Function& function) {
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
}

// LLVM's own header of AMD's intrinsics is slow to compile.
Value* call_intrinsic(IRBuilder<>& builder, StringRef name) {
  return builder.CreateIntrinsic(Intrinsic::lookupIntrinsicID(name), {});
}

Value* lower_in_kernel(CallInst& call, Primitive primitive, const abi::Kernel& kernel) {
  IRBuilder<> builder(&call);
  if (primitive == Primitive::cluster_size) {
    const auto [x, y, z] = kernel.cluster_size;
    const std::uint32_t sizes[] = {std::max(x, 1U), std::max(y, 1U), std::max(z, 1U)};
    return builder.CreateExtractElement(ConstantDataVector::get(call.getContext(), sizes), call.getArgOperand(0));
  }
  Value* fixed = call_intrinsic(builder, "llvm.amdgcn.groupstaticsize");
  if (primitive == Primitive::static_shared_size) return fixed;
  constexpr unsigned group_segment_size = 28;  // its offset in HSA's dispatch packet
  Value* packet = call_intrinsic(builder, "llvm.amdgcn.dispatch.ptr");
  Value* total =
      builder.CreateLoad(builder.getInt32Ty(), builder.CreatePtrAdd(packet, builder.getInt64(group_segment_size)));
  return builder.CreateSub(total, fixed);
}

// A return ends one lane, where s_endpgm would end its whole wave.
void return_instead(CallInst& exit) {
  BasicBlock* block = exit.getParent();
  changeToUnreachable(&exit);
  block->getTerminator()->eraseFromParent();
  IRBuilder<>(block).CreateRetVoid();
}

void clear_at_start(Function& kernel, GlobalVariable& memory) {
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.CreateMemSet(&memory, builder.getInt8(0), kernel.getDataLayout().getTypeAllocSize(memory.getValueType()),
                       memory.getAlign());
  const SyncScope::ID block = kernel.getContext().getOrInsertSyncScopeID("workgroup");
  builder.CreateFence(AtomicOrdering::Release, block);
  call_intrinsic(builder, "llvm.amdgcn.s.barrier");
  builder.CreateFence(AtomicOrdering::Acquire, block);
}

class Backend {
 public:
  Backend(Module& module, const Options& options) : module_(module), options_(options), machine_(options) {}

  Compiled run() {
    prepare();
    retarget();
    lower_kernel_primitives();
    if (machine_.wave_size() > options_.warp_size && !options_.no_warnings) warn_of_split_waves();
    const Functions library = link_libraries(module_, options_, machine_);
    set_attributes(library);
    if (!module_.getFunction(refused_call) && !has_misplaced_primitives_) strip_unwanted_lines();
    optimise(library);
    report_refusals();
    strip_unwanted_lines();
    account_for_shared_memory();
    if (std::getenv("CUFERRY_AMD_PRINT")) errs() << module_;
    if (verifyModule(module_, &errs())) throw Failure("internal error: the AMD back end made invalid code");
    Compiled compiled{machine_.emit(module_), describe(contents_)};
    stop_on_errors(module_.getContext());
    return compiled;
  }

 private:
  SmallVector<CallInst*> calls_of(Primitive primitive) const {
    SmallVector<CallInst*> calls;
    Function* function = declare(module_, primitive);
    for (User* user : function->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) calls.push_back(call);
    }
    if (function->use_empty()) function->eraseFromParent();
    return calls;
  }

  void prepare() {
    for (const char* name : {"llvm.trap", "llvm.debugtrap", "llvm.ubsantrap"}) {
      Function* trap = module_.getFunction(name);
      if (!trap) continue;
      for (User* user : make_early_inc_range(trap->users())) {
        auto* call = cast<CallInst>(user);
        replace_instruction(*call, IRBuilder<>(call).CreateCall(declare(module_, Primitive::trap)));
      }
    }
    for (const char* name : {"nvvm.annotations", "nvvmir.version"}) {
      if (NamedMDNode* node = module_.getNamedMetadata(name)) node->eraseFromParent();
    }
    const Calls calls(module_);
    for (Function* function : definitions(module_)) {
      if (is_kernel(*function)) record_kernel(*function, calls);
    }
    for (Function& function : module_) {
      for (const char* name : {"target-cpu", "target-features", "frame-pointer"}) function.removeFnAttr(name);
    }
    // While the module is still NVPTX's, whose va_list the code expects.
    if (any_of(module_, [](const Function& function) { return function.isVarArg(); })) {
      machine_.run("expand-variadics", module_);
    }
  }

  void retarget() {
    machine_.adopt(module_);
    module_.setModuleFlag(Module::Error, "amdhsa_code_object_version", 500);
    if (module_.getDwarfVersion() != 0) module_.setModuleFlag(Module::Max, "Dwarf Version", 5);
    contents_.warp_size = options_.warp_size;
    contents_.variables = place_variables(module_);
    auto kernel = contents_.kernels.begin();
    for (Function* function : definitions(module_)) {
      adapt_atomics(*function);
      clamp_shifts(*function);
      convert_nans(*function);
      if (is_kernel(*function)) {
        adapt_kernel(*function, facts_of(*function), kernel++->record.launch_bound);
      } else {
        adapt_function(*function);
      }
    }
    if (Function* initializer = redirect_managed_variables(module_, contents_.variables)) {
      adapt_kernel(*initializer, {}, 1);
      contents_.needs |= abi::needs_initializer;
    }
  }

  // Needs are found before optimisation, so that they hold for every architecture.
  void record_kernel(Function& function, const Calls& calls) {
    const KernelFacts facts = facts_of(function);
    const unsigned bound = facts.launch_bound ? facts.launch_bound : facts.default_bound;
    Kernel& kernel = contents_.kernels.emplace_back(Kernel{function.getName().str()});
    kernel.record = {
        .parameter_bytes = facts.parameter_bytes,
        .launch_bound = bound ? std::min(bound, options_.max_threads_per_block) : options_.max_threads_per_block,
        .default_bound = facts.launch_bound == 0,
        .cuda_arch = facts.cuda_arch};
    copy(facts.cluster_size, kernel.record.cluster_size);
    for (const KernelFacts::Parameter& place : facts.parameters)
      kernel.parameters.push_back({place.offset, place.size});
    for (const Function* reached : calls.reachable_from(function)) kernel.record.needs |= needs_of(*reached);
    contents_.needs |= kernel.record.needs;
  }

  // Returns whether there are any.
  bool mark_callers_for_inlining(Primitive primitive) {
    Functions callers;
    for (CallInst* call : calls_of(primitive)) callers.insert(call->getFunction());
    for (std::size_t i = 0; i < callers.size(); ++i) {
      if (is_kernel(*callers[i])) continue;
      always_inline(*callers[i]);
      for (User* user : callers[i]->users()) {
        auto* call = dyn_cast<CallInst>(user);
        if (!call) continue;
        call->removeFnAttr(Attribute::NoInline);
        callers.insert(call->getFunction());
      }
    }
    return !callers.empty();
  }

  void lower_kernel_primitives() {
    // Inlined, a refused call has the line of the program that makes it.
    mark_callers_for_inlining(Primitive::runtime_call);
    if (count_if(kernel_primitives, [&](Primitive primitive) { return mark_callers_for_inlining(primitive); }) == 0)
      return;
    machine_.run("always-inline,globaldce", module_);
    for (const Kernel& kernel : contents_.kernels) {
      SmallVector<WeakVH> calls;
      for (CallInst* call : instructions_of<CallInst>(*module_.getFunction(kernel.name))) calls.emplace_back(call);
      for (Value* call : calls) {
        const auto primitive = call ? called_primitive(*call) : std::nullopt;
        if (primitive == Primitive::exit) {
          return_instead(*cast<CallInst>(call));
        } else if (primitive && is_contained(kernel_primitives, *primitive)) {
          replace_instruction(*cast<CallInst>(call), lower_in_kernel(*cast<CallInst>(call), *primitive, kernel.record));
        }
      }
    }
    has_misplaced_primitives_ =
        any_of(kernel_primitives, [&](Primitive primitive) { return !calls_of(primitive).empty(); });
  }

  void warn_of_split_waves() {
    for (const Primitive barrier : {Primitive::barrier, Primitive::barrier_count, Primitive::barrier_arrive}) {
      for (const CallInst* call : calls_of(barrier)) {
        const auto* threads = dyn_cast<ConstantInt>(call->getArgOperand(1));
        const bool splits = threads && threads->getZExtValue() > 32 && threads->getZExtValue() % 64 != 0;
        if (!splits && barrier != Primitive::barrier_arrive) continue;
        report_warning(*call,
                       "two warps share one program counter on this GPU, so this barrier may hang unless warps 2n and "
                       "2n+1 take the same path to it; give each role a multiple of 64 threads");
      }
    }
  }

  // A kernel sets the mode for denormals, and the functions that it calls inherit it.
  void set_attributes(const Functions& library) {
    const auto flushing =
        count_if(module_, [](const Function& function) { return function.hasFnAttribute(flush_attribute); });
    const char* inherited = flushing == 0                               ? "ieee,ieee"
                            : flushing == std::ssize(contents_.kernels) ? "preserve-sign,preserve-sign"
                                                                        : "dynamic,dynamic";
    for (Function* function : definitions(module_)) {
      for (const Attribute attribute : function->getAttributes().getFnAttrs()) {
        if (library.contains(function) && attribute.isStringAttribute())
          function->removeFnAttr(attribute.getKindAsString());
      }
      const char* own = function->hasFnAttribute(flush_attribute) ? "preserve-sign,preserve-sign" : "ieee,ieee";
      function->addFnAttr("denormal-fp-math-f32", is_kernel(*function) ? own : inherited);
      function->setSection("");
    }
  }

  void strip_unwanted_lines() {
    if (!options_.debug && !options_.line_info) StripDebugInfo(module_);
  }

  void optimise(const Functions& library) {
    for (Function* function : library) {
      if (function->getName().starts_with("__cuferry_") && !function->hasFnAttribute(Attribute::NoInline)) {
        always_inline(*function);
      }
      // The libraries hold code for every architecture, and this one cannot compile the others'.
      if (options_.debug) machine_.run("instsimplify,simplifycfg", *function);
    }
    machine_.run(options_.debug ? "always-inline,globaldce" : "default<O3>", module_);
    if (options_.debug) return;
    for (Function* function : definitions(module_)) {
      use_saturating_conversions(*function);
      keep_lone_atomics_simple(*function);
      keep_half_roundings(*function);
    }
  }

  void report_refusals() {
    if (Function* refused = module_.getFunction(refused_call)) {
      for (const User* call : refused->users()) {
        report_error(*cast<Instruction>(call),
                     "on this target a kernel cannot launch a kernel, copy or query through the device runtime; do it "
                     "from the host");
      }
    }
    for (const Primitive primitive : kernel_primitives) {
      for (const CallInst* call : calls_of(primitive)) {
        report_error(*call,
                     "on this target a function that is recursive or called through a pointer cannot exit, nor ask for "
                     "the size of its cluster or shared memory");
      }
    }
    stop_on_errors(module_.getContext());
  }

  void account_for_shared_memory() {
    SmallVector<Constant*> all;
    for (GlobalVariable& variable : module_.globals()) {
      if (variable.getAddressSpace() == shared_space) all.push_back(&variable);
    }
    convertUsersOfConstantsToInstructions(all);
    DenseMap<const Function*, SmallVector<GlobalVariable*>> used;
    for (Constant* variable : all) {
      for (const User* user : variable->users()) {
        if (const auto* use = dyn_cast<Instruction>(user))
          used[use->getFunction()].push_back(cast<GlobalVariable>(variable));
      }
    }
    const Calls calls(module_);
    for (Kernel& kernel : contents_.kernels) {
      Function& function = *module_.getFunction(kernel.name);
      SetVector<GlobalVariable*> variables;
      for (const Function* reached : calls.reachable_from(function)) variables.insert_range(used.lookup(reached));
      std::uint64_t bytes = 0;
      for (GlobalVariable* variable : variables) {
        if (variable->getName() == named_barriers) clear_at_start(function, *variable);
        if (variable->getName().starts_with("__cuferry_")) continue;
        bytes += module_.getDataLayout().getTypeAllocSize(variable->getValueType());
      }
      if (bytes > options_.shared_memory_per_block) {
        throw Failure("Entry function '" + kernel.name + "' uses too much shared data (0x" + Twine::utohexstr(bytes) +
                      " bytes, 0x" + Twine::utohexstr(options_.shared_memory_per_block) + " max)");
      }
      kernel.record.static_shared_bytes = bytes;
    }
  }

  Module& module_;
  const Options& options_;
  const Machine machine_;
  Contents contents_;
  bool has_misplaced_primitives_ = false;
};

}  // namespace

Compiled compile(Module& module, const Options& options) { return Backend(module, options).run(); }

}  // namespace cuferry::lowering::amd
