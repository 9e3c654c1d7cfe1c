// pack-parameters: the runtime hands a kernel its parameters in one buffer, packed as CUDA packs them. This pass
// assumes that a kernel's address is only ever launched. It leaves a body that reads that buffer in place of each
// kernel, and a stand-in for the kernel's record in place of each use of its address.
//
//   define ptx_kernel void @k(ptr %p, i32 %n)   ->   define void @k(ptr %packed) ; loads %p and %n
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

Function* read_packed_parameters(Function& function, const KernelFacts& facts, Kernel& kernel) {
  LLVMContext& context = function.getContext();
  SmallVector<Value*> grid_constants;
  for (Argument& parameter : function.args()) grid_constants.push_back(release_grid_constant(parameter));
  Function* body =
      move_body(function, FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context), false));
  IRBuilder<> builder(&body->front(), body->front().begin());
  builder.SetCurrentDebugLocation({});
  for (Argument& parameter : function.args()) {
    Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    const auto [offset, size, alignment] = facts.parameters[parameter.getArgNo()];
    kernel.parameters.push_back({offset, size});
    Value* constant = grid_constants[parameter.getArgNo()];
    if (constant) constant->replaceAllUsesWith(field_address(builder, body->getArg(0), offset));
    if (!parameter.hasByValAttr()) parameter.replaceAllUsesWith(load_fixed(builder, type, body->getArg(0), offset));
    if (constant || !parameter.hasByValAttr()) continue;
    // The optimiser drops the copy again if the kernel only reads it.
    AllocaInst* copy = builder.CreateAlloca(type);
    copy->setAlignment(alignment);
    builder.CreateMemCpy(copy, alignment, field_address(builder, body->getArg(0), offset), alignment, size);
    parameter.replaceAllUsesWith(copy);
  }
  kernel.facts.parameter_count = kernel.parameters.size();
  kernel.facts.parameter_bytes = facts.parameter_bytes;
  AttrBuilder packed(context);
  packed.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  body->addParamAttrs(0, packed.addAlignmentAttr(abi::memory_margin).addDereferenceableAttr(facts.parameter_bytes));
  return body;
}

}  // namespace

std::vector<Kernel> pack_parameters(Module& module, const Options& options) {
  std::vector<Kernel> kernels;
  for (Function& function : make_early_inc_range(module)) {
    if (function.getCallingConv() != CallingConv::PTX_Kernel || function.isDeclaration()) continue;
    Kernel& kernel = kernels.emplace_back();
    kernel.name = function.getName();
    const KernelFacts facts = facts_of(function);
    kernel.facts.launch_bound = facts.launch_bound ? facts.launch_bound : options.launch_bound;
    kernel.facts.default_bound = !facts.launch_bound && options.launch_bound;
    copy(facts.cluster_size, kernel.facts.cluster_size);
    kernel.facts.cuda_arch = facts.cuda_arch;
    kernel.facts.flush_denormals = function.hasFnAttribute("cuferry-flush-denormals");
    kernel.scalar.function = read_packed_parameters(function, facts, kernel);
    // Nothing calls the body yet, and it must outlive the removal of dead code.
    kernel.scalar.function->setLinkage(GlobalValue::ExternalLinkage);
    kernel.record = new GlobalVariable(module, Type::getInt8Ty(module.getContext()), true, GlobalValue::ExternalLinkage,
                                       nullptr, kernel.name + ".kernel");
    function.replaceAllUsesWith(kernel.record);
    function.eraseFromParent();
  }
  for (Function& function : module) function.removeFnAttr("target-cpu");
  return kernels;
}

}  // namespace cuferry::lowering::cpu
