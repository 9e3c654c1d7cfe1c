// The video instructions: arithmetic on bytes and half words, one at a time or side by side.
#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

using Indices = llvm::SmallVector<unsigned>;

// The selector of a scalar operand: .b2 is the third byte, .h1 the upper half, none the whole word.
struct Part {
  unsigned width = 32;
  unsigned index = 0;
};

Operand whole(Operand operand) {
  operand.selector.clear();
  return operand;
}

Type word_type(Emitter& e) { return e.take_type(Type::unsigned_integer | Type::signed_integer, 32, 32); }

// The digits of a selector such as .b3210, the last one first.
Indices selector_digits(const Operand& operand, char letter, unsigned limit) {
  Indices digits;
  for (const char digit : llvm::reverse(llvm::StringRef(operand.selector).substr(1))) digits.push_back(digit - '0');
  if (digits.empty() || operand.selector[0] != letter || *llvm::max_element(digits) >= limit) {
    throw Error("selector ." + operand.selector + " is not valid here");
  }
  return digits;
}

Part part_of(const Operand& operand) {
  if (operand.selector.empty()) return {};
  const unsigned width = operand.selector[0] == 'h' ? 16 : 8;
  const auto digits = selector_digits(operand, width == 16 ? 'h' : 'b', 32 / width);
  if (digits.size() != 1) throw Error("selector ." + operand.selector + " must name one part");
  return {width, digits[0]};
}

Value* read_part(Emitter& e, const Operand& operand, Type type) {
  const Part part = part_of(operand);
  return e.resize(e.split(e.read(whole(operand), u32), 32 / part.width)[part.index], 64, type.is_signed());
}

Value* operate(Emitter& e, llvm::StringRef name, Value* a, Value* b) {
  auto& ir = e.ir;
  if (name == "add") return ir.CreateAdd(a, b);
  if (name == "sub") return ir.CreateSub(a, b);
  if (name == "absdiff") return ir.CreateBinaryIntrinsic(llvm::Intrinsic::abs, ir.CreateSub(a, b), ir.getFalse());
  if (name == "avrg") {
    Value* total = ir.CreateAdd(a, b);
    return ir.CreateAShr(ir.CreateAdd(total, ir.CreateZExt(ir.CreateIsNotNeg(total), total->getType())), 1);
  }
  if (name == "min" || name == "max") return integer_extreme(e, name, a, b, true);
  const bool wrap = e.require_any({"wrap", "clamp"}) == "wrap";
  b = wrap ? ir.CreateAnd(b, 31) : integer_extreme(e, "min", b, constant(b, 32), false);
  // A left shift is kept to 34 bits before saturation.
  return name == "shl" ? e.resize(e.resize(ir.CreateShl(a, b), 34), 64, true) : ir.CreateAShr(a, b);
}

void scalar(Emitter& e) {
  const bool compares = e.opcode() == "vset";
  const Type result_type = compares ? u32 : word_type(e);
  Value* a = read_part(e, e.operand(1), word_type(e));
  Value* b = read_part(e, e.operand(2), word_type(e));
  Value* result = compares ? e.resize(e.ir.CreateICmp(take_integer_relation(e, true), a, b), 64)
                           : operate(e, e.opcode().substr(1), a, b);
  const Part part = part_of(e.operand(0));
  if (e.take("sat")) result = clamp_to(e, result, {result_type.kind, part.width});
  if (const llvm::StringRef second = e.take_any({"add", "min", "max"}); !second.empty()) {
    result = operate(e, second, result, read_part(e, e.operand(3), result_type));
  } else if (part.width < 32) {
    Values merged = e.split(e.read(3, u32), 32 / part.width);
    merged[part.index] = e.resize(result, part.width);
    result = e.join(merged);
  }
  e.write(whole(e.operand(0)), e.resize(result, 32), u32);
}

void multiply_add(Emitter& e) {
  auto& ir = e.ir;
  word_type(e);
  const std::array types = {word_type(e), word_type(e)};
  const auto negated = [&](unsigned index) { return e.operand(index).is("-", 1); };
  const auto plain = [&](unsigned index) { return negated(index) ? e.operand(index).parts[0] : e.operand(index); };
  const bool negate_product = negated(1) != negated(2);
  const Type result_type = types[0].is_signed() || types[1].is_signed() || negate_product || negated(3) ? s32 : u32;
  Value* a = e.resize(read_part(e, plain(1), types[0]), 128, true);
  Value* result = ir.CreateMul(a, e.resize(read_part(e, plain(2), types[1]), 128, true));
  if (negate_product) result = ir.CreateNeg(result);
  // The hardware takes the addend as signed, whatever the types.
  Value* c = e.resize(e.read(plain(3), u32), 128, true);
  result = negated(3) ? ir.CreateSub(result, c) : ir.CreateAdd(result, c);
  if (e.take("po")) result = ir.CreateAdd(result, constant(result, 1));
  if (e.take("shr7")) result = ir.CreateAShr(result, 7);
  if (e.take("shr15")) result = ir.CreateAShr(result, 15);
  if (e.take("sat")) result = clamp_to(e, result, result_type);
  e.write(0, e.resize(result, 32), u32);
}

// A selector picks from the pieces of both source operands.
Values select_pieces(Emitter& e, unsigned index, llvm::ArrayRef<Value*> pieces, Type type) {
  const unsigned count = pieces.size() / 2;
  const Operand& operand = e.operand(index);
  Indices picks = llvm::to_vector(llvm::seq((index - 1) * count, index * count));
  if (!operand.selector.empty()) picks = selector_digits(operand, count == 4 ? 'b' : 'h', 2 * count);
  if (picks.size() != count) throw Error("selector ." + operand.selector + " has the wrong length");
  Values selected;
  for (const unsigned pick : picks) selected.push_back(e.resize(pieces[pick], 32, type.is_signed()));
  return selected;
}

void side_by_side(Emitter& e) {
  const unsigned count = e.opcode().back() - '0';
  const llvm::StringRef name = e.opcode().substr(1).drop_back();
  const Type result_type = name == "set" ? u32 : word_type(e);
  Values pieces = e.split(e.read(whole(e.operand(1)), u32), count);
  pieces.append(e.split(e.read(whole(e.operand(2)), u32), count));
  const Values a = select_pieces(e, 1, pieces, word_type(e));
  const Values b = select_pieces(e, 2, pieces, word_type(e));
  const bool saturates = e.take("sat");
  const bool accumulates = e.take("add");
  const Operand& destination = e.operand(0);
  Indices written = llvm::to_vector(llvm::seq(count));
  if (!destination.selector.empty()) written = selector_digits(destination, count == 4 ? 'b' : 'h', count);
  Value* total = e.read(3, u32);
  Values merged = e.split(total, count);
  const auto relation = name == "set" ? take_integer_relation(e, true) : llvm::CmpInst::BAD_ICMP_PREDICATE;
  for (const unsigned i : written) {
    Value* result = name == "set" ? e.resize(e.ir.CreateICmp(relation, a[i], b[i]), 32) : operate(e, name, a[i], b[i]);
    if (saturates) result = clamp_to(e, result, {result_type.kind, 32 / count});
    total = e.ir.CreateAdd(total, result);
    merged[i] = e.resize(result, 32 / count);
  }
  e.write(whole(destination), accumulates ? total : e.join(merged), u32);
}

}  // namespace

void add_video_instructions(Table& table) {
  table.add({"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vshl", "vshr", "vset"}, scalar);
  table.add({"vmad"}, multiply_add);
  table.add({"vadd2", "vsub2", "vavrg2", "vabsdiff2", "vmin2", "vmax2", "vset2", "vadd4", "vsub4", "vavrg4",
             "vabsdiff4", "vmin4", "vmax4", "vset4"},
            side_by_side);
}

}  // namespace cuferry::lowering::ptx
