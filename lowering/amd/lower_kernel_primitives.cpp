// lower-kernel-primitives: leaving a kernel, and the sizes of its cluster and shared memory, make sense only in the
// kernel itself. This pass assumes the kernels' records, and inlines every function on the way to those primitives. It
// leaves them only in functions that are recursive or called through a pointer, where they are reported later.
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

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

// Returns whether there are any.
bool mark_callers_for_inlining(Module& module, Primitive primitive) {
  Functions callers;
  for (CallInst* call : calls_of(module, primitive)) callers.insert(call->getFunction());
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

}  // namespace

void lower_kernel_primitives(Module& module, const Contents& contents, Machine& machine) {
  if (count_if(kernel_primitives, [&](Primitive primitive) { return mark_callers_for_inlining(module, primitive); }) ==
      0)
    return;
  machine.run("always-inline,globaldce", module);
  for (const Kernel& kernel : contents.kernels) {
    SmallVector<WeakVH> calls;
    for (CallInst* call : instructions_of<CallInst>(*module.getFunction(kernel.name))) calls.emplace_back(call);
    for (Value* call : calls) {
      const auto primitive = call ? called_primitive(*call) : std::nullopt;
      if (primitive == Primitive::exit) {
        return_instead(*cast<CallInst>(call));
      } else if (primitive && is_contained(kernel_primitives, *primitive)) {
        replace_instruction(*cast<CallInst>(call), lower_in_kernel(*cast<CallInst>(call), *primitive, kernel.record));
      }
    }
  }
}

}  // namespace cuferry::lowering::amd
