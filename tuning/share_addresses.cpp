// share-addresses: gives accesses whose addresses differ by a constant one base register, so that each has only an
// immediate offset. In global memory it looks only through arithmetic that cannot wrap. Shared, constant and local
// memory are so small that two valid addresses which agree in 32 bits are equal, so there it looks through any. It
// assumes that address spaces are resolved, and that no InstCombine follows to undo the work. No access moves.
//
//   tile[i] = 1; tile[i - 3] = 2;   ->   p = &tile[i]; p[0] = 1; p[-3] = 2;

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <map>

#include "tuning/cost_model.hpp"
#include "tuning/linear_address.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

constexpr unsigned small_address_bits = 32;

struct Access {
  Use* pointer;
  uint64_t constant;

  Instruction* instruction() const { return cast<Instruction>(pointer->getUser()); }
};

// Accesses that share all but the constant, in depth-first order of the dominator tree.
struct Family {
  LinearAddress address;
  unsigned bits;
  SmallVector<Access> accesses;
};

Use* pointer_operand(Instruction& instruction) {
  if (isa<StoreInst>(instruction)) return &instruction.getOperandUse(StoreInst::getPointerOperandIndex());
  return isa<LoadInst>(instruction) ? &instruction.getOperandUse(LoadInst::getPointerOperandIndex()) : nullptr;
}

unsigned deciding_bits(const Value* pointer) {
  using namespace NVPTXAS;
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  const bool is_small =
      space == ADDRESS_SPACE_SHARED || space == ADDRESS_SPACE_CONST || isa<AllocaInst>(getUnderlyingObject(pointer));
  return is_small ? small_address_bits : 64;
}

std::vector<Family> find_families(Function& function, const DominatorTree& dominators) {
  using Key = std::pair<Value*, std::vector<std::tuple<Value*, bool, uint64_t>>>;
  std::map<Key, size_t> positions;
  std::vector<Family> families;
  for (const DomTreeNode* node : depth_first(dominators.getRootNode())) {
    for (Instruction& instruction : *node->getBlock()) {
      Use* pointer = pointer_operand(instruction);
      if (!pointer) continue;
      const unsigned bits = deciding_bits(*pointer);
      const LinearAddress address = decompose(*pointer, bits, function.getDataLayout());
      if (address.terms.empty()) continue;
      Key key{address.base, {}};
      for (const auto& term : address.terms) key.second.emplace_back(term.value, term.is_signed, term.scale);
      std::ranges::sort(key.second);
      const auto [position, is_new] = positions.try_emplace(key, families.size());
      if (is_new) families.push_back({address, bits, {}});
      families[position->second].accesses.push_back({pointer, address.constant});
    }
  }
  return families;
}

// Computes the address of a family in small memory, less its constant, where every access can use it.
Value* common_base(const Family& family, const DominatorTree& dominators) {
  Instruction* place = family.accesses.front().instruction();
  for (const Access& access : family.accesses)
    place = dominators.findNearestCommonDominator(place, access.instruction());
  IRBuilder<> builder(place);
  // Starting from a real access's offset keeps the sum within 32 bits.
  Value* offset = builder.getInt32(static_cast<uint32_t>(family.accesses.front().constant));
  for (const auto& term : family.address.terms) {
    Value* index = builder.CreateIntCast(term.value, builder.getInt32Ty(), term.is_signed);
    offset = builder.CreateAdd(builder.CreateMul(index, builder.getInt32(static_cast<uint32_t>(term.scale))), offset);
  }
  return builder.CreatePtrAdd(family.address.base, builder.CreateSExt(offset, builder.getInt64Ty()));
}

bool rebase(const Access& access, Value* base, uint64_t base_constant, unsigned bits) {
  const int64_t offset = SignExtend64(access.constant - base_constant, bits);
  if (!isInt<cost::immediate_bits>(offset)) return false;
  IRBuilder<> builder(access.instruction());
  access.pointer->set(offset == 0 ? base : builder.CreatePtrAdd(base, builder.getInt64(offset)));
  return true;
}

bool share_base(const Family& family, const DominatorTree& dominators) {
  const Access* leader = &family.accesses.front();
  const auto follows_leader = [&](const Access& access) {
    return dominators.dominates(leader->instruction(), access.instruction());
  };
  bool changed = false;
  if (family.bits == small_address_bits && !all_of(drop_begin(family.accesses), follows_leader)) {
    Value* base = common_base(family, dominators);
    for (const Access& access : family.accesses) changed |= rebase(access, base, leader->constant, family.bits);
    return changed;
  }
  // An address that has been used is not poison.
  for (const Access& access : drop_begin(family.accesses)) {
    if (follows_leader(access) && rebase(access, *leader->pointer, leader->constant, family.bits)) {
      changed = true;
    } else {
      leader = &access;
    }
  }
  return changed;
}

}  // namespace

bool share_addresses(Function& function, FunctionAnalysisManager& analyses) {
  const auto& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  bool changed = false;
  for (const Family& family : find_families(function, dominators)) changed |= share_base(family, dominators);
  return changed;
}

}  // namespace cuferry::tuning
