// merge-blocks: a kernel that knows its place along x only as blockIdx.x * blockDim.x + threadIdx.x cannot tell two
// blocks from one that is twice as long, so the runtime may join blocks whose rows would leave a gang partly empty.
// This pass assumes the optimised body of a kernel. It proves that, and that the threads of a block have nothing else
// to do with each other. It leaves the code as it is, but for the promises of partial sums, which then have other
// values.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include <optional>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// What a value is that changes when blocks are joined. The last two may have something else added to them.
enum class AlongX { unchanged, block_index, block_size, grid_size, first_thread, thread };

std::optional<AlongX> read_by(const CallBase& call) {
  const auto primitive = called_primitive(call);
  if (!primitive)
    return isa<IntrinsicInst>(call) ||
                   (call.doesNotAccessMemory() && call.getCalledFunction() && call.getCalledFunction()->isDeclaration())
               ? std::optional(AlongX::unchanged)
               : std::nullopt;
  const auto* axis = call.arg_size() == 1 ? dyn_cast<ConstantInt>(call.getArgOperand(0)) : nullptr;
  for (const auto& [index, meaning] : {std::pair{Primitive::thread_index, AlongX::thread},
                                       {Primitive::block_index, AlongX::block_index},
                                       {Primitive::block_size, AlongX::block_size},
                                       {Primitive::grid_size, AlongX::grid_size}}) {
    if (axis && primitive == index) return axis->isZero() ? meaning : AlongX::unchanged;
  }
  return std::nullopt;
}

std::optional<AlongX> combine(const Instruction& instruction, AlongX a, AlongX b) {
  if (b < a) std::swap(a, b);
  if (instruction.getOpcode() == Instruction::Mul) {
    if (a == AlongX::block_index && b == AlongX::block_size) return AlongX::first_thread;
    if (a == AlongX::block_size && b == AlongX::grid_size) return AlongX::unchanged;
  } else if (instruction.getOpcode() == Instruction::Add) {
    if (a == AlongX::first_thread && b == AlongX::thread) return AlongX::unchanged;
    if (a == AlongX::unchanged && b >= AlongX::first_thread) return b;
  }
  return std::nullopt;
}

}  // namespace

bool merge_blocks(Function& body) {
  if (uses_shared_memory(body)) return false;
  DenseMap<const Value*, AlongX> changing;
  SmallPtrSet<Instruction*, 4> partial_sums;
  for (BasicBlock* block : ReversePostOrderTraversal(&body)) {
    for (Instruction& instruction : *block) {
      if (own_effects(instruction)) return false;
      const auto operand = [&](unsigned index) { return changing.lookup(instruction.getOperand(index)); };
      std::optional<AlongX> result = AlongX::unchanged;
      if (any_of(instruction.operands(), [&](const Value* value) { return changing.contains(value); })) {
        // The runtime keeps the product below 2^31.
        const bool extends = isa<ZExtInst, SExtInst>(instruction) &&
                             !partial_sums.contains(dyn_cast<Instruction>(instruction.getOperand(0)));
        result = extends                            ? operand(0)
                 : isa<BinaryOperator>(instruction) ? combine(instruction, operand(0), operand(1))
                                                    : std::nullopt;
      } else if (const auto* call = dyn_cast<CallBase>(&instruction)) {
        result = read_by(*call);
      }
      if (!result) return false;
      if (result == AlongX::unchanged) continue;
      if (any_of(instruction.users(), IsaPred<PHINode>)) return false;
      changing[&instruction] = *result;
      if (instruction.getOpcode() == Instruction::Add) partial_sums.insert(&instruction);
    }
  }
  for (Instruction* sum : partial_sums) {
    sum->dropPoisonGeneratingFlags();
    for (User* user : sum->users()) cast<Instruction>(user)->dropPoisonGeneratingFlags();
  }
  return true;
}

}  // namespace cuferry::lowering::cpu
