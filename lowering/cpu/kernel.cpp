// The two ends of a kernel: its parameters, and the function that the runtime calls.
#include "lowering/cpu/kernel.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <array>

#include "lowering/cpu/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// An attribute such as "nvvm.maxntid"="16,16"; all zero if it is absent.
std::array<std::uint32_t, 3> dimensions(const Function& function, StringRef attribute) {
  StringRef rest = function.getFnAttribute(attribute).getValueAsString();
  if (rest.empty()) return {};
  std::array<std::uint32_t, 3> sizes{1, 1, 1};
  for (std::uint32_t& size : sizes) {
    if (rest.consumeInteger(10, size) || !rest.consume_front(",")) break;
  }
  return sizes;
}

Function* read_packed_parameters(Function& function, Kernel& kernel) {
  const DataLayout& layout = function.getDataLayout();
  LLVMContext& context = function.getContext();
  Function* body =
      move_body(function, FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context), false));
  IRBuilder<> builder(&body->front(), body->front().begin());
  builder.SetCurrentDebugLocation({});
  std::uint32_t end = 0;
  for (Argument& parameter : function.args()) {
    Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    const Align natural = layout.getABITypeAlign(type);
    const Align alignment = parameter.hasByValAttr() ? parameter.getParamAlign().value_or(natural) : natural;
    const abi::Extent extent{static_cast<std::uint32_t>(alignTo(end, alignment)),
                             static_cast<std::uint32_t>(layout.getTypeAllocSize(type))};
    kernel.parameters.push_back(extent);
    end = extent.offset + extent.size;
    if (!parameter.hasByValAttr()) {
      parameter.replaceAllUsesWith(load_fixed(builder, type, body->getArg(0), extent.offset));
      continue;
    }
    // The optimiser drops the copy again if the kernel only reads it.
    AllocaInst* copy = builder.CreateAlloca(type);
    copy->setAlignment(alignment);
    builder.CreateMemCpy(copy, alignment, field_address(builder, body->getArg(0), extent.offset), alignment,
                         extent.size);
    parameter.replaceAllUsesWith(copy);
  }
  kernel.facts.parameter_count = kernel.parameters.size();
  kernel.facts.parameter_bytes = end;
  AttrBuilder packed(context);
  packed.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  body->addParamAttrs(0, packed.addAlignmentAttr(abi::memory_margin).addDereferenceableAttr(end));
  return body;
}

}  // namespace

std::vector<Kernel> take_kernels(Module& module, const Options& options) {
  std::vector<Kernel> kernels;
  for (Function& function : make_early_inc_range(module)) {
    if (function.getCallingConv() != CallingConv::PTX_Kernel || function.isDeclaration()) continue;
    Kernel& kernel = kernels.emplace_back();
    kernel.name = function.getName();
    const auto [x, y, z] = dimensions(function, "nvvm.maxntid");
    kernel.facts.launch_bound = x ? x * y * z : options.launch_bound;
    kernel.facts.default_bound = !x && options.launch_bound;
    copy(dimensions(function, "nvvm.cluster_dim"), kernel.facts.cluster_size);
    function.getFnAttribute("target-cpu")
        .getValueAsString()
        .split('_')
        .second.consumeInteger(10, kernel.facts.cuda_arch);
    kernel.facts.flush_denormals = function.hasFnAttribute("cuferry-flush-denormals");
    kernel.scalar.function = read_packed_parameters(function, kernel);
    // Nothing calls the body yet, and it must outlive the removal of dead code.
    kernel.scalar.function->setLinkage(GlobalValue::ExternalLinkage);
    kernel.record = new GlobalVariable(module, Type::getInt8Ty(module.getContext()), true, GlobalValue::ExternalLinkage,
                                       nullptr, kernel.name + ".kernel");
    function.replaceAllUsesWith(kernel.record);
    function.eraseFromParent();
  }
  return kernels;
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
