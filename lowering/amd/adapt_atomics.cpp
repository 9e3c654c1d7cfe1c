// adapt-atomics: this pass assumes CUDA's rules: no atomic is on local memory, and an atomic addition may flush
// denormals. It leaves atomics and fences with the scopes of AMD's memory model, and no atomic of 16 bytes, which the
// hardware lacks.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

#include "abi/sections.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

constexpr unsigned widest_atomic = 64;

// `of_function` is the scope that the header has given the function, or empty for the whole system.
SyncScope::ID scope_for(const Instruction& atomic, StringRef of_function) {
  LLVMContext& context = atomic.getContext();
  StringRef name = context.getSyncScopeName(getAtomicSyncScopeID(&atomic).value_or(SyncScope::System)).value_or("");
  if (name.empty()) name = of_function;
  return context.getOrInsertSyncScopeID(name == "block"                         ? "workgroup"
                                        : name == "device" || name == "cluster" ? "agent"
                                                                                : name);
}

Type* accessed_type(const Instruction& atomic) {
  if (isa<LoadInst, AtomicRMWInst>(atomic)) return atomic.getType();
  return atomic.getOperand(isa<StoreInst>(atomic) ? 0 : 1)->getType();
}

// An aligned access of 16 bytes is one transaction, and a volatile one passes the caches that are not coherent.
Value* access_wide(IRBuilder<>& builder, Instruction& atomic) {
  Type* wide = builder.getInt128Ty();
  Type* quad = FixedVectorType::get(builder.getInt32Ty(), 4);
  if (auto* load = dyn_cast<LoadInst>(&atomic)) {
    return builder.CreateBitCast(builder.CreateAlignedLoad(quad, load->getPointerOperand(), Align(16), true),
                                 load->getType());
  }
  if (auto* store = dyn_cast<StoreInst>(&atomic)) {
    return builder.CreateAlignedStore(builder.CreateBitCast(store->getValueOperand(), quad), store->getPointerOperand(),
                                      Align(16), true);
  }
  const FunctionCallee exchange = atomic.getModule()->getOrInsertFunction(
      "__cuferry_exchange_wide", wide, builder.getPtrTy(), wide, wide, builder.getInt1Ty());
  Value* address = builder.CreateAddrSpaceCast(atomic.getOperand(0), builder.getPtrTy());
  Value* operand = atomic.getOperand(1);
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic)) {
    if (update->getOperation() != AtomicRMWInst::Xchg) report_error(atomic, "an atomic of 16 bytes can only exchange");
    return builder.CreateCall(exchange, {address, operand, operand, builder.getTrue()});
  }
  Value* found = builder.CreateCall(exchange, {address, operand, atomic.getOperand(2), builder.getFalse()});
  Value* result = builder.CreateInsertValue(PoisonValue::get(atomic.getType()), found, 0);
  return builder.CreateInsertValue(result, builder.CreateICmpEQ(found, operand), 1);
}

AtomicOrdering ordering_of(const Instruction& atomic) {
  if (const auto* load = dyn_cast<LoadInst>(&atomic)) return load->getOrdering();
  if (const auto* store = dyn_cast<StoreInst>(&atomic)) return store->getOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&atomic)) return update->getOrdering();
  return cast<AtomicCmpXchgInst>(atomic).getMergedOrdering();
}

void replace_wide_atomic(Instruction& atomic, SyncScope::ID scope) {
  IRBuilder<> builder(&atomic);
  const AtomicOrdering ordering = ordering_of(atomic);
  if (isReleaseOrStronger(ordering)) builder.CreateFence(ordering, scope);
  Value* result = access_wide(builder, atomic);
  if (isAcquireOrStronger(ordering)) builder.CreateFence(ordering, scope);
  replace_instruction(atomic, result);
}

// atomicCAS orders nothing in the hardware, but locks that lack their fences count on the compiler not to move
// accesses across it.
void order_only_in_compiler(AtomicCmpXchgInst& exchange) {
  exchange.setSuccessOrdering(AtomicOrdering::Monotonic);
  exchange.setFailureOrdering(AtomicOrdering::Monotonic);
  IRBuilder<>(exchange.getNextNode()).CreateFence(AtomicOrdering::AcquireRelease, SyncScope::SingleThread);
}

}  // namespace

void adapt_atomics(Function& function) {
  LLVMContext& context = function.getContext();
  StringRef of_function = function.getSection();
  if (!of_function.consume_front(sections::scope_prefix)) of_function = "";
  for (Instruction* atomic : instructions_of(function)) {
    if (!atomic->isAtomic()) continue;
    const SyncScope::ID scope = scope_for(*atomic, of_function);
    setAtomicSyncScopeID(atomic, scope);
    if (isa<FenceInst>(atomic)) continue;
    if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(atomic); exchange && !of_function.empty())
      order_only_in_compiler(*exchange);
    if (accessed_type(*atomic)->getPrimitiveSizeInBits() > widest_atomic) {
      replace_wide_atomic(*atomic, scope);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(atomic)) {
      // CUDA has no atomics on local memory, and its atomic addition may flush denormals.
      atomic->setMetadata(LLVMContext::MD_noalias_addrspace,
                          MDBuilder(context).createRange(APInt(32, local_space), APInt(32, local_space + 1)));
      if (atomic->getType()->isFloatTy()) atomic->setMetadata("amdgpu.ignore.denormal.mode", MDNode::get(context, {}));
    }
  }
}

}  // namespace cuferry::lowering::amd
