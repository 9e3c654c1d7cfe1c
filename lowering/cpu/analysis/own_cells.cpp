// A sum such as y * width + x is taken to differ between threads, as in any program that gives each thread a cell.
// Nothing that a valid program computes rests on this: it only decides whether a racy one gets its lockstep.
#include "lowering/cpu/analysis/own_cells.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

#include <algorithm>
#include <limits>
#include <map>

#include "lowering/cpu/analysis/address_sum.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr unsigned every_axis = 7;

unsigned axis_bit(const Instruction& thread_index) {
  const auto* axis = dyn_cast<ConstantInt>(thread_index.getOperand(0));
  return axis ? 1U << axis->getZExtValue() : every_axis;
}

// A sum of multiples of values, and a constant.
struct Polynomial {
  void add(Value* value, std::uint64_t scale, unsigned depth = 6) {
    using namespace PatternMatch;
    Value* left = nullptr;
    Value* right = nullptr;
    const APInt* number = nullptr;
    if (value->getType()->getScalarSizeInBits() > 64 || depth == 0) {
      terms[value] += scale;
      return;
    }
    if (match(value, m_APInt(number))) {
      constant += scale * number->getSExtValue();
    } else if (match(value, m_ZExtOrSExt(m_Value(left)))) {
      add(left, scale, depth - 1);
    } else if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      add(left, scale, depth - 1);
      add(right, scale, depth - 1);
    } else if (match(value, m_Mul(m_Value(left), m_APInt(number)))) {
      add(left, scale * number->getSExtValue(), depth - 1);
    } else if (match(value, m_Shl(m_Value(left), m_APInt(number))) && number->ult(32)) {
      add(left, scale << number->getZExtValue(), depth - 1);
    } else {
      terms[value] += scale;
    }
  }

  std::map<Value*, std::uint64_t> terms;
  std::uint64_t constant = 0;
};

Polynomial polynomial_of(const Access& access) {
  const AddressSum sum(access.address, access.instruction->getDataLayout());
  if (!sum.root) return {{{access.address, 1}}};
  Polynomial polynomial{{{sum.root, 1}}, sum.constant.getZExtValue()};
  for (const auto& [index, scale] : sum.scales) polynomial.add(index, scale.getZExtValue());
  return polynomial;
}

bool has_block_size_as_factor(const Value* value, unsigned depth = 4) {
  const auto primitive = called_primitive(*value);
  if (primitive == Primitive::block_size) return true;
  return depth && isa<MulOperator, ShlOperator, ZExtInst, SExtInst>(value) &&
         any_of(cast<User>(value)->operands(),
                [&](const Value* part) { return has_block_size_as_factor(part, depth - 1); });
}

}  // namespace

OwnCells::OwnCells(Function& body) {
  for (const Instruction& instruction : instructions(body)) {
    if (called_primitive(instruction) == Primitive::thread_index) axes_read_ |= axis_bit(instruction);
  }
}

std::optional<unsigned> OwnCells::axes_in(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return 0;
  // A value that depends on itself finds this first entry, which says that nothing is known.
  const auto [entry, is_new] = known_.try_emplace(value);
  if (!is_new) return entry->second;
  const std::optional<unsigned> axes = find_axes(*instruction);
  return known_[value] = axes;
}

std::optional<unsigned> OwnCells::find_axes(const Instruction& instruction) {
  const auto primitive = called_primitive(instruction);
  if (primitive == Primitive::thread_index) return axis_bit(instruction);
  if (primitive == Primitive::lane_index) return every_axis;
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
    BinaryOperator* next = nullptr;
    Value* first = nullptr;
    Value* step = nullptr;
    const bool strides = matchSimpleRecurrence(phi, next, first, step) && next->getOpcode() == Instruction::Add &&
                         has_block_size_as_factor(step);
    return strides ? axes_in(first) : std::nullopt;
  }
  unsigned axes = 0;
  for (const Value* operand : instruction.operands()) {
    const std::optional<unsigned> part = axes_in(operand);
    if (!part) return std::nullopt;
    axes |= *part;
  }
  using namespace PatternMatch;
  const bool keeps_apart =
      isa<GetElementPtrInst, AddrSpaceCastInst, ZExtInst, SExtInst, MulOperator, ShlOperator, SubOperator>(
          instruction) ||
      match(&instruction, m_AddLike(m_Value(), m_Value()));
  return keeps_apart || (axes == 0 && !instruction.isAtomic()) ? std::optional(axes) : std::nullopt;
}

bool OwnCells::has_all(ArrayRef<Access> accesses) {
  const Polynomial first = polynomial_of(accesses.front());
  unsigned axes = 0;
  std::int64_t record_bytes = std::numeric_limits<std::int64_t>::max();
  for (const auto& [value, scale] : first.terms) {
    const std::optional<unsigned> part = axes_in(value);
    if (!part) return false;
    axes |= *part;
    if (*part) record_bytes = std::min(record_bytes, std::abs(static_cast<std::int64_t>(scale)));
  }
  std::int64_t lowest = 0;
  std::int64_t end = 0;
  for (const Access& access : accesses) {
    const Polynomial other = polynomial_of(access);
    if (other.terms != first.terms || !access.bytes) return false;
    const auto offset = static_cast<std::int64_t>(other.constant - first.constant);
    lowest = std::min(lowest, offset);
    end = std::max(end, offset + *access.bytes);
  }
  return axes != 0 && !(axes_read_ & ~axes) && end - lowest <= record_bytes;
}

}  // namespace cuferry::lowering::cpu
