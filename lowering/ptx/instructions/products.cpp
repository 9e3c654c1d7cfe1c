// Products of matrices: each lane fetches the rows and columns that its own sums need.
#include "lowering/ptx/instructions/across_warp.hpp"

namespace cuferry::lowering::ptx {
namespace {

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
// lines first.
struct Product {
  Type d, a, b, c;
  unsigned row_tiles, column_tiles, inner;
  Accumulation accumulate;
  bool is_sparse = false;  // A has two of every four elements, and metadata says which

  Type packed() const { return a == f64 ? u64 : u32; }
  unsigned depth() const { return inner * a.width / (4 * packed().width); }
  unsigned depth_of_a() const { return is_sparse ? depth() / 2 : depth(); }
  unsigned registers(Type sum) const { return row_tiles * column_tiles * (sum == f16 ? 1 : 2); }

  void check() const {
    const auto fits = [&](Type sum) {
      return !a.is_float() ? sum == s32 : a == f64 ? sum == f64 : sum == f32 || sum == f16;
    };
    const bool has_sparse_form = a.width >= 4 && a != f64 && (depth() == 2 || depth() == 4);
    if (depth() == 0 || (is_sparse && !has_sparse_form) || a.size() != b.width || a.is_float() != b.is_float() ||
        !fits(c) || !fits(d) || (a.width == 1) == accumulate.bit_operation.empty()) {
      throw Error("this shape is not supported with these types");
    }
  }

  // The metadata of a row, in words of four bits for each four elements. A row's words may lie with two lanes.
  Values chunks_of_row(Emitter& e, const Warp& warp, Value* metadata, Value* selector, unsigned tile) const {
    auto& ir = e.ir;
    const bool shares_word = a.width >= 16;  // with the row of the other tile
    const unsigned holders = shares_word ? depth() / 2 : depth();
    Value* first = ir.CreateAdd(warp.scaled(warp.group(), 4, 0), warp.scaled(selector, holders, 0));
    Values chunks;
    for (unsigned part = 0; part < depth() / 2; ++part) {
      Value* word = warp.fetch(metadata, ir.CreateAdd(first, ir.getInt32(shares_word ? part : 2 * part + tile)));
      if (shares_word) word = ir.CreateLShr(word, 16 * tile);
      for (unsigned i = 0; i < (shares_word ? 4U : 8U); ++i) chunks.push_back(ir.CreateLShr(word, 4 * i));
    }
    return chunks;
  }

  // The elements of a column that meet those which the row has. An index counts halves of a tf32, and pairs of nibbles.
  Values matching(Emitter& e, const Values& chunks, llvm::ArrayRef<Value*> column) const {
    auto& ir = e.ir;
    const unsigned span = column.size() / chunks.size();
    const unsigned unit = std::max(1U, span / 4);
    Values chosen;
    for (const auto [index, chunk] : llvm::enumerate(chunks)) {
      const auto has_bit = [&, bits = chunk](unsigned bit) {
        return ir.CreateIsNotNull(ir.CreateAnd(bits, 1U << bit));
      };
      for (unsigned kept = 0; kept < span / 2; ++kept) {
        const auto from = column.drop_front(index * span + kept % unit);
        const unsigned low = kept / unit * 2;
        const auto in_half = [&](unsigned half) {
          return span == 2 ? from[half]
                           : ir.CreateSelect(has_bit(low), from[(2 * half + 1) * unit], from[2 * half * unit]);
        };
        Value* lower = in_half(0);
        Value* upper = in_half(1);
        chosen.push_back(ir.CreateSelect(has_bit(low + 1), upper, lower));
      }
    }
    return chosen;
  }

  Values multiply(Emitter& e, const Warp& warp, llvm::ArrayRef<Value*> operands) const {
    const auto lines = [&](unsigned first, unsigned tiles, unsigned count, Value* group, Type type) {
      Values fragment;
      for (unsigned i = 0; i < count; ++i) fragment.push_back(operands[first + i * tiles]);
      return gather(e, warp, fragment, group, type);
    };
    llvm::SmallVector<Values> columns;
    for (unsigned i = 0; i < 2 * column_tiles; ++i) {
      columns.push_back(lines(row_tiles * depth_of_a() + i / 2, column_tiles, depth(), warp.column(i % 2), b));
    }
    Values sums = unpack_sums(e, c, operands.take_back(registers(c)));
    for (unsigned tile = 0; tile < row_tiles; ++tile) {
      const Values row = lines(tile, row_tiles, depth_of_a(), warp.group(), a);
      const auto sparsity = operands.drop_back(registers(c)).take_back(2);
      const Values chunks = is_sparse ? chunks_of_row(e, warp, sparsity[0], sparsity[1], tile) : Values();
      for (unsigned i = 0; i < columns.size(); ++i) {
        Value*& sum = sums[2 * (i / 2 * row_tiles + tile) + i % 2];
        sum = accumulate(e, sum, row, is_sparse ? matching(e, chunks, columns[i]) : columns[i]);
      }
    }
    return pack_sums(e, d, sums);
  }

  std::string description() const {
    if (is_sparse || a.width == 1) return "";
    const auto name = [](Type type) {
      static constexpr std::array<llvm::StringLiteral, 12> names{"f16",  "bf16", "tf32", "f32", "f64", "e4m3",
                                                                 "e5m2", "s4",   "u4",   "s8",  "u8",  "s32"};
      const auto* found = llvm::find_if(names, [&](llvm::StringRef any) { return type_named(any) == type; });
      if (found == names.end()) throw Error("this shape is not supported with these types");
      return *found;
    };
    return MatrixProduct{name(a),   name(b),      name(c), name(d),
                         row_tiles, column_tiles, depth(), accumulate.saturates && d == s32}
        .text();
  }

  // `fragments` has the registers of A and then of B.
  void emit(Emitter& e, Values fragments) const {
    const auto register_type = [](Type sum) { return sum == f16 ? u32 : sum; };
    if (is_sparse) fragments.append({e.read(4, u32), e.read(5, u32)});
    fragments.append(e.read_vector(3, register_type(c), registers(c)));
    const auto expand = [&](const Warp& warp, llvm::ArrayRef<Value*> operands) { return multiply(e, warp, operands); };
    e.write_vector(0, across_warp(e, fragments, e.type(register_type(d)), registers(d), expand, description()),
                   register_type(d));
  }
};

// Volta's m8n8k4 of halves: four products, each in two groups of lanes that are 16 apart.
class QuadPair {
 public:
  QuadPair(Emitter& e, const Warp& warp) : e_(e), warp_(warp) {}

  // The four elements of a row of A or of a column of B. A lane has one such line, or one element of four lines.
  Values line(llvm::ArrayRef<Value*> fragment, Value* index, bool lanes_have_lines) const {
    auto& ir = e_.ir;
    Value* first = ir.CreateOr(ir.CreateAnd(warp_.lane(), 12), ir.CreateShl(ir.CreateAnd(index, 4), 2));
    Value* within = ir.CreateAnd(index, 3);
    Value* whole = lanes_have_lines ? warp_.fetch(e_.join(fragment), ir.CreateOr(first, within)) : nullptr;
    Values elements;
    for (unsigned k = 0; k < 4; ++k) {
      Value* held = whole ? whole : warp_.fetch(e_.join(fragment), ir.CreateOr(first, k));
      elements.push_back(half_of(held, whole ? ir.getInt32(k) : within));
    }
    return elements;
  }

  // Where the lane's sum `i` is.
  Value* row(Type sums, unsigned i) const {
    auto& ir = e_.ir;
    Value* low = sums == f16 ? warp_.place() : ir.CreateOr(ir.CreateAnd(warp_.lane(), 1), i & 2);
    return ir.CreateOr(low, ir.CreateAnd(warp_.group(), 4));
  }
  Value* column(Type sums, unsigned i) const {
    return sums == f16 ? e_.ir.getInt32(i) : e_.ir.CreateOr(e_.ir.CreateAnd(warp_.lane(), 2), i & 5);
  }

  // Sums of halves, in the places that floats have.
  Values as_floats(llvm::ArrayRef<Value*> pairs) const {
    auto& ir = e_.ir;
    Values sums;
    for (unsigned i = 0; i < 8; ++i) {
      Value* holder = ir.CreateOr(ir.CreateAnd(warp_.lane(), ~2U), i & 2);
      Value* held = warp_.fetch(e_.join(pairs.slice(i / 4 * 2, 2)), holder);
      sums.push_back(half_of(held, ir.CreateAnd(column(f32, i), 3)));
    }
    return sums;
  }

 private:
  Value* half_of(Value* four, Value* which) const {
    return widen(e_, e_.resize(e_.ir.CreateLShr(four, e_.resize(warp_.scaled(which, 16, 0), 64)), 16), f16);
  }

  Emitter& e_;
  const Warp& warp_;
};

void multiply_in_quad_pairs(Emitter& e, bool a_by_rows, bool b_by_columns, Type d, Type c) {
  if ((d != f32 && d != f16) || (c != d && c != f16)) throw Error("this shape is not supported with these types");
  Values fragments = e.read_vector(1, u32, 2);
  fragments.append(e.read_vector(2, u32, 2));
  fragments.append(c == f16 ? e.read_vector(3, u32, 4) : e.read_vector(3, f32, 8));
  const auto expand = [&](const Warp& warp, llvm::ArrayRef<Value*> operands) {
    const QuadPair pair(e, warp);
    Values sums = c == d ? unpack_sums(e, c, operands.drop_front(4)) : pair.as_floats(operands.drop_front(4));
    // Sums of floats share two rows and four columns.
    std::array<Values, 8> rows;
    std::array<Values, 8> columns;
    for (unsigned i = 0; i < sums.size(); ++i) {
      Values& row = rows[d == f16 ? 0 : i & 2];
      Values& column = columns[d == f16 ? i : i & 5];
      if (row.empty()) row = pair.line(operands.take_front(2), pair.row(d, i), a_by_rows);
      if (column.empty()) column = pair.line(operands.slice(2, 2), pair.column(d, i), b_by_columns);
      sums[i] = Accumulation{}(e, sums[i], row, column);
    }
    return pack_sums(e, d, sums);
  };
  const Type result = d == f16 ? u32 : f32;
  e.write_vector(0, across_warp(e, fragments, e.type(result), d == f16 ? 4 : 8, expand), result);
}

}  // namespace

void multiply_accumulate(Emitter& e) {
  const llvm::StringRef shape = e.require_any({"m8n8k4", "m8n8k16", "m8n8k32", "m8n8k128", "m16n8k4", "m16n8k8",
                                               "m16n8k16", "m16n8k32", "m16n8k64", "m16n8k128", "m16n8k256"});
  const bool is_sparse = !e.take_any({"sp", "sp::ordered_metadata"}).empty();
  const bool a_by_rows = e.require_any({"row", "col"}) == "row";
  const bool b_by_columns = e.require_any({"row", "col"}) == "col";
  e.ignore({"popc", "rn"});
  const Accumulation accumulate{e.take_any({"and", "xor"}), e.take("satfinite")};
  const Type d_type = e.take_type(Type::numbers, 16);
  const Type a_type = e.take_type(Type::numbers, 1);
  const Type b_type = e.take_type(Type::numbers, 1);
  const Type c_type = e.take_type(Type::numbers, 16);
  if (shape == "m8n8k4" && a_type == f16 && b_type == f16 && !is_sparse) {
    return multiply_in_quad_pairs(e, a_by_rows, b_by_columns, d_type, c_type);
  }
  if (!a_by_rows || !b_by_columns) throw Error("it is supported only as .row.col");
  if (is_sparse && !shape.starts_with("m16")) throw Error("this shape has no sparse form");
  const auto [rows, columns, inner] = sizes_in(shape);
  const Product product{d_type, a_type, b_type, c_type, rows / 8, columns / 8, inner, accumulate, is_sparse};
  product.check();
  Values fragments = e.read_vector(1, product.packed(), product.row_tiles * product.depth_of_a());
  fragments.append(e.read_vector(2, product.packed(), product.column_tiles * product.depth()));
  product.emit(e, fragments);
}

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
  Product product{d, a, b, c, sizes[0] / 8, sizes[1] / 8, sizes[2], accumulate};
  product.check();
  const auto read_tiles = [&](unsigned operand, unsigned line_tiles) {
    const unsigned count = line_tiles * product.depth();
    Values tiles = e.read_vector(operand, product.packed(), of_halves ? half_registers : count);
    tiles.truncate(count);  // The others repeat these.
    reorder_tiles(tiles, line_tiles, operand == 2);
    return tiles;
  };
  Values left = read_tiles(1, product.row_tiles);
  Values right = read_tiles(2, product.column_tiles);
  // Sums of 8 x 32 are held as those of the transposed product.
  if (sizes[0] < sizes[1]) {
    std::swap(left, right);
    std::swap(product.a, product.b);
    std::swap(product.row_tiles, product.column_tiles);
  }
  left.append(right);
  product.emit(e, left);
}

}  // namespace cuferry::lowering::ptx
