// retarget-amdgpu: this pass assumes a portable module that is not optimised, so that what a kernel needs of the
// runtime holds for every architecture. It leaves AMD's triple, data layout and calling conventions, the stack in its
// own address space, and no variadic function. A kernel's parameters keep their layout.
#include <map>

#include "lowering/amd/conventions.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

std::uint32_t needs_of(const Function& function) {
  static const std::map<Primitive, abi::Needs> needs{{Primitive::printf, abi::needs_mailbox},
                                                     {Primitive::assert_fail, abi::needs_mailbox},
                                                     {Primitive::trap, abi::needs_mailbox},
                                                     {Primitive::malloc, abi::needs_heap},
                                                     {Primitive::free, abi::needs_heap},
                                                     {Primitive::processor_index, abi::needs_device},
                                                     {Primitive::processor_count, abi::needs_device},
                                                     {Primitive::nanoseconds, abi::needs_device},
                                                     {Primitive::runtime_call, abi::needs_requests},
                                                     {Primitive::grid_sync, abi::needs_grid_sync},
                                                     {Primitive::is_cooperative, abi::needs_launch_kind},
                                                     {Primitive::cluster_size, abi::needs_own_cluster}};
  const auto primitive = primitive_named(function.getName());
  return primitive && needs.contains(*primitive) ? std::uint32_t{needs.at(*primitive)} : 0;
}

void record_kernel(Function& function, const Calls& calls, const Options& options, Contents& contents) {
  const KernelFacts facts = facts_of(function);
  const unsigned bound = facts.launch_bound ? facts.launch_bound : facts.default_bound;
  Kernel& kernel = contents.kernels.emplace_back(Kernel{function.getName().str()});
  kernel.record = {
      .parameter_bytes = facts.parameter_bytes,
      .launch_bound = bound ? std::min(bound, options.max_threads_per_block) : options.max_threads_per_block,
      .default_bound = facts.launch_bound == 0,
      .cuda_arch = facts.cuda_arch};
  copy(facts.cluster_size, kernel.record.cluster_size);
  for (const KernelFacts::Parameter& place : facts.parameters) kernel.parameters.push_back({place.offset, place.size});
  for (const Function* reached : calls.reachable_from(function)) kernel.record.needs |= needs_of(*reached);
  contents.needs |= kernel.record.needs;
}

}  // namespace

Contents retarget_amdgpu(Module& module, const Options& options, Machine& machine) {
  Contents contents{.warp_size = options.warp_size};
  for (const char* name : {"nvvm.annotations", "nvvmir.version"}) {
    if (NamedMDNode* node = module.getNamedMetadata(name)) node->eraseFromParent();
  }
  const Calls calls(module);
  for (Function* function : definitions(module)) {
    if (is_kernel(*function)) record_kernel(*function, calls, options, contents);
  }
  for (Function& function : module) {
    for (const char* name : {"target-cpu", "target-features", "frame-pointer"}) function.removeFnAttr(name);
  }
  // While the module is still NVPTX's, whose va_list the code expects.
  if (any_of(module, [](const Function& function) { return function.isVarArg(); })) {
    machine.run("expand-variadics", module);
  }
  machine.adopt(module);
  module.setModuleFlag(Module::Error, "amdhsa_code_object_version", 500);
  if (module.getDwarfVersion() != 0) module.setModuleFlag(Module::Max, "Dwarf Version", 5);
  auto kernel = contents.kernels.begin();
  for (Function* function : definitions(module)) {
    if (is_kernel(*function)) {
      const abi::Kernel& record = kernel++->record;
      adapt_kernel(*function, facts_of(*function), record.launch_bound, record.needs);
    } else {
      adapt_function(*function);
    }
  }
  return contents;
}

}  // namespace cuferry::lowering::amd
