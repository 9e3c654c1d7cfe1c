// realign-allocas: frames and the private arrays of a gang are aligned to abi::frame_alignment, and a variable may ask
// for more. This pass assumes static allocas. It leaves each such variable as an aligned place inside a larger one.
#include <llvm/IR/IntrinsicInst.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void realign_allocas(Function& function) {
  for (AllocaInst* variable : instructions_of<AllocaInst>(function)) {
    const std::uint64_t alignment = variable->getAlign().value();
    const auto size = variable->getAllocationSize(function.getDataLayout());
    if (alignment <= abi::frame_alignment || !size) continue;
    for (User* user : make_early_inc_range(variable->users())) {
      if (isa<LifetimeIntrinsic>(user)) cast<Instruction>(user)->eraseFromParent();
    }
    IRBuilder<> builder(variable);
    Value* larger = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), *size + alignment));
    Value* gap =
        builder.CreateAnd(builder.CreateNeg(builder.CreatePtrToInt(larger, builder.getInt64Ty())), alignment - 1);
    replace_instruction(*variable, builder.CreatePtrAdd(larger, gap));
  }
}

}  // namespace cuferry::lowering::cpu
