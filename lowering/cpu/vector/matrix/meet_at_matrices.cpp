// meet-at-matrices: a matrix routine works on all lanes at once, but a warp that has split comes to it in parts. This
// pass assumes that divide-warps has kept the calls, and that their results are in Gang::locals, which the parts share.
// It puts the operands there too. The parts then meet, the one with the first lane makes the calls for all, and they
// meet again. A whole warp pays only for two tests.
//
//   mma(a, &b, s, s)   ->   *t = a; if (meet()) mma(t, &b, s, s); meet();
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/matrix/passes.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/cpu/vector/private_arrays.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr unsigned spill_bytes = matrix_lanes * sizeof(double);

// Returns how many slots from `start` on are in use. The first is for ldmatrix's addresses.
unsigned spill_operands(CallInst& call, Value* start, Value* lane) {
  IRBuilder<> builder(&call);
  const auto spill = [&](Use& operand, unsigned slot) {
    Value* place = field_address(builder, builder.CreateGEP(operand->getType(), start, lane), slot * spill_bytes);
    builder.CreateStore(operand, place);
    operand.set(place);
  };
  const unsigned first = first_register_of(call);
  if (first == 2) spill(call.getArgOperandUse(1), 0);
  unsigned slots = 1;
  for (Use& operand : drop_begin(call.args(), first)) {
    if (!isa<Constant>(operand) && !operand->getType()->isPointerTy()) spill(operand, slots++);
  }
  return slots;
}

// Calls that no access to memory parts from each other share their meetings.
SmallVector<SmallVector<Instruction*>, 0> find_runs(Function& function) {
  SmallVector<SmallVector<Instruction*>, 0> runs;
  for (BasicBlock& block : function) {
    bool is_open = false;
    for (Instruction& instruction : block) {
      if (has_matrix_routine(instruction)) {
        if (!std::exchange(is_open, true)) runs.emplace_back();
        runs.back().push_back(&instruction);
      } else if (instruction.mayReadOrWriteMemory() || isa<CallInst>(instruction)) {
        is_open = false;
      }
    }
  }
  return runs;
}

}  // namespace

std::uint32_t meet_at_matrices(Function& function, std::uint32_t local_bytes) {
  IRBuilder<> builder(&function.front(), function.front().begin());
  Value* start = nullptr;
  Value* lane = nullptr;
  unsigned slots = 0;
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!has_matrix_routine(*call)) continue;
    if (!start) {
      start = field_address(builder, emit_locals(builder), local_bytes);
      lane = builder.CreateZExt(emit_marker(builder, Marker::lane), builder.getInt64Ty());
      // ldmatrix reads for every lane, so one that is absent must not leave it a wild address.
      builder.CreateMemSet(start, builder.getInt8(0), spill_bytes, Align(1));
    }
    slots = std::max(slots, spill_operands(*call, start, lane));
  }
  for (const SmallVector<Instruction*>& run : find_runs(function)) {
    Instruction& next = *run.back()->getNextNode();
    Instruction* as_leader = SplitBlockAndInsertIfThen(meet_other_parts(*run.back()), run.back(), false);
    for (Instruction* call : run) call->moveBefore(as_leader->getIterator());
    meet_other_parts(next);
  }
  return local_bytes + slots * spill_bytes;
}

}  // namespace cuferry::lowering::cpu
