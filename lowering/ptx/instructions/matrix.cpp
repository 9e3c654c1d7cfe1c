// Matrices that are spread over a warp. In every layout, a row of 8 (a column of B) lies with a group of four lanes.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include <array>

#include "lowering/ptx/instructions/numbers.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::ptx {
namespace {

class Warp {
 public:
  explicit Warp(Emitter& e) : e_(e), lane_(e.call(Primitive::lane_index)) {}

  Value* group() const { return e_.ir.CreateLShr(lane_, 2); }
  Value* place() const { return e_.ir.CreateAnd(lane_, 3); }
  // Each lane holds two neighbouring columns.
  Value* column(unsigned which) const { return scaled(place(), 2, which); }
  Value* scaled(Value* index, unsigned factor, unsigned offset) const {
    return e_.ir.CreateAdd(e_.ir.CreateMul(index, e_.ir.getInt32(factor)), e_.ir.getInt32(offset));
  }

  Value* fetch(Value* value, Value* lane) const {
    Values words = e_.split(value, value->getType()->isIntegerTy(32) ? 1 : 2);
    for (Value*& word : words) word = e_.call(Primitive::shuffle, {e_.ir.getInt64(UINT32_MAX), word, lane});
    return e_.join(words);
  }

  Value* transpose(Value* fragment) const {
    auto& ir = e_.ir;
    Values halves;
    for (const unsigned which : {0, 1}) {
      Value* holder = ir.CreateAdd(scaled(column(which), 4, 0), ir.CreateLShr(lane_, 3));
      Value* pair = fetch(fragment, holder);
      halves.push_back(e_.resize(ir.CreateLShr(pair, scaled(ir.CreateAnd(group(), 1), 16, 0)), 16));
    }
    return e_.join(halves);
  }

 private:
  Emitter& e_;
  Value* lane_;
};

Emitter& require_whole_warp(Emitter& e) {
  if (e.options.warp_size != 32) throw Error("it needs a warp of 32 lanes");
  e.ignore({"sync", "aligned"});
  return e;
}

using Expansion = llvm::function_ref<Values(const Warp& warp, llvm::ArrayRef<Value*> operands)>;

llvm::Function* define_warp_function(Emitter& e, llvm::ArrayRef<Value*> operands, llvm::ArrayRef<llvm::Type*> results,
                                     Expansion expand) {
  auto& ir = e.ir;
  llvm::SmallVector<llvm::Type*> parameters{ir.getInt64Ty()};
  for (const Value* operand : operands) parameters.push_back(operand->getType());
  auto* type = llvm::FunctionType::get(llvm::StructType::get(ir.getContext(), results), parameters, false);
  llvm::Function* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage,
                                                    "__cuferry_" + e.mnemonic(), ir.GetInsertBlock()->getModule());
  function->addFnAttr(warp_function_attribute);
  function->setConvergent();
  function->setDoesNotThrow();
  const auto reads = e.opcode() == "ldmatrix" ? llvm::MemoryEffects::readOnly() : llvm::MemoryEffects::none();
  function->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly() | reads);

  const llvm::IRBuilderBase::InsertPointGuard restore(ir);
  ir.SetInsertPoint(llvm::BasicBlock::Create(ir.getContext(), "", function));
  ir.SetCurrentDebugLocation({});
  const Values values = expand(Warp(e), Values(llvm::make_pointer_range(llvm::drop_begin(function->args()))));
  ir.CreateAggregateRet(values.data(), values.size());
  return function;
}

// The expansion depends on nothing but the instruction's modifiers, and gives `count` values of the type `result`.
Values across_warp(Emitter& e, Values operands, llvm::Type* result, unsigned count, Expansion expand) {
  require_whole_warp(e);
  if (!e.options.has_warp_functions) return expand(Warp(e), operands);
  llvm::Function* function = e.ir.GetInsertBlock()->getModule()->getFunction("__cuferry_" + e.mnemonic());
  if (!function) function = define_warp_function(e, operands, llvm::SmallVector<llvm::Type*>(count, result), expand);
  operands.insert(operands.begin(), e.ir.getInt64(UINT32_MAX));
  Value* call = e.ir.CreateCall(function, operands);
  return llvm::map_to_vector<4>(llvm::seq(count), [&](unsigned i) { return e.ir.CreateExtractValue(call, i); });
}

// Lanes 8i to 8i+7 give the addresses of the rows of matrix i.
void load_or_store(Emitter& e) {
  auto& ir = e.ir;
  e.require_any({"m8n8"});
  e.require_any({"b16"});
  const unsigned count = e.require_any({"x1", "x2", "x4"})[1] - '0';
  const bool transposed = e.take("trans");
  const bool loads = e.opcode() == "ldmatrix";
  Value* own_row = e.call(Primitive::to_shared, e.address(loads ? 1 : 0, e.take_space()));
  const auto word_in = [&](const Warp& warp, Value* rows, unsigned matrix) {
    Value* row = e.call(Primitive::from_shared, warp.fetch(rows, warp.scaled(warp.group(), 1, 8 * matrix)));
    return ir.CreateGEP(ir.getInt32Ty(), row, warp.place());
  };
  const auto load = [&](const Warp& warp, llvm::ArrayRef<Value*> operands) {
    return llvm::map_to_vector<4>(llvm::seq(count), [&](unsigned i) {
      Value* fragment = ir.CreateLoad(ir.getInt32Ty(), word_in(warp, operands[0], i));
      return transposed ? warp.transpose(fragment) : fragment;
    });
  };
  const Values fragments =
      loads ? across_warp(e, {own_row}, ir.getInt32Ty(), count, load) : e.read_vector(1, u32, count);
  if (!loads) {
    const Warp warp(require_whole_warp(e));
    for (const auto [i, fragment] : llvm::enumerate(fragments)) {
      Value* address = word_in(warp, own_row, i);
      ir.CreateStore(transposed ? warp.transpose(fragment) : fragment, address);
    }
  }
  e.call(Primitive::warp_sync, ir.getInt64(UINT32_MAX));
  if (loads) e.write_vector(0, fragments, u32);
}

void move_transposed(Emitter& e) {
  const Warp warp(require_whole_warp(e));
  for (const llvm::StringRef modifier : {"m8n8", "trans", "b16"}) e.require_any({modifier});
  e.write(0, warp.transpose(e.read(1, u32)), u32);
}

// For the four lanes of `group` in each register of `fragment`, the elements as numbers to multiply.
Values gather(Emitter& e, const Warp& warp, llvm::ArrayRef<Value*> fragment, Value* group, Type type) {
  Values numbers;
  for (Value* packed : fragment) {
    for (unsigned place = 0; place < 4; ++place) {
      Value* word = warp.fetch(packed, warp.scaled(group, 4, place));
      // Single bits are multiplied a word at a time.
      for (Value* element : e.split(word, type.width == 1 ? 1 : std::max(1U, 32 / type.width))) {
        numbers.push_back(type.is_float() ? widen(e, e.ir.CreateBitCast(element, e.type(type)), type)
                                          : e.resize(element, 32, type.is_signed()));
      }
    }
  }
  return numbers;
}

struct Accumulation {
  llvm::StringRef bit_operation;
  bool saturates;

  Value* operator()(Emitter& e, Value* start, const Values& row, const Values& column) const {
    auto& ir = e.ir;
    const bool is_float = start->getType()->isFloatingPointTy();
    Value* total = is_float ? start : ir.getInt32(0);
    for (const auto [a, b] : llvm::zip(row, column)) {
      if (is_float) {
        total = ir.CreateIntrinsic(total->getType(), llvm::Intrinsic::fma, {a, b, total});
      } else if (bit_operation.empty()) {
        total = ir.CreateAdd(total, ir.CreateMul(a, b));
      } else {
        total =
            ir.CreateAdd(total, ir.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, combine_bits(e, bit_operation, a, b)));
      }
    }
    if (is_float) return total;
    return saturates ? ir.CreateBinaryIntrinsic(llvm::Intrinsic::sadd_sat, start, total) : ir.CreateAdd(start, total);
  }
};

// Accumulators of halves come in pairs.
Values unpack_sums(Emitter& e, Type type, llvm::ArrayRef<Value*> registers) {
  if (type != f16) return Values(registers);
  Values sums;
  for (Value* pair : registers) {
    for (Value* half : e.split(pair, 2)) sums.push_back(widen(e, half, f16));
  }
  return sums;
}

Values pack_sums(Emitter& e, Type type, Values sums) {
  if (type != f16) return sums;
  for (Value*& sum : sums) sum = narrow(e, sum, f16, Rounding::nearest_even);
  Values pairs;
  for (std::size_t i = 0; i < sums.size(); i += 2) pairs.push_back(e.join({sums[i], sums[i + 1]}));
  return pairs;
}

// D = A * B + C. A register of A or B is a lane's part of one tile of 8 lines, and the tiles are in the order of their
// lines first. mma.h has the same layout.
struct Product {
  Type d, a, b, c;
  unsigned row_tiles, column_tiles, inner;
  Accumulation accumulate;

  Type packed() const { return a == f64 ? u64 : u32; }
  unsigned depth() const { return inner * a.width / (4 * packed().width); }
  unsigned registers(Type sum) const { return row_tiles * column_tiles * (sum == f16 ? 1 : 2); }

  void check() const {
    const auto fits = [&](Type sum) {
      return !a.is_float() ? sum == s32 : a == f64 ? sum == f64 : sum == f32 || sum == f16;
    };
    if (depth() == 0 || a.size() != b.width || a.is_float() != b.is_float() || !fits(c) || !fits(d) ||
        (a.width == 1) == accumulate.bit_operation.empty()) {
      throw Error("this shape is not supported with these types");
    }
  }

  Values multiply(Emitter& e, const Warp& warp, llvm::ArrayRef<Value*> operands) const {
    const auto lines = [&](unsigned first, unsigned tiles, Value* group, Type type) {
      Values fragment;
      for (unsigned i = 0; i < depth(); ++i) fragment.push_back(operands[first + i * tiles]);
      return gather(e, warp, fragment, group, type);
    };
    llvm::SmallVector<Values> columns;
    for (unsigned i = 0; i < 2 * column_tiles; ++i) {
      columns.push_back(lines(row_tiles * depth() + i / 2, column_tiles, warp.column(i % 2), b));
    }
    Values sums = unpack_sums(e, c, operands.take_back(registers(c)));
    for (unsigned tile = 0; tile < row_tiles; ++tile) {
      const Values row = lines(tile, row_tiles, warp.group(), a);
      for (unsigned i = 0; i < columns.size(); ++i) {
        Value*& sum = sums[2 * (i / 2 * row_tiles + tile) + i % 2];
        sum = accumulate(e, sum, row, columns[i]);
      }
    }
    return pack_sums(e, d, sums);
  }

  // A and B have at least `least` registers each, of which those beyond their tiles are repeats.
  void emit(Emitter& e, unsigned least) const {
    check();
    const auto register_type = [](Type sum) { return sum == f16 ? u32 : sum; };
    Values fragments;
    for (const auto& [index, count] : {std::pair(1, row_tiles * depth()), std::pair(2, column_tiles * depth())}) {
      const Values given = e.read_vector(index, packed(), std::max(count, least));
      fragments.append(given.begin(), given.begin() + count);
    }
    fragments.append(e.read_vector(3, register_type(c), registers(c)));
    const auto expand = [&](const Warp& warp, llvm::ArrayRef<Value*> operands) { return multiply(e, warp, operands); };
    e.write_vector(0, across_warp(e, fragments, e.type(register_type(d)), registers(d), expand), register_type(d));
  }
};

// The three numbers of a shape such as m16n8k16.
std::array<unsigned, 3> sizes_in(llvm::StringRef shape) {
  std::array<unsigned, 3> sizes{};
  for (unsigned& size : sizes) (shape = shape.drop_front()).consumeInteger(10, size);
  return sizes;
}

void multiply_accumulate(Emitter& e) {
  const llvm::StringRef shape = e.require_any({"m8n8k4", "m8n8k16", "m8n8k32", "m8n8k128", "m16n8k4", "m16n8k8",
                                               "m16n8k16", "m16n8k32", "m16n8k64", "m16n8k128", "m16n8k256"});
  if (e.take_any({"row", "col"}) != "row" || !e.take("col")) throw Error("it is supported only as .row.col");
  e.ignore({"popc", "rn"});
  const Accumulation accumulate{e.take_any({"and", "xor"}), e.take("satfinite")};
  const Type d_type = e.take_type(Type::numbers, 16);
  const Type a_type = e.take_type(Type::numbers, 1);
  const Type b_type = e.take_type(Type::numbers, 1);
  const Type c_type = e.take_type(Type::numbers, 16);
  const auto [rows, columns, inner] = sizes_in(shape);
  Product{d_type, a_type, b_type, c_type, rows / 8, columns / 8, inner, accumulate}.emit(e, 1);
}

// wmma's operands of halves always have this many registers.
constexpr unsigned half_registers = 8;

void multiply_whole(Emitter& e, std::array<unsigned, 3> sizes) {
  // The layouts in memory have no bearing on those of the fragments.
  for (int operand = 0; operand < 2; ++operand) e.require_any({"row", "col"});
  e.ignore({"popc", "rn"});
  const Accumulation accumulate{e.take_any({"and", "xor"}), e.take("satfinite")};
  const Type d = e.take_type(Type::numbers, 16);
  const bool of_halves = d.is_float() && d != f64 && !e.has("bf16") && !e.has("tf32");
  if (d.is_float() && accumulate.saturates) throw Error("modifier .satfinite is not supported here");
  const Type a = of_halves ? f16 : e.take_type(Type::numbers, 1);
  const Type b = of_halves ? f16 : e.take_type(Type::numbers, 1);
  const Type c = e.take_type(Type::numbers, 16);
  Product{d, a, b, c, sizes[0] / 8, sizes[1] / 8, sizes[2], accumulate}.emit(e, of_halves ? half_registers : 1);
}

// The lines of A, C and D are their rows, and those of B its columns. Elements below a byte move as whole words.
void move_whole(Emitter& e, std::array<unsigned, 3> sizes, bool loads) {
  auto& ir = e.ir;
  const llvm::StringRef which = loads ? e.require_any({"a", "b", "c"}) : e.require_any({"d"});
  const bool lines_are_contiguous = (e.require_any({"row", "col"}) == "row") == (which != "b");
  const Type type = e.take_type(Type::numbers, 1);
  const bool is_sum = which == "c" || which == "d";
  const unsigned packed = type.width < 8 ? 32 / type.width : 1;
  const Type unit{Type::untyped, type.width * packed};
  const Type held = type.width == 64 ? u64 : u32;
  const unsigned per_register = held.width / unit.width;
  const unsigned run = is_sum ? 2 : per_register;
  const unsigned lines = sizes[which == "b" ? 1 : 0];
  const unsigned length = sizes[is_sum ? 1 : 2];
  const unsigned distinct = lines / 8 * (length / (4 * run * packed)) * run;
  if (distinct == 0 || type.count > 1 || (is_sum && type.width < 16) || (packed > 1 && !lines_are_contiguous)) {
    throw Error("this shape and layout are not supported with this type");
  }
  const unsigned count = !is_sum && type == f16 ? half_registers : distinct / per_register;
  Value* start = e.address(loads ? 1 : 0, e.take_space());
  Value* stride = e.has_operand(2) ? e.read(2, u32) : ir.getInt32(lines_are_contiguous ? length : lines);
  stride = e.resize(ir.CreateUDiv(stride, ir.getInt32(packed)), 64);

  const Warp warp(require_whole_warp(e));
  Values registers = loads ? Values(count) : e.read_vector(1, held, count);
  e.call(Primitive::warp_sync, ir.getInt64(UINT32_MAX));
  for (unsigned r = 0; r < count; ++r) {
    Values parts = loads ? Values(per_register) : e.split(registers[r], per_register);
    for (unsigned p = 0; p < per_register; ++p) {
      const unsigned index = (r * per_register + p) % distinct;
      const unsigned tile = index / run;
      Value* major = e.resize(warp.scaled(warp.group(), 1, tile % (lines / 8) * 8), 64);
      Value* minor = e.resize(warp.scaled(warp.place(), run, tile / (lines / 8) * 4 * run + index % run), 64);
      if (!lines_are_contiguous) std::swap(major, minor);
      Value* address = ir.CreateGEP(e.type(unit), start, ir.CreateAdd(ir.CreateMul(major, stride), minor));
      if (loads) {
        parts[p] = ir.CreateLoad(e.type(unit), address);
      } else {
        ir.CreateStore(parts[p], address);
      }
    }
    if (loads) registers[r] = e.join(parts);
  }
  e.call(Primitive::warp_sync, ir.getInt64(UINT32_MAX));
  if (loads) e.write_vector(0, registers, held);
}

void whole_matrix(Emitter& e) {
  const auto sizes =
      sizes_in(e.require_any({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4", "m8n8k32", "m8n8k128"}));
  const llvm::StringRef action = e.require_any({"load", "store", "mma"});
  if (action == "mma") return multiply_whole(e, sizes);
  move_whole(e, sizes, action == "load");
}

}  // namespace

void add_matrix_instructions(Table& table) {
  table.add({"ldmatrix", "stmatrix"}, load_or_store);
  table.add({"movmatrix"}, move_transposed);
  table.add({"mma"}, multiply_accumulate);
  table.add({"wmma"}, whole_matrix);
}

}  // namespace cuferry::lowering::ptx
