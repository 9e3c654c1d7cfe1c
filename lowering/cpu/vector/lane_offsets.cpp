// Value numbering, lane by lane, in which constants are kept out of the numbers. Loops start from the hope that their
// phis keep the pattern with which they start, and lose it until nothing changes.
#include "lowering/cpu/vector/lane_offsets.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/plan.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// 0 for a type that has no terms.
unsigned bits_of(const Value& value) {
  const Type* type = value.getType();
  return type->isPointerTy()                                       ? 64
         : type->isIntegerTy() && type->getIntegerBitWidth() <= 64 ? type->getIntegerBitWidth()
                                                                   : 0;
}

// Whether lanes with equal operands get equal results.
bool follows_from_operands(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return load->isSimple();
  return isa<BinaryOperator, CastInst, ICmpInst, GetElementPtrInst, SelectInst, FreezeInst, MinMaxIntrinsic>(
             instruction) &&
         all_of(instruction.operands(), [](const Value* operand) { return bits_of(*operand); });
}

// The zero bits at the low end of a symbol: always, and where rows are whole gangs.
struct Zeros {
  unsigned proved = 0, hoped = 0;

  static Zeros of(std::uint64_t number) {
    const auto count = static_cast<unsigned>(std::countr_zero(number));
    return {count, count};
  }
  Zeros least(Zeros other) const { return {std::min(proved, other.proved), std::min(hoped, other.hoped)}; }
  Zeros most(Zeros other) const { return {std::max(proved, other.proved), std::max(hoped, other.hoped)}; }
  Zeros plus(Zeros other) const { return {std::min(64U, proved + other.proved), std::min(64U, hoped + other.hoped)}; }
  Zeros less(unsigned bits) const { return {proved - std::min(proved, bits), hoped - std::min(hoped, bits)}; }
};

class Numbering {
 public:
  Numbering(const Plan& plan, DenseMap<const Value*, Pattern>& patterns)
      : plan_(plan), width_(plan.shapes.width()), patterns_(patterns) {}

  void run() {
    const DenseSet<const Value*> needed = find_needed();
    for (bool changed = true; changed; ++passes_) {
      changed = false;
      for (const auto [block, stage] : zip(plan_.order.blocks, plan_.stages)) {
        for (Instruction& instruction : *block) {
          if (!needed.contains(&instruction)) continue;
          Pattern found = find(instruction, stage.is_join);
          Pattern& known = patterns_[&instruction];
          changed |= isa<PHINode>(instruction) && plan_.order.loops.isLoopHeader(block) && found != known;
          known = std::move(found);
        }
      }
    }
  }

 private:
  // What the addresses and the branches depend on, where shapes do not say it all.
  DenseSet<const Value*> find_needed() {
    SmallVector<const Value*> work;
    for (BasicBlock* block : plan_.order.blocks) {
      if (plan_.lanes_disagree(*block)) work.push_back(block->getTerminator()->getOperand(0));
      for (Instruction& access : *block) {
        const Value* pointer = getLoadStorePointerOperand(&access);
        if (!pointer) continue;
        const Shape shape = plan_.shapes.of(pointer);
        const std::int64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
        if (!shape.is_linear() || (shape.stride && std::abs(shape.stride) != size)) work.push_back(pointer);
      }
    }
    DenseSet<const Value*> needed;
    while (!work.empty()) {
      const Value* value = work.pop_back_val();
      if (!bits_of(*value) || !needed.insert(value).second) continue;
      const auto* instruction = dyn_cast<Instruction>(value);
      if (!instruction) {
        const auto* number = dyn_cast<ConstantInt>(value);
        patterns_[value].terms.assign(width_, number ? Term{0, number->getSExtValue()} : Term{name(value, {}, {}, {})});
        patterns_[value].run = width_;
      } else if (isa<PHINode>(instruction) || follows_from_operands(*instruction)) {
        append_range(work, instruction->operands());
      }
    }
    return needed;
  }

  // `operation` is an instruction, or stands for one that does the same wherever it is.
  unsigned name(std::uintptr_t operation, Term a, Term b, Zeros zeros) {
    const auto [entry, is_new] =
        symbols_.try_emplace({operation, a.symbol, a.offset, b.symbol, b.offset}, zeros_.size());
    if (is_new) zeros_.push_back(zeros);
    return entry->second;
  }
  unsigned name(const Value* value, Term a, Term b, Zeros zeros) {
    return name(reinterpret_cast<std::uintptr_t>(value), a, b, zeros);
  }
  Term make(unsigned opcode, Term a, Term b, Zeros zeros, std::uint64_t offset) {
    return {zeros.proved >= bits_ ? 0 : name(opcode << 8 | bits_, a, b, zeros), wrap(offset)};
  }
  std::int64_t wrap(std::uint64_t offset) const { return SignExtend64(offset, bits_); }
  Zeros zeros_of(Term term) const { return zeros_[term.symbol].least(Zeros::of(term.offset)); }

  Term add(Term a, Term b) {
    const std::uint64_t offset = static_cast<std::uint64_t>(a.offset) + b.offset;
    if (!a.symbol || !b.symbol) return {a.symbol + b.symbol, wrap(offset)};
    return make(Instruction::Add, {std::min(a.symbol, b.symbol)}, {std::max(a.symbol, b.symbol)},
                zeros_[a.symbol].least(zeros_[b.symbol]), offset);
  }

  Term scale(Term a, std::uint64_t factor) {
    if (!a.symbol || factor == 1) return {a.symbol, wrap(a.offset * factor)};
    return make(Instruction::Mul, {a.symbol}, {0, wrap(factor)}, zeros_[a.symbol].plus(Zeros::of(factor)),
                a.offset * factor);
  }

  // The low bits that the symbols of both leave to the offsets. Hopes count only where they tell lanes apart.
  std::uint64_t free_bits(Term a, Term b = {}) {
    const Zeros zeros = zeros_[a.symbol].least(zeros_[b.symbol]);
    const bool hopes = zeros.hoped > zeros.proved && !is_uniform_;
    result_.needs_whole_rows |= hopes;
    return maskTrailingOnes<std::uint64_t>(std::min(hopes ? zeros.hoped : zeros.proved, bits_ - 1));
  }
  static Term above(Term term, std::uint64_t low) {
    return {term.symbol, static_cast<std::int64_t>(term.offset & ~low)};
  }

  Term combine_bits(unsigned opcode, Term a, Term b) {
    if (!a.symbol) std::swap(a, b);
    const std::uint64_t low = free_bits(a, b);
    const bool is_and = opcode == Instruction::And;
    const std::uint64_t bits = low & (is_and                      ? a.offset & b.offset
                                      : opcode == Instruction::Or ? a.offset | b.offset
                                                                  : a.offset ^ b.offset);
    a = above(a, low);
    b = above(b, low);
    if (b == Term{}) return add(is_and ? b : a, {0, wrap(bits)});
    return make(opcode, a, b, is_and ? zeros_of(a).most(zeros_of(b)) : zeros_of(a).least(zeros_of(b)), bits);
  }

  Term shift_right(unsigned opcode, Term a, unsigned distance) {
    const std::uint64_t low = free_bits(a);
    return make(opcode, above(a, low), {0, distance}, zeros_of(above(a, low)).less(distance),
                (a.offset & low) >> distance);
  }

  void guard_against_wrapping(Instruction& instruction) {
    if (!is_contained(result_.unwrapped, &instruction)) result_.unwrapped.push_back(&instruction);
  }

  std::optional<Term> extend(Instruction& cast, Term a) {
    const unsigned from = bits_of(*cast.getOperand(0));
    const bool cannot_carry = a.offset >= 0 && isUIntN(std::min(zeros_[a.symbol].proved, from - 1), a.offset);
    if (!cannot_carry) {
      if (is_uniform_ || !may_be_guarded(a, from)) return std::nullopt;
      guard_against_wrapping(cast);
    }
    return make(extends_sign(cast) ? Instruction::SExt : Instruction::ZExt, {a.symbol}, {0, from}, zeros_[a.symbol],
                a.offset);
  }

  // With no negative dividend, it is a shift or a mask.
  std::optional<Term> divide(Instruction& division, Term a, Term b) {
    if (b.symbol || b.offset <= 0 || !isPowerOf2_64(b.offset)) return std::nullopt;
    if (is_uniform_ || !may_be_guarded(a, bits_)) return std::nullopt;
    guard_against_wrapping(division);
    return division.getOpcode() == Instruction::SDiv ? shift_right(Instruction::LShr, a, Log2_64(b.offset))
                                                     : combine_bits(Instruction::And, a, {0, b.offset - 1});
  }

  std::optional<Term> address(GetElementPtrInst& element, ArrayRef<Term> operands) {
    Term sum = operands[0];
    unsigned position = 1;
    for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step, ++position) {
      const Term index = operands[position];
      const DataLayout& layout = element.getDataLayout();
      if (StructType* record = step.getStructTypeOrNull()) {
        sum = add(sum, {0, wrap(layout.getStructLayout(record)->getElementOffset(index.offset))});
      } else if (!index.symbol || bits_of(*step.getOperand()) == 64) {
        sum = add(sum, scale(index, step.getSequentialElementStride(layout)));
      } else {
        return std::nullopt;
      }
    }
    return sum;
  }

  static std::optional<Term> fold(Instruction& instruction, ArrayRef<Term> operands) {
    SmallVector<Constant*, 3> numbers;
    for (const auto [operand, term] : zip(instruction.operands(), operands)) {
      if (!operand->getType()->isIntegerTy() && !isa<Function>(operand)) return std::nullopt;
      numbers.push_back(isa<Function>(operand) ? cast<Constant>(operand)
                                               : ConstantInt::getSigned(operand->getType(), term.offset));
    }
    const auto* result =
        dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(&instruction, numbers, instruction.getDataLayout()));
    return result ? std::optional(Term{0, result->getSExtValue()}) : std::nullopt;
  }

  std::optional<Term> apply_rule(Instruction& instruction, ArrayRef<Term> operands) {
    const auto arguments = operands.drop_back(isa<CallInst>(instruction));
    if (none_of(arguments, [](Term term) { return term.symbol; })) return fold(instruction, operands);
    const Term a = operands[0], b = arguments.back();
    const bool is_distance = !b.symbol && b.offset >= 0 && b.offset < bits_;
    switch (const unsigned opcode = instruction.getOpcode()) {
      case Instruction::Add:
        return add(a, b);
      case Instruction::Sub:
        return add(a, scale(b, -1));
      case Instruction::Mul:
        if (a.symbol && b.symbol) return make(opcode, a, b, zeros_of(a).plus(zeros_of(b)), 0);
        return a.symbol ? scale(a, b.offset) : scale(b, a.offset);
      case Instruction::Shl:
        return is_distance ? std::optional(scale(a, 1ULL << b.offset)) : std::nullopt;
      case Instruction::LShr:
      case Instruction::AShr:
        return is_distance ? std::optional(shift_right(opcode, a, b.offset)) : std::nullopt;
      case Instruction::Or:
        if (cast<PossiblyDisjointInst>(instruction).isDisjoint()) return add(a, b);
        [[fallthrough]];
      case Instruction::And:
      case Instruction::Xor:
        return combine_bits(opcode, a, b);
      case Instruction::SDiv:
      case Instruction::SRem:
        return divide(instruction, a, b);
      case Instruction::SExt:
      case Instruction::ZExt:
        return extend(instruction, a);
      case Instruction::Trunc:
        return make(opcode, {a.symbol}, {}, zeros_[a.symbol], a.offset);
      case Instruction::AddrSpaceCast:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
      case Instruction::Freeze:
        return bits_of(*instruction.getOperand(0)) == bits_ ? std::optional(a) : std::nullopt;
      case Instruction::GetElementPtr:
        return address(cast<GetElementPtrInst>(instruction), operands);
      case Instruction::Select:
        return a.symbol ? std::nullopt : std::optional(operands[a.offset ? 1 : 2]);
      default:
        return std::nullopt;
    }
  }

  void inherit_guards(const Pattern& from) {
    for (const auto guards : {&Pattern::linear, &Pattern::unwrapped}) {
      for (Instruction* guard : from.*guards) {
        if (!is_contained(result_.*guards, guard)) (result_.*guards).push_back(guard);
      }
    }
    result_.needs_whole_rows |= from.needs_whole_rows;
    result_.run = std::min(result_.run, from.run);
  }

  void follow_operands(Instruction& instruction) {
    const auto inputs =
        map_to_vector(instruction.operands(), [&](const Value* operand) { return &patterns_.at(operand); });
    for (const Pattern* input : inputs) inherit_guards(*input);
    SmallVector<Term, 4> before;
    for (unsigned lane = 0; lane < width_; ++lane) {
      const auto operands = map_to_vector<4>(inputs, [&](const Pattern* input) { return input->terms[lane]; });
      std::optional<Term> term = operands == before ? result_.terms.back() : apply_rule(instruction, operands);
      if (!term) {
        term.emplace();
        for (const Term operand : operands) term->symbol = name(&instruction, *term, operand, {});
      }
      result_.terms.push_back(*term);
      before = operands;
    }
  }

  // A guard is worked out where the access is, so its instruction must not have run again since the phi got its value.
  bool is_still_current(const Instruction* guard, const PHINode& phi) const {
    const Loop* loop = plan_.order.loops[guard->getParent()];
    if (loop && !loop->contains(&phi)) return false;
    const unsigned wanted = plan_.order.position_of(guard->getParent());
    unsigned position = plan_.order.position_of(phi.getParent());
    if (position == wanted) return false;
    while (position > wanted) position = plan_.order.parents[position];
    return position == wanted;
  }

  // Lanes share a symbol if they do on every edge, at the same distance.
  void merge_edges(PHINode& phi) {
    SmallVector<const Pattern*> inputs;
    for (const Value* value : concat<const Value* const>(SmallVector<const Value*, 1>{&phi},
                                                         SmallVector<const Value*>(phi.incoming_values()))) {
      const auto entry = patterns_.find(value);
      if (entry == patterns_.end()) continue;
      inputs.push_back(&entry->second);
      inherit_guards(entry->second);
    }
    const auto is_current = [&](const Instruction* guard) { return is_still_current(guard, phi); };
    if (!all_of(result_.linear, is_current) || !all_of(result_.unwrapped, is_current)) return;
    SmallDenseMap<unsigned, unsigned> leaders;
    for (unsigned lane = 0; lane < width_; ++lane) {
      const std::int64_t offset = inputs[0]->terms[lane].offset;
      Zeros zeros = Zeros::of(0);
      unsigned group = 0;
      for (const Pattern* input : inputs) {
        const Term rest = add(input->terms[lane], scale({0, offset}, -1));
        zeros = zeros.least(zeros_of(rest));
        group = name(Instruction::PHI << 8, {group}, rest, {});
      }
      // A phi that is shifted right would lose a bit in each pass.
      if (passes_ > cost::passes_over_loops / 2) zeros = {};
      const Term leader{leaders.try_emplace(group, lane).first->second};
      result_.terms.push_back(
          {zeros.proved >= bits_ ? 0 : name(&phi, leader, {zeros.proved, zeros.hoped}, zeros), offset});
    }
  }

  // What the shape says, which may be nothing.
  void follow_shape(Instruction& instruction, Shape shape) {
    result_ = {};
    Zeros zeros;
    if (shape.is_linear() && shape.stride) zeros = {shape.zero_bits, shape.zero_bits};
    if (called_primitive(instruction) == Primitive::block_size && isa<Constant>(instruction.getOperand(0)) &&
        cast<Constant>(instruction.getOperand(0))->isNullValue()) {
      zeros.hoped = Log2_32(width_);
    }
    if (shape.is_linear() && !shape.exact) result_.linear.push_back(&instruction);
    for (unsigned lane = 0; lane < width_; ++lane) {
      const Term own{~0U, shape.is_linear() ? -1 : std::int64_t{lane}};
      const unsigned symbol = lane && shape.is_linear() ? result_.terms[0].symbol
                              : zeros.proved >= bits_   ? 0
                                                        : name(&instruction, own, {}, zeros);
      result_.terms.push_back({symbol, shape.is_linear() ? wrap(lane * shape.stride) : 0});
    }
  }

  Pattern find(Instruction& instruction, bool at_join) {
    const Shape shape = plan_.shapes.of(&instruction);
    bits_ = bits_of(instruction);
    is_uniform_ = shape.is_uniform();
    result_ = {};
    result_.run = width_;
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      if (!at_join && passes_ < cost::passes_over_loops && !given_up_.contains(phi)) merge_edges(*phi);
    } else if (follows_from_operands(instruction)) {
      follow_operands(instruction);
    }
    const bool has_one_symbol =
        all_of(result_.terms, [&](Term term) { return term.symbol == result_.terms[0].symbol; });
    if (result_.terms.empty() || (shape.is_linear() && !has_one_symbol) ||
        result_.linear.size() + result_.unwrapped.size() > cost::most_offset_guards) {
      follow_shape(instruction, shape);
      given_up_.insert(&instruction);
    }
    if (!result_.is_guarded()) result_.run = std::max(result_.run, run_of(result_.terms));
    return std::move(result_);
  }

  const Plan& plan_;
  const unsigned width_;
  DenseMap<const Value*, Pattern>& patterns_;
  DenseMap<std::tuple<std::uintptr_t, unsigned, std::int64_t, unsigned, std::int64_t>, unsigned> symbols_;
  SmallVector<Zeros> zeros_{Zeros::of(0)};
  DenseSet<const Instruction*> given_up_;
  unsigned passes_ = 0;

  // Of the instruction at hand.
  Pattern result_;
  unsigned bits_ = 0;
  bool is_uniform_ = false;
};

}  // namespace

bool may_be_guarded(Term term, unsigned bits) { return term.symbol && bits >= 32 && isIntN(bits - 4, term.offset); }

unsigned run_of(ArrayRef<Term> terms) {
  unsigned run = terms.size();
  for (unsigned lane = 1; lane < terms.size(); ++lane) {
    if (terms[lane] != terms[lane - 1]) run = std::min(run, 1U << std::countr_zero(lane));
  }
  return run;
}

Runs::Runs(unsigned width, unsigned run) : width_(width), run_(std::max(1U, std::min({run, 4U, width / 8}))) {}

unsigned Runs::position_of(unsigned lane) const {
  const unsigned in_half = (lane / 8 * 4 + lane % 4) / run_;
  return in_half / 4 * 8 + (lane & 4) + in_half % 4;
}

SmallVector<int, 32> Runs::shuffle_from(const Runs& other) const {
  SmallVector<int, 32> mask(count());
  for (unsigned lane = 0; lane < width_; ++lane) mask[position_of(lane)] = other.position_of(lane);
  return mask;
}

LaneOffsets::LaneOffsets(const Plan& plan) : plan_(plan) {
  Numbering(plan, patterns_).run();
  // A lane that goes round a loop has come into it.
  possible_[plan.order.blocks.front()] = maskTrailingOnes<std::uint64_t>(plan.shapes.width());
  for (const BasicBlock* block : plan.order.blocks) {
    for (const BasicBlock* next : successors(block)) {
      const std::uint64_t lanes = possible_lanes(*block, *next);
      possible_[next] |= lanes;
    }
  }
}

const Pattern* LaneOffsets::of(const Value* value) const {
  const auto entry = patterns_.find(value);
  return entry == patterns_.end() ? nullptr : &entry->second;
}

Constant* LaneOffsets::constant(const Value* value) const {
  const Pattern* pattern = of(value);
  if (!pattern || pattern->is_guarded() || !value->getType()->isIntegerTy()) return nullptr;
  if (any_of(pattern->terms, [](Term term) { return term.symbol; })) return nullptr;
  return ConstantVector::get(map_to_vector(
      pattern->terms, [&](Term term) -> Constant* { return ConstantInt::getSigned(value->getType(), term.offset); }));
}

std::uint64_t LaneOffsets::possible_lanes(const BasicBlock& from, const BasicBlock& to) const {
  std::uint64_t lanes = possible_lanes(from);
  const auto* branch = cast<BranchInst>(from.getTerminator());
  if (!plan_.lanes_disagree(from) || !constant(branch->getCondition())) return lanes;
  for (const auto [lane, term] : enumerate(of(branch->getCondition())->terms)) {
    if (branch->getSuccessor(term.offset ? 0 : 1) != &to) lanes &= ~(1ULL << lane);
  }
  return lanes;
}

std::optional<std::uint64_t> LaneOffsets::own_lanes(const BasicBlock& from, const BasicBlock& to) const {
  const std::uint64_t lanes = possible_lanes(from, to);
  if (lanes == possible_lanes(to) || plan_.order.loops[&from] != plan_.order.loops[&to]) return std::nullopt;
  const auto shares = [&](const BasicBlock* other) { return other != &from && (possible_lanes(*other, to) & lanes); };
  return any_of(predecessors(&to), shares) ? std::nullopt : std::optional(lanes);
}

}  // namespace cuferry::lowering::cpu
