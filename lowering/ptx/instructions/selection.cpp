// Moves, comparisons and selections.
#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

// Also packs `{a, b}` into one register, and unpacks.
void move(Emitter& e) {
  const unsigned length = e.take_vector_length();
  const Type type = e.take_type(Type::numbers | Type::predicate, 8, 128);
  if (length > 1) return e.write_vector(0, e.read_vector(1, type, length), type);
  const auto piece_type = [&](unsigned pieces) {
    if (pieces == 1) return type;
    if (type.size() % (8 * pieces) != 0) throw Error("the type cannot be cut into " + llvm::Twine(pieces) + " parts");
    return Type{Type::untyped, type.size() / pieces};
  };
  const unsigned sources = e.elements(1).size();
  const unsigned destinations = e.elements(0).size();
  const Type written = piece_type(destinations);
  e.write_vector(0, e.split(e.join(e.read_vector(1, piece_type(sources), sources)), destinations), written);
}

llvm::CmpInst::Predicate take_float_relation(Emitter& e) {
  using Compare = llvm::CmpInst;
  static constexpr std::pair<llvm::StringLiteral, Compare::Predicate> relations[] = {
      {"eq", Compare::FCMP_OEQ},  {"ne", Compare::FCMP_ONE},  {"lt", Compare::FCMP_OLT},  {"le", Compare::FCMP_OLE},
      {"gt", Compare::FCMP_OGT},  {"ge", Compare::FCMP_OGE},  {"equ", Compare::FCMP_UEQ}, {"neu", Compare::FCMP_UNE},
      {"ltu", Compare::FCMP_ULT}, {"leu", Compare::FCMP_ULE}, {"gtu", Compare::FCMP_UGT}, {"geu", Compare::FCMP_UGE},
      {"num", Compare::FCMP_ORD}, {"nan", Compare::FCMP_UNO}};
  for (const auto& [name, relation] : relations) {
    if (e.take(name)) return relation;
  }
  throw Error("the comparison is missing");
}

// One truth value for each element. A scalar gets a second, of the opposite comparison, which `setp p|q` wants.
Values compare(Emitter& e, Type type) {
  const bool ftz = e.take("ftz");
  const auto relation = type.is_float() ? take_float_relation(e) : take_integer_relation(e, type.is_signed());
  const auto source = [&](unsigned index) {
    return type.is_float() ? read_floats(e, index, type, ftz) : Values{e.read(index, type)};
  };
  Values truths = source(1);
  const Values b = source(2);
  for (std::size_t i = 0; i < truths.size(); ++i) truths[i] = e.ir.CreateCmp(relation, truths[i], b[i]);
  if (truths.size() == 1) truths.push_back(e.ir.CreateNot(truths[0]));
  if (const llvm::StringRef combination = e.take_any({"and", "or", "xor"}); !combination.empty()) {
    for (Value*& truth : truths) truth = combine_bits(e, combination, truth, e.read(3, pred));
  }
  return truths;
}

void set_predicate(Emitter& e) {
  const Values truths = compare(e, e.take_type(Type::numbers, 16));
  e.write_pair(truths[0], pred, truths[1]);
}

// True is 1.0 in a floating-point type, and all ones in an integer.
void set(Emitter& e) {
  const Type to = e.take_type(Type::numbers, 16, 32);
  const Type from = e.take_type(Type::numbers, 16);
  const unsigned width = to.size() / from.count;
  const std::uint64_t one = ((std::uint64_t{1} << to.exponent_bits) - 1) / 2 << to.fraction_bits;
  Values results = compare(e, from);
  results.truncate(from.count);
  for (Value*& result : results) {
    result = e.resize(result, width, true);
    if (to.is_float()) result = e.ir.CreateAnd(result, constant(result, one));
  }
  e.write(0, e.join(results), to);
}

void select(Emitter& e) {
  const Type type = e.take_type(Type::numbers, 16);
  Value* condition = nullptr;
  if (e.opcode() == "selp") {
    condition = e.read(3, pred);
  } else if (e.require_any({"s32", "f32"}) == "s32") {
    condition = e.ir.CreateIsNotNeg(e.read(3, s32));
  } else {
    condition = e.ir.CreateFCmpOGE(read_floats(e, 3, f32, e.take("ftz"))[0], llvm::ConstantFP::get(e.type(f32), 0));
  }
  Value* a = e.read(1, type);
  e.write(0, e.ir.CreateSelect(condition, a, e.read(2, type)), type);
}

}  // namespace

void add_selection_instructions(Table& table) {
  table.add({"mov"}, move);
  table.add({"setp"}, set_predicate);
  table.add({"set"}, set);
  table.add({"selp", "slct"}, select);
}

}  // namespace cuferry::lowering::ptx
