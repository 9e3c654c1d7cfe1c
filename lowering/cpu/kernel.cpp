// The two ends of a kernel: its parameters, and the function that the runtime calls.
#include "lowering/cpu/kernel.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/cpu/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

Function* read_packed_parameters(Function& function, const KernelFacts& facts, Kernel& kernel) {
  LLVMContext& context = function.getContext();
  Function* body =
      move_body(function, FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context), false));
  IRBuilder<> builder(&body->front(), body->front().begin());
  builder.SetCurrentDebugLocation({});
  for (Argument& parameter : function.args()) {
    Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    const auto [offset, size, alignment] = facts.parameters[parameter.getArgNo()];
    kernel.parameters.push_back({offset, size});
    if (!parameter.hasByValAttr()) {
      parameter.replaceAllUsesWith(load_fixed(builder, type, body->getArg(0), offset));
      continue;
    }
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

std::vector<Kernel> take_kernels(Module& module, const Options& options) {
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
  return kernels;
}

SmallVector<Translation*> Kernel::translations() {
  SmallVector<Translation*> all{&scalar, &vector};
  append_range(all, make_pointer_range(variants));
  erase_if(all, [](const Translation* translation) { return !translation->function; });
  return all;
}

void make_runnable(Translation& translation, bool inline_body) {
  Function* body = translation.function;
  LLVMContext& context = body->getContext();
  IRBuilder<> builder(context);
  Type* word = builder.getInt32Ty();
  Type* pointer = builder.getPtrTy();
  Function* run = Function::Create(FunctionType::get(word, pointer, false), GlobalValue::InternalLinkage,
                                   body->getName() + ".block", body->getParent());
  run->addFnAttrs(AttrBuilder(context, body->getAttributes().getFnAttrs()));
  body->setLinkage(GlobalValue::InternalLinkage);
  const auto new_block = [&] { return BasicBlock::Create(context, "", run); };
  BasicBlock* entry = new_block();
  BasicBlock* loop = new_block();
  BasicBlock* resume = new_block();
  BasicBlock* next = new_block();
  BasicBlock* end = new_block();

  builder.SetInsertPoint(entry);
  Value* block = run->getArg(0);
  Value* parameters = load_field(builder, pointer, block, offsetof(abi::Block, parameters));
  Value* first = load_field(builder, pointer, block, offsetof(abi::Block, gangs));
  Value* count = load_field(builder, word, block, offsetof(abi::Block, gang_count));
  Value* last = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), sizeof(abi::Gang)), first, count);
  Value* release = load_field(builder, word, block, offsetof(abi::Block, release));
  builder.CreateBr(loop);

  builder.SetInsertPoint(loop);
  PHINode* gang = builder.CreatePHI(pointer, 2);
  PHINode* waits = builder.CreatePHI(word, 2);
  const auto load_wait = [&] { return load_field(builder, word, gang, offsetof(abi::Gang, wait)); };
  const bool resumable = translation.facts.frame_bytes != 0;
  Value* released = resumable ? builder.CreateIsNotNull(builder.CreateAnd(load_wait(), release)) : builder.getTrue();
  builder.CreateCondBr(released, resume, next);

  builder.SetInsertPoint(resume);
  if (resumable) store_field(builder, builder.getInt32(0), gang, offsetof(abi::Gang, wait));
  CallInst* call = builder.CreateCall(body, {parameters, gang});
  builder.CreateBr(next);

  builder.SetInsertPoint(next);
  Value* all_waits = resumable ? builder.CreateOr(waits, load_wait()) : builder.getInt32(abi::wait_done);
  Value* following = field_address(builder, gang, sizeof(abi::Gang));
  builder.CreateCondBr(builder.CreateICmpEQ(following, last), end, loop);
  gang->addIncoming(first, entry);
  gang->addIncoming(following, next);
  waits->addIncoming(builder.getInt32(0), entry);
  waits->addIncoming(all_waits, next);
  builder.SetInsertPoint(end);
  builder.CreateRet(all_waits);

  translation.function = run;
  if (!inline_body || body->getSubprogram()) return;
  InlineFunctionInfo inlining;
  if (InlineFunction(*call, inlining, false, nullptr, /*InsertLifetime=*/false).isSuccess()) body->eraseFromParent();
}

}  // namespace cuferry::lowering::cpu
