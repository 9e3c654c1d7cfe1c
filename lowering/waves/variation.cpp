// Values are evaluated for every thread of a block, again and again until no phi changes.
#include "lowering/waves/variation.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "lowering/primitives.hpp"

namespace cuferry::lowering::waves {

using namespace llvm;

namespace {

using Offsets = Variation::Offsets;
constexpr unsigned no_unknown = Variation::no_unknown;

template <class Function>
Offsets tabulate(bool is_uniform, Function at) {
  Offsets offsets(is_uniform ? 1 : block_threads);
  for (unsigned thread = 0; thread < offsets.size(); ++thread) offsets[thread] = at(thread);
  return offsets;
}

bool has_one_offset(const Variation& value) { return value.offsets && value.offsets->size() == 1; }

std::optional<std::int64_t> constant_of(const Variation& value) {
  return value.is_exact() && has_one_offset(value) ? std::optional(value.offset(0)) : std::nullopt;
}

unsigned bits_that_change(const Offsets& offsets, unsigned wave) {
  unsigned bits = 0;
  for (unsigned bit = 1; bit < wave && bit < offsets.size(); bit *= 2) {
    for (unsigned thread = 0; thread < offsets.size() && !(bits & bit); ++thread) {
      if (offsets[thread] != offsets[thread ^ bit]) bits |= bit;
    }
  }
  return bits;
}

// A value with no offsets of its own. It is affine, unless it evidently differs between lanes.
Variation unknown(std::uint64_t symbol, LaneBits lanes = {}, unsigned zero_bits = 0) {
  static const auto zero = std::make_shared<const Offsets>(1, 0);
  return {.offsets = lanes.evident ? nullptr : zero, .symbol = symbol, .zero_bits = zero_bits, .of_unknown = lanes};
}

Variation exact() { return unknown(0, {}, no_unknown); }

void absorb(Variation& result, const Variation& operand, LaneBits lanes) {
  result.of_unknown = result.of_unknown | lanes;
  result.is_data |= operand.is_data && lanes.possible;
  result.is_exchanged |= operand.is_exchanged;
  if (result.of_unknown.evident) result.offsets = nullptr;
}

void absorb(Variation& result, const Variation& operand) {
  absorb(result, operand, operand.of_unknown | operand.of_offsets);
}

// Numbers are kept with their sign extended, whatever their type.
std::optional<std::int64_t> fold(unsigned opcode, unsigned width, std::int64_t left, std::int64_t right) {
  const std::uint64_t a = left & maskTrailingOnes<std::uint64_t>(width),
                      b = right & maskTrailingOnes<std::uint64_t>(width);
  switch (opcode) {
    case Instruction::Mul:
      return a * b;
    case Instruction::And:
      return a & b;
    case Instruction::Or:
      return a | b;
    case Instruction::Xor:
      return a ^ b;
    case Instruction::Shl:
      return a << b % width;
    case Instruction::LShr:
      return a >> b % width;
    case Instruction::AShr:
      return left >> b % width;
    case Instruction::UDiv:
      return b ? a / b : 0;
    case Instruction::URem:
      return b ? a % b : 0;
    case Instruction::SDiv:
      return right > 0 ? left / right : 0;
    case Instruction::SRem:
      return right > 0 ? left % right : 0;
    default:
      return std::nullopt;
  }
}

bool divides(unsigned opcode) {
  return is_contained({Instruction::LShr, Instruction::AShr, Instruction::UDiv, Instruction::SDiv}, opcode);
}

bool is_same(const Variation& a, const Variation& b) {
  const bool same_offsets = a.offsets == b.offsets || (a.offsets && b.offsets && *a.offsets == *b.offsets);
  return same_offsets && a.symbol == b.symbol && a.zero_bits == b.zero_bits && a.of_unknown == b.of_unknown &&
         a.is_data == b.is_data && a.is_exchanged == b.is_exchanged;
}

// If the offsets differ by one constant, the zeros at the low end of that.
std::optional<unsigned> alignment_of_difference(const Variation& a, const Variation& b) {
  if (!a.offsets || !b.offsets || a.offsets->size() != b.offsets->size()) return std::nullopt;
  const auto difference = [&](unsigned thread) { return std::uint64_t(a.offset(thread)) - b.offset(thread); };
  for (unsigned thread = 1; thread < a.offsets->size(); ++thread) {
    if (difference(thread) != difference(0)) return std::nullopt;
  }
  return std::countr_zero(difference(0));
}

const Value* condition_of(const BasicBlock& block) {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch && branch->isConditional() ? branch->getCondition() : nullptr;
}

bool stays(const Value* value, const Loop& loop, SmallPtrSetImpl<const Value*>& seen) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction) || !seen.insert(value).second) return true;
  const auto* call = dyn_cast<CallBase>(instruction);
  if (isa<PHINode>(instruction) || instruction->isVolatile() || instruction->isAtomic() ||
      (call && !call->doesNotAccessMemory())) {
    return false;
  }
  return all_of(instruction->operands(), [&](const Value* operand) { return stays(operand, loop, seen); });
}

}  // namespace

bool is_invariant(const Value* value, const Loop& loop, ArrayRef<const Value*> fixed) {
  SmallPtrSet<const Value*, 16> seen(fixed.begin(), fixed.end());
  return stays(value, loop, seen);
}

LaneBits Variation::lanes() const {
  const LaneBits all = of_unknown | of_offsets;
  return {all.possible, is_exchanged ? 0 : all.evident};
}

std::uint64_t Variation::name() const {
  return offsets ? std::uint64_t(hash_combine(symbol, offset(0), offset(1), offset(block_threads - 1))) : symbol;
}

bool only_reads(const Instruction& atomic) {
  if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&atomic)) {
    return exchange->getCompareOperand() == exchange->getNewValOperand();
  }
  const auto* update = dyn_cast<AtomicRMWInst>(&atomic);
  const auto* operand = update ? dyn_cast<Constant>(update->getValOperand()) : nullptr;
  using Update = AtomicRMWInst;
  return operand && operand->isNullValue() &&
         is_contained({Update::Add, Update::Sub, Update::Or, Update::Xor, Update::FAdd, Update::UMax, Update::Max},
                      update->getOperation());
}

Variations::Variations(Function& function, const DominatorTree& tree, const LoopInfo& loops, Widths widths)
    : function_(function), loops_(loops), widths_(widths) {
  const ReversePostOrderTraversal<Function*> order(&function);
  for (const BasicBlock* block : order) {
    if (isa<PHINode>(block->front())) find_choosers(*block, tree);
    for (const Instruction& write : *block) {
      if (!isa<StoreInst, MemTransferInst>(write)) continue;
      const Value* object = getUnderlyingObject(write.getOperand(isa<StoreInst>(write) ? 1 : 0));
      if (isa<AllocaInst>(object)) private_writes_[object].push_back(&write);
    }
  }
  // Each round carries a change once round every loop. An estimate may stop short of the end.
  constexpr unsigned most_rounds = 12;
  DenseMap<const Value*, unsigned> changed_in;
  for (unsigned round = 1, last_change = 0; round <= std::min(last_change + 1, most_rounds); ++round) {
    const auto is_new = [&](const Value* operand) { return changed_in.lookup(operand) == round; };
    for (const BasicBlock* block : order) {
      for (const Instruction& instruction : *block) {
        if (instruction.getType()->isVoidTy()) continue;
        if (round > 1 && !isa<PHINode, LoadInst>(instruction) && none_of(instruction.operands(), is_new)) continue;
        Variation value = evaluate(instruction);
        if (round > 1 && is_same(value, values_[&instruction])) continue;
        values_[&instruction] = std::move(value);
        changed_in[&instruction] = last_change = round;
      }
    }
  }
}

// A branch chooses if its two sides lead to different predecessors of the join. Lanes also leave a loop in different
// iterations.
void Variations::find_choosers(const BasicBlock& join, const DominatorTree& tree) {
  if (loops_.isLoopHeader(&join) || !tree.getNode(&join)->getIDom()) return;
  auto& conditions = choosers_[&join];
  const BasicBlock* top = tree.getNode(&join)->getIDom()->getBlock();
  DenseMap<const BasicBlock*, std::uint64_t> ways;
  DenseMap<const BasicBlock*, std::uint64_t> own_way;
  for (const BasicBlock* from : predecessors(&join)) {
    const std::uint64_t way = std::uint64_t{1} << own_way.size() % 64;
    own_way[from] = way;
    for (SmallVector<const BasicBlock*> pending{from}; !pending.empty();) {
      const BasicBlock* block = pending.pop_back_val();
      if (block == &join || ways[block] & way) continue;
      ways[block] |= way;
      if (block != top) append_range(pending, predecessors(block));
    }
    SmallVector<BasicBlock*> exits;
    if (const Loop* left = loops_.getLoopFor(from); left && !left->contains(&join)) left->getExitingBlocks(exits);
    for (const BasicBlock* exit : exits) conditions.push_back(condition_of(*exit));
  }
  for (const auto& entry : ways) {
    const BasicBlock* block = entry.first;
    if (!condition_of(*block)) continue;
    const auto ways_by = [&](unsigned side) {
      const BasicBlock* next = block->getTerminator()->getSuccessor(side);
      return next == &join ? own_way.lookup(block) : next == top ? 0 : ways.lookup(next);
    };
    if (ways_by(0) && ways_by(1) && ways_by(0) != ways_by(1)) conditions.push_back(condition_of(*block));
  }
  erase(conditions, nullptr);
}

ArrayRef<const Value*> Variations::choosers(const PHINode& phi) const {
  const auto found = choosers_.find(phi.getParent());
  return found == choosers_.end() ? ArrayRef<const Value*>() : found->second;
}

Variation Variations::of(const Value* value) const {
  if (const auto found = values_.find(value); found != values_.end()) return found->second;
  if (const auto* number = dyn_cast<ConstantInt>(value); number && number->getBitWidth() <= 64) {
    return affine(exact(), {number->getSExtValue()});
  }
  if (isa<Constant>(value) && value->getType()->isPointerTy()) {
    APInt offset(function_.getDataLayout().getIndexTypeSizeInBits(value->getType()), 0);
    const Value* object = value->stripAndAccumulateConstantOffsets(function_.getDataLayout(), offset, true);
    return affine(unknown(hash_value(object)), {offset.getSExtValue()});
  }
  const bool is_from_caller = isa<Argument>(value) && function_.getCallingConv() != CallingConv::PTX_Kernel;
  return unknown(hash_value(value), {is_from_caller ? widths_.wave - 1 : 0, 0});
}

Variation Variations::affine(Variation unknown, Offsets offsets) const {
  if (all_equal(offsets)) offsets.resize(1);
  const unsigned bits = bits_that_change(offsets, widths_.wave);
  unknown.of_offsets = {bits, bits};
  unknown.offsets = std::make_shared<const Offsets>(std::move(offsets));
  return unknown;
}

// left + right * factor, of affine values.
Variation Variations::sum(const Variation& left, const Variation& right, std::int64_t factor) const {
  const auto scale = static_cast<std::uint64_t>(factor);
  Variation result = unknown(left.symbol + right.symbol * scale, {},
                             std::min<unsigned>(left.zero_bits, right.zero_bits + std::countr_zero(scale)));
  absorb(result, left, left.of_unknown);
  absorb(result, right, right.of_unknown);
  const auto at = [&](unsigned thread) { return left.offset(thread) + right.offset(thread) * scale; };
  return affine(result, tabulate(has_one_offset(left) && has_one_offset(right), at));
}

Variation Variations::opaque(const Instruction& instruction) const {
  const auto* comparison = dyn_cast<CmpInst>(&instruction);
  Variation result = unknown(
      hash_combine(instruction.getOpcode(), comparison ? comparison->getPredicate() : CmpInst::BAD_ICMP_PREDICATE));
  for (const Value* value : instruction.operands()) {
    const Variation operand = of(value);
    result.symbol = hash_combine(result.symbol, operand.name());
    absorb(result, operand);
  }
  return result;
}

Variation Variations::evaluate(const Instruction& instruction) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return evaluate_phi(*phi);
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return evaluate_call(*call);
  if (isa<LoadInst>(instruction) || instruction.isAtomic()) return evaluate_read(instruction);
  if (isa<AllocaInst>(instruction)) return unknown(hash_value(&instruction));
  if (isa<AddrSpaceCastInst, PtrToIntInst, IntToPtrInst, FreezeInst>(instruction)) return of(instruction.getOperand(0));
  if (isa<GetElementPtrInst>(instruction)) return evaluate_address(instruction);
  const auto is_affine_number = [&](const Value* value) {
    return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() <= 64 && of(value).offsets;
  };
  if (!instruction.getType()->isIntegerTy() || instruction.getType()->getIntegerBitWidth() > 64 ||
      !all_of(instruction.operands(), is_affine_number)) {
    Variation result = opaque(instruction);
    if (divides(instruction.getOpcode()) && !result.is_data) result.of_unknown.evident = 0;
    return result;
  }
  if (const auto* comparison = dyn_cast<ICmpInst>(&instruction)) return evaluate_comparison(*comparison);
  if (isa<BinaryOperator>(instruction)) return evaluate_arithmetic(instruction);
  Variation first = of(instruction.getOperand(0));
  const unsigned width = instruction.getType()->getIntegerBitWidth();
  if (isa<SExtInst, ZExtInst, TruncInst>(instruction) && first.is_exact()) {
    const unsigned kept = isa<ZExtInst>(instruction) ? instruction.getOperand(0)->getType()->getIntegerBitWidth() : 64;
    const auto at = [&](unsigned t) {
      return SignExtend64(first.offset(t) & maskTrailingOnes<std::uint64_t>(kept), width);
    };
    return affine(exact(), tabulate(has_one_offset(first), at));
  }
  if (isa<SExtInst, ZExtInst, TruncInst>(instruction) && width > 1) return first;
  if (isa<SelectInst>(instruction) && first.is_exact()) {
    const Variation yes = of(instruction.getOperand(1)), no = of(instruction.getOperand(2));
    const auto at = [&](unsigned thread) { return (first.offset(thread) ? yes : no).offset(thread); };
    if (yes.is_exact() && no.is_exact()) return affine(exact(), tabulate(false, at));
  }
  return opaque(instruction);
}

Variation Variations::evaluate_phi(const PHINode& phi) const {
  if (const Value* only = phi.hasConstantValue()) {
    const Loop* left = loops_.getLoopFor(phi.getIncomingBlock(0));
    if (!left || left->contains(&phi) || is_invariant(only, *left)) return of(only);
  }
  SmallVector<Variation> inputs;
  if (values_.contains(&phi)) inputs.push_back(of(&phi));
  for (const Value* value : phi.incoming_values()) {
    if (!isa<UndefValue>(value) && (!isa<Instruction>(value) || values_.contains(value))) inputs.push_back(of(value));
  }
  Variation result = unknown(hash_value(&phi), {}, no_unknown);
  for (const Value* condition : choosers(phi)) absorb(result, of(condition));
  bool is_affine = !inputs.empty() && result.offsets;
  for (const Variation& input : inputs) {
    const std::optional<unsigned> alignment = alignment_of_difference(input, inputs.front());
    is_affine &= alignment.has_value();
    result.zero_bits = std::min({result.zero_bits, input.zero_bits, alignment.value_or(0)});
  }
  for (const Variation& input : inputs) is_affine ? absorb(result, input, input.of_unknown) : absorb(result, input);
  if (!is_affine) return result.zero_bits = 0, result;
  if (result.zero_bits == no_unknown) return inputs.front();
  result.offsets = inputs.front().offsets;
  result.of_offsets = inputs.front().of_offsets;
  return result;
}

Variation Variations::evaluate_call(const CallInst& call) const {
  const unsigned every = widths_.wave - 1, in_warp = widths_.warp - 1;
  const std::optional<Primitive> primitive = called_primitive(call);
  const Function* callee = call.getCalledFunction();
  if (!primitive) {
    if (call.getIntrinsicID() == Intrinsic::expect) return of(call.getArgOperand(0));
    return callee && callee->isDeclaration() ? opaque(call) : unknown(hash_value(&call), {every, 0});
  }
  const bool is_x = call.arg_size() == 1 && constant_of(of(call.getArgOperand(0))) == 0;
  constexpr unsigned zero_bits_of_a_row = 8;
  switch (*primitive) {
    case Primitive::thread_index:
      return is_x ? affine(exact(), tabulate(false, [](unsigned thread) { return thread; }))
                  : unknown(opaque(call).symbol, {every, 0});
    case Primitive::lane_index:
      return affine(exact(), tabulate(false, [&](unsigned thread) { return thread & in_warp; }));
    case Primitive::block_size:
      return unknown(opaque(call).symbol, {}, is_x ? zero_bits_of_a_row : 0);
    case Primitive::shuffle: {
      const Variation value = of(call.getArgOperand(1));
      const unsigned sources = value.lanes().possible ? of(call.getArgOperand(2)).lanes().possible : 0;
      Variation result = unknown(hash_value(&call), {(value.lanes().possible & ~in_warp) | sources, 0});
      result.is_exchanged = sources & in_warp;
      return result;
    }
    case Primitive::ballot:
      return unknown(hash_value(&call), {of(call.getArgOperand(0)).lanes().possible | (every & ~in_warp), 0});
    case Primitive::active_mask:
      return unknown(hash_value(&call), {every & ~in_warp, 0});
    case Primitive::match:
    case Primitive::malloc:
      return unknown(hash_value(&call), {every, 0});
    case Primitive::barrier_count:
      return unknown(hash_value(&call));
    default:
      return opaque(call);
  }
}

Variation Variations::evaluate_read(const Instruction& read) const {
  const Variation address = of(read.getOperand(0));
  const bool may_change = read.isAtomic() || read.isVolatile();
  Variation result = unknown(may_change ? hash_value(&read) : hash_value(address.name()));
  absorb(result, address);
  if (!isa<LoadInst>(read) && !only_reads(read)) absorb(result, exact(), {widths_.wave - 1, widths_.wave - 1});
  if (const auto writes = private_writes_.find(getUnderlyingObject(read.getOperand(0)));
      writes != private_writes_.end()) {
    result.symbol = hash_value(&read);
    // One private object may hold both what differs and what does not, unless it is an array.
    for (const Instruction* write : writes->second) {
      const Variation written = opaque(*write);
      absorb(result, written,
             {written.lanes().possible, read.getType()->isFloatingPointTy() ? written.lanes().evident : 0});
    }
  }
  result.is_data = true;
  return result;
}

Variation Variations::evaluate_address(const Instruction& instruction) const {
  const auto& address = cast<GEPOperator>(instruction);
  const unsigned width = function_.getDataLayout().getIndexSizeInBits(address.getPointerAddressSpace());
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(width, 0);
  if (!all_of(address.operands(), [&](const Value* operand) { return of(operand).offsets != nullptr; }) ||
      !address.collectOffset(function_.getDataLayout(), width, terms, constant)) {
    return opaque(instruction);
  }
  Variation result = of(address.getPointerOperand());
  if (!constant.isZero()) result = sum(result, affine(exact(), {constant.getSExtValue()}), 1);
  for (const auto& [index, scale] : terms) result = sum(result, of(index), scale.getSExtValue());
  return result;
}

// Whatever the unknown part is, `i < n` is the same for two threads if no multiple of its alignment lies between them.
Variation Variations::evaluate_comparison(const ICmpInst& comparison) const {
  const Variation left = of(comparison.getOperand(0)), right = of(comparison.getOperand(1));
  const bool is_uniform = has_one_offset(left) && has_one_offset(right);
  if (left.is_exact() && right.is_exact()) {
    return affine(exact(), tabulate(is_uniform, [&](unsigned thread) {
                    const APInt a(64, left.offset(thread)), b(64, right.offset(thread));
                    return -std::int64_t{ICmpInst::compare(a, b, comparison.getPredicate())};
                  }));
  }
  const Variation difference = sum(left, right, -1);
  const unsigned shift = std::min(difference.zero_bits, 62U);
  const bool counts_equal_as_less =
      ICmpInst::isLE(comparison.getPredicate()) || ICmpInst::isGT(comparison.getPredicate());
  const auto side = [&](unsigned thread) -> std::int64_t {
    const std::int64_t offset = difference.offset(thread);
    if (comparison.isEquality()) return offset % (std::int64_t{1} << shift) == 0 ? offset : INT64_MIN;
    return (offset - (counts_equal_as_less && offset != INT64_MIN)) >> shift;
  };
  const unsigned bits = bits_that_change(tabulate(is_uniform, side), widths_.wave);
  Variation result = unknown(opaque(comparison).symbol, {bits, bits});
  absorb(result, difference, difference.of_unknown);
  return result;
}

Variation Variations::evaluate_arithmetic(const Instruction& instruction) const {
  Variation left = of(instruction.getOperand(0)), right = of(instruction.getOperand(1));
  const unsigned opcode = instruction.getOpcode(), width = instruction.getType()->getIntegerBitWidth();
  if (opcode == Instruction::Add || opcode == Instruction::Sub)
    return sum(left, right, opcode == Instruction::Add ? 1 : -1);
  const bool is_uniform = has_one_offset(left) && has_one_offset(right);
  const auto folded = [&](unsigned thread) {
    return SignExtend64(fold(opcode, width, left.offset(thread), right.offset(thread)).value_or(0), width);
  };
  if (left.is_exact() && right.is_exact()) return affine(exact(), tabulate(is_uniform, folded));
  if (instruction.isCommutative() && left.is_exact()) std::swap(left, right);

  Variation result = opaque(instruction);
  const std::optional<std::int64_t> constant = constant_of(right);
  if (opcode == Instruction::Mul && constant) return sum(exact(), left, *constant);
  if (opcode == Instruction::Shl && constant) return sum(exact(), left, std::int64_t{1} << (*constant & 63));
  if (opcode == Instruction::Mul && is_uniform) {
    const auto zeros = [](const Variation& factor) {
      return std::min<unsigned>(factor.zero_bits, std::countr_zero<std::uint64_t>(factor.offset(0)));
    };
    result.zero_bits = std::min(zeros(left) + zeros(right), no_unknown - 1);
    // threadIdx.x + threadIdx.y * blockDim.x counts the lanes of a wave in a block of any shape.
    const auto is_row = [](const Value* factor) { return called_primitive(*factor) == Primitive::block_size; };
    if (any_of(instruction.operands(), is_row)) result.of_unknown = {};
    return result;
  }

  // An operation on bits that the unknown part does not have changes only the offsets.
  const std::uint64_t low = maskTrailingOnes<std::uint64_t>(left.zero_bits);
  const auto is_low = [&](std::int64_t offset) { return (offset & ~low) == 0; };
  const bool is_power = constant && std::has_single_bit<std::uint64_t>(*constant);
  const bool is_shift = opcode == Instruction::LShr || opcode == Instruction::AShr;
  if (constant && divides(opcode) && (is_shift || is_power)) {
    const unsigned shift = is_shift ? *constant & 63 : std::countr_zero<std::uint64_t>(*constant);
    if (shift <= left.zero_bits) {
      left.symbol = hash_combine(left.symbol, shift);
      left.zero_bits -= shift;
      return affine(left, tabulate(is_uniform, [&](unsigned thread) { return left.offset(thread) >> shift; }));
    }
  }
  const bool is_remainder = is_power && (opcode == Instruction::URem || opcode == Instruction::SRem);
  if (is_remainder || (constant && opcode == Instruction::And)) {
    const std::int64_t mask = is_remainder ? *constant - 1 : *constant;
    Offsets kept = tabulate(is_uniform, [&](unsigned thread) { return left.offset(thread) & mask; });
    if (is_low(mask)) return affine(exact(), std::move(kept));
    if (is_low(~mask)) return affine(left, std::move(kept));
    if (is_uniform) result.zero_bits = std::min<unsigned>(std::countr_zero<std::uint64_t>(mask), no_unknown - 1);
  }
  if ((opcode == Instruction::Or || opcode == Instruction::Xor) && right.is_exact() && all_of(*right.offsets, is_low)) {
    return affine(left, tabulate(is_uniform, folded));
  }
  const bool may_clear_lanes = opcode == Instruction::And && width > 1 && !(constant && *constant % 2 != 0);
  if (divides(opcode) || may_clear_lanes) result.of_unknown.evident = 0;
  return result;
}

}  // namespace cuferry::lowering::waves
