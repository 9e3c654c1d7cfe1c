// Sums wrap, so nothing here promises that an address is in bounds.
#include "lowering/cpu/vector/addresses.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "lowering/cpu/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

struct AddressSum {
  AddressSum(Value* pointer, const DataLayout& layout) : root(pointer) {
    while (isa<GEPOperator, AddrSpaceCastOperator>(root)) {
      const auto* step = dyn_cast<GEPOperator>(root);
      if (step && !step->collectOffset(layout, 64, scales, constant)) {
        root = nullptr;
        return;
      }
      root = cast<User>(root)->getOperand(0);
    }
  }

  Value* root;  // null if the address has no such form
  SmallMapVector<Value*, APInt, 4> scales;
  APInt constant{64, 0};
};

Use* address_operand(Instruction& access) {
  if (!isa<LoadInst, StoreInst>(access)) return nullptr;
  return &access.getOperandUse(isa<StoreInst>(access) ? StoreInst::getPointerOperandIndex() : 0);
}

struct Division {
  Value* dividend;
  std::uint64_t divisor;
  bool is_signed;

  bool operator==(const Division&) const = default;
};

// An index that is a quotient, or with `remainder` a remainder, by a constant.
std::optional<Division> division_in(Value* index, bool remainder) {
  using namespace PatternMatch;
  const auto* extension = isa<SExtInst, ZExtInst>(index) ? cast<CastInst>(index) : nullptr;
  const auto* operation = dyn_cast<BinaryOperator>(extension ? extension->getOperand(0) : index);
  const APInt* right = nullptr;
  if (!operation || !match(operation->getOperand(1), m_APInt(right))) return std::nullopt;
  if (right->sle(0) || right->getActiveBits() > 16) return std::nullopt;
  const std::uint64_t number = right->getZExtValue();
  Value* left = operation->getOperand(0);
  const unsigned opcode = operation->getOpcode();
  if (opcode == (remainder ? Instruction::SRem : Instruction::SDiv)) {
    if (extension && isa<ZExtInst>(extension) && !extension->hasNonNeg()) return std::nullopt;
    return Division{left, number, true};
  }
  // None of the other results has its sign bit set, so both extensions agree.
  if (opcode == (remainder ? Instruction::URem : Instruction::UDiv) && number > 1) return Division{left, number, false};
  if (remainder && opcode == Instruction::And && right->isMask()) return Division{left, number + 1, false};
  if (!remainder && opcode == Instruction::LShr && number < 16) return Division{left, 1ULL << number, false};
  return std::nullopt;
}

// Replaces a quotient and a remainder among the sum's indices by their dividend.
bool join_division(AddressSum& sum, IRBuilderBase& builder) {
  for (auto& [row, row_bytes] : sum.scales) {
    const std::optional<Division> division = division_in(row, false);
    if (!division) continue;
    for (auto& [column, element_bytes] : sum.scales) {
      if (division_in(column, true) != division || row_bytes != element_bytes * division->divisor) continue;
      row_bytes = 0;
      column = builder.CreateIntCast(division->dividend, builder.getInt64Ty(), division->is_signed);
      return true;
    }
  }
  return false;
}

// The index less a constant that may be added after its extension instead, and whether it is extended with zeros.
std::pair<Value*, bool> without_constant(Value* index, APInt& constant) {
  using namespace PatternMatch;
  bool with_zeros = false;
  if (isa<SExtInst, ZExtInst>(index)) {
    with_zeros = isa<ZExtInst>(index);
    index = cast<User>(index)->getOperand(0);
  }
  Value* rest = nullptr;
  const APInt* added = nullptr;
  const bool is_sum = with_zeros ? match(index, m_NUWAddLike(m_Value(rest), m_APInt(added)))
                                 : match(index, m_NSWAddLike(m_Value(rest), m_APInt(added)));
  if (!is_sum) return {index, with_zeros};
  constant = with_zeros ? added->zextOrTrunc(64) : added->sextOrTrunc(64);
  return {rest, with_zeros};
}

}  // namespace

void expose_quotients(Function& function) {
  using namespace PatternMatch;
  for (BinaryOperator* masking : instructions_of<BinaryOperator>(function)) {
    Value* number = nullptr;
    const APInt* shift = nullptr;
    const APInt* mask = nullptr;
    if (!match(masking, m_And(m_LShr(m_Value(number), m_APInt(shift)), m_APInt(mask)))) continue;
    const unsigned zeros = mask->countr_zero();
    constexpr unsigned longest_row_bits = 8;
    if (zeros == 0 || shift->getLimitedValue(64) + zeros > longest_row_bits || mask->getBitWidth() < 16) continue;
    IRBuilder<> builder(masking);
    Value* quotient = builder.CreateAnd(builder.CreateLShr(number, *shift + zeros), mask->lshr(zeros));
    replace_instruction(*masking, builder.CreateShl(quotient, zeros));
  }
}

void flatten_indices(Function& function) {
  for (Instruction* access : instructions_of(function)) {
    Use* address = address_operand(*access);
    if (!address) continue;
    AddressSum sum(*address, function.getDataLayout());
    IRBuilder<> builder(access);
    if (!sum.root || !join_division(sum, builder)) continue;
    Value* flat = builder.CreateAddrSpaceCast(sum.root, address->get()->getType());
    for (const auto& [index, scale] : sum.scales) {
      if (scale.isZero()) continue;
      Value* wide = builder.CreateSExtOrTrunc(index, builder.getInt64Ty());
      flat = builder.CreatePtrAdd(flat, builder.CreateMul(wide, builder.getInt(scale)));
    }
    address->set(builder.CreatePtrAdd(flat, builder.getInt(sum.constant)));
  }
}

void share_addresses(Function& function) {
  struct Earlier {
    Instruction* access;
    APInt constant;
  };
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  using Terms = std::map<std::pair<Value*, bool>, std::uint64_t>;
  std::map<std::pair<Value*, Terms>, Earlier> seen;
  for (const DomTreeNode* node : depth_first(tree.getRootNode())) {
    for (Instruction& access : *node->getBlock()) {
      Use* address = address_operand(access);
      if (!address) continue;
      AddressSum sum(*address, function.getDataLayout());
      if (!sum.root || sum.scales.empty()) continue;
      Terms terms;
      for (const auto& [index, scale] : sum.scales) {
        APInt added(64, 0);
        terms[without_constant(index, added)] += scale.getZExtValue();
        sum.constant += added * scale;
      }
      const auto [entry, is_new] = seen.try_emplace({sum.root, std::move(terms)}, Earlier{&access, sum.constant});
      if (is_new) continue;
      Earlier& earlier = entry->second;
      Value* base = *address_operand(*earlier.access);
      const Loop* loop = loops[earlier.access->getParent()];
      if (!tree.dominates(earlier.access->getParent(), node->getBlock()) || (loop && !loop->contains(&access)) ||
          base->getType() != address->get()->getType()) {
        earlier = {&access, sum.constant};
        continue;
      }
      IRBuilder<> builder(&access);
      address->set(builder.CreatePtrAdd(base, builder.getInt(sum.constant - earlier.constant)));
    }
  }
}

}  // namespace cuferry::lowering::cpu
