// step-racing-accesses: gives lockstep to a scalar variant. It assumes the marks of keep-lockstep, and leaves a
// suspension before each marked access, at which the threads of the warp meet.
#include "lowering/compat/lockstep.hpp"
#include "lowering/compat/passes.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void step_racing_accesses(Function& body) {
  for (Instruction& access : instructions(body)) {
    if (!may_race(access) || is_warp_step(access)) continue;
    IRBuilder<> builder(&access);
    emit_marker(builder, Marker::suspend, builder.getInt32(abi::wait_step));
  }
}

}  // namespace cuferry::lowering::cpu
