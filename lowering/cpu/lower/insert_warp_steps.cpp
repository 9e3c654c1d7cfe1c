// insert-warp-steps: a warp moves in step through volatile accesses. This pass assumes a function whose gangs are
// single threads. It leaves a suspension at which the lanes of the warp meet before each such access, and after each
// such store. Its yields no longer ask for a split, since one thread cannot split.
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void insert_warp_steps(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!is_marker(instruction, Marker::suspend)) continue;
    const std::uint32_t wait = cast<ConstantInt>(instruction.getOperand(0))->getZExtValue();
    instruction.setOperand(0, ConstantInt::get(instruction.getOperand(0)->getType(), wait & ~abi::wait_split));
  }
  for (Instruction* access : find_warp_steps(function)) {
    IRBuilder<> builder(access);
    emit_marker(builder, Marker::suspend, builder.getInt32(abi::wait_step));
  }
}

}  // namespace cuferry::lowering::cpu
