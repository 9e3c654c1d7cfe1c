// select-atomics: makes CUDA's atomic functions the plain instructions that nvcc emits. With LLVM, atomicCAS costs a
// fence across the system, and the _block and _system functions do not say which memory they are in. This pass assumes
// that addresses are resolved and that LLVM has finished moving accesses. It names a memory only if every object that
// the pointer may be based on is in it. It leaves a compare-and-swap that mark-plain-atomics did not mark.
//
//   cmpxchg ptr addrspace(1) %p, i32 %a, i32 %b seq_cst, !cuferry.plain   ->   atom.global.cas.b32 r, [p], a, b;

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

using namespace NVPTXAS;

unsigned space_of_object(const Value* object) {
  const auto* argument = dyn_cast<Argument>(object);
  if (argument && !argument->hasByValAttr() && argument->getParent()->getCallingConv() == CallingConv::PTX_Kernel) {
    return ADDRESS_SPACE_GLOBAL;
  }
  return object->getType()->getPointerAddressSpace();
}

// Global, shared, or else generic.
unsigned space_of(const Value* pointer) {
  unsigned space = pointer->getType()->getPointerAddressSpace();
  if (space == ADDRESS_SPACE_GENERIC) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
    if (!objects.empty() && all_equal(map_range(objects, space_of_object))) space = space_of_object(objects.front());
  }
  return space == ADDRESS_SPACE_GLOBAL || space == ADDRESS_SPACE_SHARED ? space : ADDRESS_SPACE_GENERIC;
}

// As assembly that clobbers memory, so that the back end moves no access across it.
Value* emit(Instruction& place, StringRef scope, const Twine& operation, Value* pointer, ArrayRef<Value*> operands) {
  IRBuilder<> builder(&place);
  Type* type = operands.front()->getType();
  const unsigned bits = type->getPrimitiveSizeInBits(), space = space_of(pointer);
  const StringRef kind = type->isFloatingPointTy() ? (bits == 64 ? "d" : "f")
                         : bits == 64              ? "l"
                         : bits == 32              ? "r"
                                                   : "h";
  const StringRef memory = space == ADDRESS_SPACE_GLOBAL ? ".global" : space == ADDRESS_SPACE_SHARED ? ".shared" : "";
  std::string text = ("atom" + scope + memory + "." + operation + Twine(bits) + " $0, [$1]").str();
  std::string constraints = ("=" + kind + ",l").str();
  SmallVector<Value*, 3> arguments{builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(space))};
  SmallVector<Type*, 3> types{arguments.front()->getType()};
  for (Value* operand : operands) {
    arguments.push_back(operand);
    types.push_back(type);
    text += ", $" + std::to_string(arguments.size());
    constraints += ("," + kind).str();
  }
  return builder.CreateCall(InlineAsm::get(FunctionType::get(type, types, /*isVarArg=*/false), text + ";",
                                           constraints + ",~{memory}", /*hasSideEffects=*/true),
                            arguments);
}

Value* plain_exchange(AtomicCmpXchgInst& exchange) {
  Value* expected = exchange.getCompareOperand();
  const bool is_word = expected->getType()->isIntegerTy(32) || expected->getType()->isIntegerTy(64);
  if (!exchange.hasMetadata(plain_atomic_metadata) || !(is_word || expected->getType()->isIntegerTy(16)))
    return nullptr;
  Value* old = emit(exchange, "", "cas.b", exchange.getPointerOperand(), {expected, exchange.getNewValOperand()});
  IRBuilder<> builder(&exchange);
  Value* pair = builder.CreateInsertValue(PoisonValue::get(exchange.getType()), old, 0);
  return builder.CreateInsertValue(pair, builder.CreateICmpEQ(old, expected), 1);
}

// Named llvm.nvvm.atomic.OPERATION.gen.{i,f}.SCOPE. The minimum and maximum are left alone: they do not say their sign.
Value* scoped_atomic(IntrinsicInst& call) {
  StringRef name = call.getCalledFunction()->getName();
  SmallVector<StringRef> words;
  if (!name.consume_front("llvm.nvvm.atomic.")) return nullptr;
  name.split(words, '.');
  if (words.size() < 4 || words[1] != "gen" || space_of(call.getArgOperand(0)) == ADDRESS_SPACE_GENERIC) return nullptr;
  const bool is_bitwise = is_contained({"and", "or", "xor", "exch", "cas"}, words[0]);
  if (!is_bitwise && !is_contained({"add", "inc", "dec"}, words[0])) return nullptr;
  const StringRef type = is_bitwise ? ".b" : words[2] == "f" ? ".f" : ".u";
  const SmallVector<Value*, 2> operands(drop_begin(call.args()));
  return emit(call, ("." + words[3]).str(), words[0] + type, call.getArgOperand(0), operands);
}

}  // namespace

bool select_atomics(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    Value* selected = nullptr;
    if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) selected = plain_exchange(*exchange);
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) selected = scoped_atomic(*call);
    if (!selected) continue;
    instruction.replaceAllUsesWith(selected);
    instruction.eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
