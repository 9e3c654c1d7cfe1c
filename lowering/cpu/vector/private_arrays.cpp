// widen-private-arrays: each lane needs its own copy of the variables that stay in memory. This pass assumes static
// allocas, and leaves arithmetic on the lane and on Gang::locals in place of each. The lanes' copies follow each other.
//
// interleave-private-arrays: where every access to a variable can be seen, and none straddles two elements, the copies
// are interleaved element by element instead, so that one index in all lanes is one vector in memory.
#include "lowering/cpu/vector/private_arrays.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include <map>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr char locals_mark[] = "cpu.locals";
constexpr char interleaved_mark[] = "cpu.interleaved";

std::uint64_t access_size(Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

// Empty if the address gets anywhere else, or mixes with another.
SmallVector<Instruction*> find_accesses(AllocaInst& variable) {
  SmallSetVector<Value*, 16> pointers;
  pointers.insert(&variable);
  SmallVector<Instruction*> accesses;
  for (std::size_t i = 0; i < pointers.size(); ++i) {
    for (const Use& use : pointers[i]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
        accesses.push_back(user);
      } else if (isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst>(user)) {
        if (user->getType()->isPointerTy()) pointers.insert(user);
      } else {
        return {};
      }
    }
  }
  const auto is_foreign = [&](Value* operand) {
    return operand->getType()->isPointerTy() && !pointers.contains(operand);
  };
  const bool mixes =
      any_of(pointers, [&](Value* pointer) { return any_of(cast<User>(pointer)->operands(), is_foreign); });
  return mixes ? SmallVector<Instruction*>() : accesses;
}

// The commonest size of access, or less if some access would then straddle elements. 0 if there is none.
std::uint64_t choose_element(ArrayRef<Instruction*> accesses) {
  std::map<std::uint64_t, unsigned> counts;
  std::uint64_t limit = 8;
  for (Instruction* access : accesses) {
    const std::uint64_t size = access_size(*access);
    const Type* type = getLoadStoreType(access);
    if (!isPowerOf2_64(size) || access->isAtomic() || type->isAggregateType() || type->isVectorTy()) return 0;
    if (getLoadStoreAlignment(access) < size) limit = std::min(limit, getLoadStoreAlignment(access).value());
    ++counts[size];
  }
  return counts.empty() ? 0 : std::min(limit, max_element(counts, less_second())->first);
}

void interleave(Instruction& access, Value* start, std::uint64_t element, unsigned width) {
  IRBuilder<> builder(&access);
  const std::uint64_t size = access_size(access);
  Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), getLoadStorePointerOperand(&access), start);
  Value* within = size < element ? builder.CreateAnd(offset, element - 1) : builder.getInt64(0);
  Value* row = builder.CreateMul(builder.CreateSub(offset, within), builder.getInt64(width));
  Value* lane = builder.CreateZExt(emit_marker(builder, Marker::lane), builder.getInt64Ty());
  Value* column = builder.CreateAdd(builder.CreateMul(lane, builder.getInt64(element)), within);
  Value* address = builder.CreatePtrAdd(builder.CreatePtrAdd(start, row), column);
  auto* store = dyn_cast<StoreInst>(&access);
  if (size <= element) {
    access.setOperand(store ? StoreInst::getPointerOperandIndex() : 0, address);
    setLoadStoreAlignment(&access, Align(size));
    if (size == element) access.setMetadata(interleaved_mark, MDNode::get(access.getContext(), {}));
    return;
  }
  Type* part = builder.getIntNTy(8 * element);
  Type* whole = builder.getIntNTy(8 * size);
  Value* value =
      store ? builder.CreateBitOrPointerCast(store->getValueOperand(), whole) : Constant::getNullValue(whole);
  for (std::uint64_t at = 0; at < size; at += element) {
    Value* piece = field_address(builder, address, at * width);
    if (store) {
      builder.CreateStore(builder.CreateTrunc(builder.CreateLShr(value, 8 * at), part), piece);
    } else {
      value = builder.CreateOr(value,
                               builder.CreateShl(builder.CreateZExt(builder.CreateLoad(part, piece), whole), 8 * at));
    }
  }
  replace_instruction(access, store ? nullptr : builder.CreateBitOrPointerCast(value, access.getType()));
}

}  // namespace

Value* emit_locals(IRBuilderBase& builder) {
  auto* locals = cast<Instruction>(
      load_fixed(builder, builder.getPtrTy(), emit_marker(builder, Marker::gang), offsetof(abi::Gang, locals)));
  locals->setMetadata(locals_mark, MDNode::get(builder.getContext(), {}));
  return locals;
}

std::uint32_t widen_private_arrays(Function& function, unsigned width, passes::Runner& runner) {
  IRBuilder<> builder(&function.front(), function.front().begin());
  Value* locals = emit_locals(builder);
  std::uint64_t end = 0;
  for (AllocaInst* variable : instructions_of<AllocaInst>(function)) {
    builder.SetInsertPoint(variable);
    const auto accesses = find_accesses(*variable);
    std::uint64_t element = choose_element(accesses);
    if (element && !runner.choose("interleave-private-arrays", function)) element = 0;
    const std::uint64_t size = alignTo(*variable->getAllocationSize(function.getDataLayout()),
                                       std::max(element, variable->getAlign().value()));
    Value* start = field_address(builder, locals, end);
    end = alignTo(end + size * width, abi::frame_alignment);
    if (!element) {
      Value* lane = builder.CreateZExt(emit_marker(builder, Marker::lane), builder.getInt64Ty());
      start = builder.CreatePtrAdd(start, builder.CreateMul(lane, builder.getInt64(size)));
    }
    replace_instruction(*variable, start);
    if (!element) continue;
    for (Instruction* access : accesses) interleave(*access, start, element, width);
  }
  return end;
}

bool is_interleaved(const Instruction& access) { return access.getMetadata(interleaved_mark); }

bool is_private(const Value& pointer) {
  const auto* origin = dyn_cast<Instruction>(getUnderlyingObject(&pointer, 0));
  return origin && origin->getMetadata(locals_mark);
}

}  // namespace cuferry::lowering::cpu
