// Branches, barriers, and the ways in which a thread pauses or ends.
#include "lowering/ptx/instructions/table.hpp"

namespace cuferry::lowering::ptx {
namespace {

// What follows a jump is reached only through a label, if at all.
void start_block(Emitter& e) {
  llvm::BasicBlock* last = e.ir.GetInsertBlock();
  e.ir.SetInsertPoint(llvm::BasicBlock::Create(e.ir.getContext(), "", last->getParent(), last->getNextNode()));
}

void branch(Emitter& e) {
  e.take("uni");
  e.ir.CreateBr(e.registers.label(e.operand(0).text));
  start_block(e);
}

void branch_by_index(Emitter& e) {
  e.require_any({"idx"});
  e.take("uni");
  Value* index = e.read(0, u32);
  const Symbol* list = e.registers.find_symbol(e.operand(1).text);
  if (!list || list->targets.empty()) throw Error("operand 2 must name a list of .branchtargets");
  e.registers.count_targets(list->targets.size());
  llvm::SwitchInst* choice = e.ir.CreateSwitch(index, list->targets.back());
  for (std::size_t i = 0; i + 1 < list->targets.size(); ++i) choice->addCase(e.ir.getInt32(i), list->targets[i]);
  start_block(e);
}

void leave_function(Emitter& e) {
  if (!e.registers.in_module()) throw Error("it is not supported in an asm statement");
  e.take("uni");
  e.ir.CreateBr(e.registers.label(return_label));
  start_block(e);
}

void stop(Emitter& e) {
  const bool in_kernel = e.ir.GetInsertBlock()->getParent()->getCallingConv() == llvm::CallingConv::PTX_Kernel;
  if (e.opcode() == "exit" && in_kernel) return leave_function(e);
  e.call(e.opcode() == "exit" ? Primitive::exit : Primitive::trap);
  e.ir.CreateUnreachable();
  start_block(e);
}

void reducing_barrier(Emitter& e) {
  auto& ir = e.ir;
  const llvm::StringRef how = e.require_any({"popc", "and", "or"});
  e.require_any({"u32", "pred"});
  const bool counted = e.has_operand(3);
  Value* predicate = e.read(counted ? 3 : 2, pred);
  if (how == "and") predicate = ir.CreateNot(predicate);
  Value* count = e.call(Primitive::barrier_count,
                        {e.read(1, u32), counted ? e.read(2, u32) : ir.getInt32(0), e.resize(predicate, 32)});
  e.write(0, how == "popc" ? count : how == "and" ? ir.CreateIsNull(count) : ir.CreateIsNotNull(count), u32);
}

void barrier(Emitter& e) {
  if (e.take("cluster")) throw Error("barriers across a cluster are not supported");
  e.ignore({"cta", "aligned"});
  if (e.take("warp")) {
    e.require_any({"sync"});
    e.call(Primitive::warp_sync, e.read_members(0));
    return;
  }
  const llvm::StringRef action = e.require_any({"sync", "arrive", "red"});
  if (action == "red") return reducing_barrier(e);
  const bool counted = action == "arrive" || e.has_operand(1);
  e.call(action == "sync" ? Primitive::barrier : Primitive::barrier_arrive,
         {e.read(0, u32), counted ? e.read(1, u32) : e.ir.getInt32(0)});
}

void sleep(Emitter& e) {
  e.require_any({"u32"});
  e.call(Primitive::sleep, e.read(0, u32));
}

// A kernel starts only when those before it in its stream have ended, so there is nothing to wait for.
void grid_dependency(Emitter& e) { e.require_any({"wait", "launch_dependents"}); }

// These tune or observe the hardware, and change no result.
void hardware_hint(Emitter& e) {
  e.ignore({"mask", "inc", "dec", "sync", "aligned", "u32"});
  e.operand(0);
}

}  // namespace

void add_control_instructions(Table& table) {
  table.add({"bra"}, branch);
  table.add({"brx"}, branch_by_index);
  table.add({"ret"}, leave_function);
  table.add({"exit", "trap", "brkpt"}, stop);
  table.add({"bar", "barrier"}, barrier);
  table.add({"nanosleep"}, sleep);
  table.add({"griddepcontrol"}, grid_dependency);
  table.add({"pmevent", "setmaxnreg"}, hardware_hint);
}

}  // namespace cuferry::lowering::ptx
