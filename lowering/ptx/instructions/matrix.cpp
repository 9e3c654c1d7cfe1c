// Matrices that are spread over a warp. In every layout, a row of 8 (a column of B) lies with a group of four lanes.
#include <llvm/ADT/StringExtras.h>

#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

class Warp {
 public:
  explicit Warp(Emitter& e) : e_(e), lane_(e.call(Primitive::lane_index)) {
    if (e.options.warp_size != 32) throw Error("it needs a warp of 32 lanes");
    e.ignore({"sync", "aligned"});
  }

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

  void synchronize() const { e_.call(Primitive::warp_sync, e_.ir.getInt64(UINT32_MAX)); }

 private:
  Emitter& e_;
  Value* lane_;
};

// Lanes 8i to 8i+7 give the addresses of the rows of matrix i.
void load_or_store(Emitter& e) {
  auto& ir = e.ir;
  const Warp warp(e);
  e.require_any({"m8n8"});
  e.require_any({"b16"});
  const unsigned count = e.require_any({"x1", "x2", "x4"})[1] - '0';
  const bool transposed = e.take("trans");
  const bool loads = e.opcode() == "ldmatrix";
  Value* own_row = e.call(Primitive::to_shared, e.address(loads ? 1 : 0, e.take_space()));
  Values fragments = loads ? Values(count) : e.read_vector(1, u32, count);
  for (unsigned i = 0; i < count; ++i) {
    Value* row = e.call(Primitive::from_shared, warp.fetch(own_row, warp.scaled(warp.group(), 1, 8 * i)));
    Value* address = ir.CreateGEP(ir.getInt32Ty(), row, warp.place());
    Value* fragment = loads ? ir.CreateLoad(ir.getInt32Ty(), address) : fragments[i];
    fragments[i] = transposed ? warp.transpose(fragment) : fragment;
    if (!loads) ir.CreateStore(fragments[i], address);
  }
  warp.synchronize();
  if (loads) e.write_vector(0, fragments, u32);
}

void move_transposed(Emitter& e) {
  const Warp warp(e);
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

Values read_accumulators(Emitter& e, Type type, unsigned count) {
  if (type != f16) return e.read_vector(3, type, count);
  Values accumulators;
  for (Value* pair : e.read_vector(3, u32, count / 2)) {
    for (Value* half : e.split(pair, 2)) accumulators.push_back(widen(e, half, f16));
  }
  return accumulators;
}

void write_results(Emitter& e, Type type, Values results) {
  if (type != f16) return e.write_vector(0, results, type);
  for (Value*& result : results) result = narrow(e, result, f16, Rounding::nearest_even);
  Values pairs;
  for (std::size_t i = 0; i < results.size(); i += 2) pairs.push_back(e.join({results[i], results[i + 1]}));
  e.write_vector(0, pairs, u32);
}

void multiply_accumulate(Emitter& e) {
  const Warp warp(e);
  const llvm::StringRef shape = e.require_any({"m8n8k4", "m8n8k16", "m8n8k32", "m8n8k128", "m16n8k4", "m16n8k8",
                                               "m16n8k16", "m16n8k32", "m16n8k64", "m16n8k128", "m16n8k256"});
  if (e.take_any({"row", "col"}) != "row" || !e.take("col")) throw Error("it is supported only as .row.col");
  e.ignore({"popc", "rn"});
  const Accumulation accumulate{e.take_any({"and", "xor"}), e.take("satfinite")};
  const Type d_type = e.take_type(Type::numbers, 16);
  const Type a_type = e.take_type(Type::numbers, 1);
  const Type b_type = e.take_type(Type::numbers, 1);
  const Type c_type = e.take_type(Type::numbers, 16);
  const unsigned row_blocks = shape.starts_with("m16") ? 2 : 1;
  const Type packed = a_type == f64 ? u64 : u32;
  const unsigned depth = std::stoi(shape.split('k').second.str()) * a_type.width / (4 * packed.width);
  const auto fits = [&](Type sum) {
    return !a_type.is_float() ? sum == s32 : a_type == f64 ? sum == f64 : sum == f32 || sum == f16;
  };
  if (depth == 0 || a_type.size() != b_type.width || a_type.is_float() != b_type.is_float() || !fits(c_type) ||
      !fits(d_type) || (a_type.width == 1) == accumulate.bit_operation.empty()) {
    throw Error("this shape is not supported with these types");
  }
  const Values a = e.read_vector(1, packed, row_blocks * depth);
  const Values b = e.read_vector(2, packed, depth);
  const std::array columns = {gather(e, warp, b, warp.column(0), b_type), gather(e, warp, b, warp.column(1), b_type)};
  Values results = read_accumulators(e, c_type, 2 * row_blocks);
  for (unsigned block = 0; block < row_blocks; ++block) {
    Values fragment;
    for (unsigned i = block; i < a.size(); i += row_blocks) fragment.push_back(a[i]);
    const Values row = gather(e, warp, fragment, warp.group(), a_type);
    for (const unsigned which : {0, 1}) {
      results[2 * block + which] = accumulate(e, results[2 * block + which], row, columns[which]);
    }
  }
  write_results(e, d_type, results);
}

}  // namespace

void add_matrix_instructions(Table& table) {
  table.add({"ldmatrix", "stmatrix"}, load_or_store);
  table.add({"movmatrix"}, move_transposed);
  table.add({"mma"}, multiply_accumulate);
}

}  // namespace cuferry::lowering::ptx
