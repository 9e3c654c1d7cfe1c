// Integer arithmetic, with carry chains.
#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Type integer_type(Emitter& e) { return e.take_type(Type::integers, 16); }

// Applies `operation` to each element, which matters for .s16x2 and .u16x2.
template <class Operation>
void pairwise(Emitter& e, Type type, Operation operation) {
  Values a = e.split(e.read(1, type), type.count);
  const Values b = e.split(e.read(2, type), type.count);
  for (unsigned i = 0; i < type.count; ++i) a[i] = operation(a[i], b[i]);
  e.write(0, e.join(a), type);
}

// The hardware subtracts by adding the complement and one, so after a subtraction the flag means "no borrow".
Value* sum(Emitter& e, Value* a, Value* b, bool subtract = false) {
  auto& ir = e.ir;
  if (e.take("sat")) return ir.CreateBinaryIntrinsic(subtract ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, a, b);
  const bool carry_in = e.opcode().ends_with("c");
  const bool carry_out = e.take("cc");
  if (!carry_in && !carry_out) return subtract ? ir.CreateSub(a, b) : ir.CreateAdd(a, b);
  const Register flag = e.registers.carry();
  Value* carry = carry_in ? static_cast<Value*>(ir.CreateLoad(flag.type, flag.address)) : ir.getInt1(subtract);
  Value* partial = ir.CreateAdd(a, subtract ? ir.CreateNot(b) : b);
  Value* total = ir.CreateAdd(partial, ir.CreateZExt(carry, a->getType()));
  if (carry_out) {
    Value* first_wrapped = ir.CreateICmpULT(partial, a);
    ir.CreateStore(ir.CreateOr(first_wrapped, ir.CreateICmpULT(total, partial)), flag.address);
  }
  return total;
}

void add_or_subtract(Emitter& e) {
  pairwise(e, integer_type(e), [&](Value* a, Value* b) { return sum(e, a, b, e.opcode().starts_with("sub")); });
}

void multiply(Emitter& e) {
  const llvm::StringRef part = e.require_any({"lo", "hi", "wide"});
  const Type type = integer_type(e);
  const unsigned width = e.opcode().ends_with("24") ? 24 : type.width;
  const auto factor = [&](unsigned index) {
    return e.resize(e.resize(e.read(index, type), width), part == "lo" ? type.width : 2 * type.width, type.is_signed());
  };
  Value* a = factor(1);
  Value* result = e.ir.CreateMul(a, factor(2));
  if (part == "hi") result = e.resize(e.ir.CreateLShr(result, 2 * width - type.width), type.width);
  const Type result_type = part == "wide" ? type.doubled() : type;
  if (e.opcode().starts_with("mad")) result = sum(e, result, e.read(3, result_type));
  e.write(0, result, result_type);
}

// A GPU does not trap: dividing by zero gives all ones, and the one signed overflow wraps.
void divide(Emitter& e) {
  auto& ir = e.ir;
  const Type type = integer_type(e);
  const bool quotient = e.opcode() == "div";
  pairwise(e, type, [&](Value* a, Value* b) {
    Value* by_zero = ir.CreateIsNull(b);
    Value* by_minus_one = type.is_signed() ? ir.CreateICmpEQ(b, constant(b, -1)) : ir.getFalse();
    b = ir.CreateSelect(ir.CreateOr(by_zero, by_minus_one), constant(b, 1), b);
    Value* result = quotient ? (type.is_signed() ? ir.CreateSDiv(a, b) : ir.CreateUDiv(a, b))
                             : (type.is_signed() ? ir.CreateSRem(a, b) : ir.CreateURem(a, b));
    return ir.CreateSelect(by_zero, constant(a, -1), ir.CreateSelect(by_minus_one, ir.CreateNeg(result), result));
  });
}

void minimum_or_maximum(Emitter& e) {
  const bool relu = e.take("relu");
  const Type type = integer_type(e);
  pairwise(e, type, [&](Value* a, Value* b) {
    Value* result = integer_extreme(e, e.opcode(), a, b, type.is_signed());
    return relu ? integer_extreme(e, "max", result, constant(a, 0), true) : result;
  });
}

void absolute_or_negate(Emitter& e) {
  const Type type = integer_type(e);
  Value* a = e.read(1, type);
  Value* negated = e.ir.CreateNeg(a);
  e.write(0, e.opcode() == "neg" ? negated : integer_extreme(e, "max", a, negated, true), type);
}

void sum_of_absolute_difference(Emitter& e) {
  const Type type = integer_type(e);
  pairwise(e, type, [&](Value* a, Value* b) {
    Value* larger = integer_extreme(e, "max", a, b, type.is_signed());
    Value* difference = e.ir.CreateSub(larger, integer_extreme(e, "min", a, b, type.is_signed()));
    return e.ir.CreateAdd(difference, e.read(3, type));
  });
}

void dot_product(Emitter& e) {
  const unsigned terms = e.opcode() == "dp4a" ? 4 : 2;
  const unsigned first = terms == 2 && e.require_any({"lo", "hi"}) == "hi" ? 2 : 0;
  const Type a_type = e.take_type(Type::integers, 32, 32);
  const Type b_type = e.take_type(Type::integers, 32, 32);
  if (terms == 4 && e.options.is_for_back_end) {
    const auto bytes = [&](unsigned index, Type type) {
      Value* narrow = e.ir.CreateBitCast(e.read(index, u32), llvm::FixedVectorType::get(e.ir.getInt8Ty(), 4));
      return e.ir.CreateIntCast(narrow, llvm::FixedVectorType::get(e.ir.getInt32Ty(), 4), type.is_signed());
    };
    Value* left = bytes(1, a_type);
    Value* sum = e.ir.CreateAddReduce(e.ir.CreateMul(left, bytes(2, b_type)));
    return e.write(0, e.ir.CreateAdd(sum, e.read(3, u32)), u32);
  }
  const Values a = e.split(e.read(1, u32), terms);
  const Values b = e.split(e.read(2, u32), 4);
  Value* total = e.read(3, u32);
  for (unsigned i = 0; i < terms; ++i) {
    Value* left = e.resize(a[i], 32, a_type.is_signed());
    total = e.ir.CreateAdd(total, e.ir.CreateMul(left, e.resize(b[first + i], 32, b_type.is_signed())));
  }
  e.write(0, total, u32);
}

}  // namespace

void add_integer_instructions(Table& table) {
  table.add({"add", "addc", "sub", "subc"}, add_or_subtract);
  table.add({"mul", "mad", "madc", "mul24", "mad24"}, multiply);
  table.add({"div", "rem"}, divide);
  table.add({"min", "max"}, minimum_or_maximum);
  table.add({"abs", "neg"}, absolute_or_negate);
  table.add({"sad"}, sum_of_absolute_difference);
  table.add({"dp4a", "dp2a"}, dot_product);
}

}  // namespace cuferry::lowering::ptx
