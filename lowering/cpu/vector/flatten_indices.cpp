// flatten-indices: a quotient and a remainder do not follow from lane to lane, but the element that they name may. This
// pass assumes nothing: it needs both to be of one division, and a row to be just that many elements.
//
//   tile[k / 18][k % 18]   ->   element k of the tile
#include <llvm/IR/PatternMatch.h>

#include <optional>

#include "lowering/cpu/analysis/address_sum.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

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

}  // namespace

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

}  // namespace cuferry::lowering::cpu
