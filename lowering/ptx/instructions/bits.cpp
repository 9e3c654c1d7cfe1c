// Logic, shifts, bit fields and byte permutations.
#include <llvm/ADT/StringSwitch.h>

#include "lowering/byte_permutes.hpp"
#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

// Unlike IR's shifts, PTX's are defined for every amount.
Value* shift(Emitter& e, llvm::Instruction::BinaryOps direction, Value* value, Value* amount) {
  const unsigned width = value->getType()->getIntegerBitWidth();
  Value* in_range = e.ir.CreateICmpULT(amount, constant(amount, width));
  Value* shifted = e.ir.CreateBinOp(direction, value, e.resize(amount, width));
  Value* beyond = direction == llvm::Instruction::AShr ? e.ir.CreateAShr(value, width - 1) : constant(value, 0);
  return e.ir.CreateSelect(in_range, shifted, beyond);
}

Value* shift_left(Emitter& e, Value* value, Value* amount) { return shift(e, llvm::Instruction::Shl, value, amount); }

Value* shift_right(Emitter& e, Value* value, Value* amount, Type type) {
  return shift(e, type.is_signed() ? llvm::Instruction::AShr : llvm::Instruction::LShr, value, amount);
}

Value* low_ones(Emitter& e, Value* count, Type type) {
  return e.ir.CreateNot(shift_left(e, llvm::Constant::getAllOnesValue(e.type(type)), count));
}

// The lowest `length` bits of `value`, extended by the type's sign.
Value* extend_field(Emitter& e, Value* value, Value* length, Type type) {
  auto& ir = e.ir;
  Value* mask = low_ones(e, length, type);
  Value* field = ir.CreateAnd(value, mask);
  if (!type.is_signed()) return field;
  Value* sign = ir.CreateXor(mask, ir.CreateLShr(mask, 1));
  return ir.CreateSub(ir.CreateXor(field, sign), sign);
}

Value* read_byte(Emitter& e, unsigned index) { return e.ir.CreateAnd(e.read(index, u32), 0xff); }

// An amount under .wrap or .clamp.
Value* read_amount(Emitter& e, unsigned index, llvm::StringRef mode) {
  Value* amount = e.read(index, u32);
  return mode == "wrap" ? e.ir.CreateAnd(amount, 31) : integer_extreme(e, "min", amount, e.ir.getInt32(32), false);
}

void logic(Emitter& e) {
  const Type type = e.take_type(Type::integers | Type::predicate);
  Value* a = e.read(1, type);
  if (e.opcode() == "not") return e.write(0, e.ir.CreateNot(a), type);
  if (e.opcode() == "cnot") return e.write(0, e.ir.CreateIsNull(a), pred);
  e.write(0, combine_bits(e, e.opcode(), a, e.read(2, type)), type);
}

// With a constant table, the optimiser is left with a few operations.
void three_input_logic(Emitter& e) {
  auto& ir = e.ir;
  const llvm::StringRef combination = e.take_any({"and", "or"});
  e.require_any({"b32"});
  Value* table = e.read(4, u32);
  Values choices;
  for (unsigned row = 0; row < 8; ++row) choices.push_back(ir.CreateAShr(ir.CreateShl(table, 31 - row), 31));
  for (unsigned input = 3; input > 0; --input) {
    Value* selector = e.read(input, u32);
    for (std::size_t i = 0; i < choices.size() / 2; ++i) {
      Value* change = ir.CreateAnd(selector, ir.CreateXor(choices[2 * i], choices[2 * i + 1]));
      choices[i] = ir.CreateXor(choices[2 * i], change);
    }
    choices.truncate(choices.size() / 2);
  }
  if (combination.empty()) return e.write(0, choices[0], u32);
  Value* is_set = ir.CreateIsNotNull(choices[0]);
  e.write_pair(choices[0], u32, combine_bits(e, combination, is_set, e.read(5, pred)));
}

void plain_shift(Emitter& e) {
  const Type type = e.take_type(Type::integers, 16);
  Value* a = e.read(1, type);
  Value* amount = e.read(2, u32);
  e.write(0, e.opcode() == "shl" ? shift_left(e, a, amount) : shift_right(e, a, amount, type), type);
}

void funnel_shift(Emitter& e) {
  const bool left = e.require_any({"l", "r"}) == "l";
  Value* amount = read_amount(e, 3, e.require_any({"wrap", "clamp"}));
  e.require_any({"b32"});
  Value* low = e.read(1, u32);
  Value* high = e.read(2, u32);
  Value* shifted = e.ir.CreateIntrinsic(low->getType(), left ? Intrinsic::fshl : Intrinsic::fshr, {high, low, amount});
  e.write(0, e.ir.CreateSelect(e.ir.CreateICmpEQ(amount, e.ir.getInt32(32)), left ? low : high, shifted), u32);
}

void count_or_reverse(Emitter& e) {
  const Type type = e.take_type(Type::integers, 32);
  Value* a = e.read(1, type);
  if (e.opcode() == "clz") return e.write(0, e.ir.CreateBinaryIntrinsic(Intrinsic::ctlz, a, e.ir.getFalse()), u32);
  if (e.opcode() == "popc") return e.write(0, e.ir.CreateUnaryIntrinsic(Intrinsic::ctpop, a), u32);
  e.write(0, e.ir.CreateUnaryIntrinsic(Intrinsic::bitreverse, a), type);
}

void find_highest_bit(Emitter& e) {
  auto& ir = e.ir;
  const Type type = e.take_type(Type::integers, 32);
  Value* a = e.read(1, type);
  if (type.is_signed()) a = ir.CreateXor(a, ir.CreateAShr(a, type.width - 1));
  Value* zeros = e.resize(ir.CreateBinaryIntrinsic(Intrinsic::ctlz, a, ir.getFalse()), 32);
  Value* position = e.take("shiftamt") ? zeros : ir.CreateSub(ir.getInt32(type.width - 1), zeros);
  e.write(0, ir.CreateSelect(ir.CreateIsNull(a), ir.getInt32(UINT32_MAX), position), u32);
}

void find_nth_bit(Emitter& e) {
  e.require_any({"b32"});
  e.write(0, e.call("ptx_find_nth_set", e.type(u32), {e.read(1, u32), e.read(2, u32), e.read(3, s32)}), u32);
}

void extract_field(Emitter& e) {
  const Type type = e.take_type(Type::integers, 32);
  Value* a = e.read(1, type);
  Value* shifted = shift_right(e, a, read_byte(e, 2), type);
  e.write(0, extend_field(e, shifted, read_byte(e, 3), type), type);
}

void insert_field(Emitter& e) {
  const Type type = e.take_type(Type::integers, 32);
  Value* position = read_byte(e, 3);
  Value* mask = shift_left(e, low_ones(e, read_byte(e, 4), type), position);
  Value* field = shift_left(e, e.read(1, type), position);
  Value* b = e.read(2, type);
  e.write(0, e.ir.CreateXor(b, e.ir.CreateAnd(mask, e.ir.CreateXor(b, field))), type);
}

void bit_mask(Emitter& e) {
  const llvm::StringRef mode = e.require_any({"wrap", "clamp"});
  e.require_any({"b32"});
  Value* position = read_amount(e, 1, mode);
  e.write(0, shift_left(e, low_ones(e, read_amount(e, 2, mode), u32), position), u32);
}

void extend(Emitter& e) {
  Value* length = read_amount(e, 2, e.require_any({"wrap", "clamp"}));
  const Type type = e.take_type(Type::integers, 32, 32);
  e.write(0, extend_field(e, e.read(1, type), length, type), type);
}

void permute(Emitter& e) {
  auto& ir = e.ir;
  e.require_any({"b32"});
  Value* selectors = e.read(3, u32);
  // A mode is four sets of general selectors, of which the operand's two lowest bits pick one.
  const auto sets = llvm::StringSwitch<std::uint64_t>(e.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
                        .Case("f4e", 0x6543'5432'4321'3210)
                        .Case("b4e", 0x0123'7012'6701'5670)
                        .Case("rc8", 0x3333'2222'1111'0000)
                        .Case("ecl", 0x3333'3222'3211'3210)
                        .Case("ecr", 0x3210'2210'1110'0000)
                        .Case("rc16", 0x3232'1010'3232'1010)
                        .Default(0);
  if (sets != 0) {
    selectors =
        e.resize(ir.CreateLShr(ir.getInt64(sets), e.resize(ir.CreateShl(ir.CreateAnd(selectors, 3), 4), 64)), 32);
  }
  Value* a = e.read(1, u32);
  Value* b = e.read(2, u32);
  e.write(0, expand_byte_permute(ir, {a, b, selectors}), u32);
}

}  // namespace

void add_bit_instructions(Table& table) {
  table.add({"and", "or", "xor", "not", "cnot"}, logic);
  table.add({"lop3"}, three_input_logic);
  table.add({"shl", "shr"}, plain_shift);
  table.add({"shf"}, funnel_shift);
  table.add({"popc", "clz", "brev"}, count_or_reverse);
  table.add({"bfind"}, find_highest_bit);
  table.add({"fns"}, find_nth_bit);
  table.add({"bfe"}, extract_field);
  table.add({"bfi"}, insert_field);
  table.add({"bmsk"}, bit_mask);
  table.add({"szext"}, extend);
  table.add({"prmt"}, permute);
}

}  // namespace cuferry::lowering::ptx
