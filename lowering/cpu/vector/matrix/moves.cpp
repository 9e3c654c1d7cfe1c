// The routines that load and store matrices. A register of A or B holds the 8 lines of a tile one after another, and so
// does one of sums of halves. A tile of other sums has its even columns in one register and its odd ones in the next.
#include <llvm/Analysis/VectorUtils.h>

#include "lowering/cpu/vector/matrix/routines.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

using Rows = SmallVector<Value*, 16>;

unsigned length_of(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

Value* concatenate(IRBuilderBase& builder, ArrayRef<Value*> parts) {
  return parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
}

// The rows have 8 elements each. Returns the 8 columns, one after another.
Value* transpose_rows(IRBuilderBase& builder, const Rows& rows) {
  std::array<Value*, 4> every_fourth{};
  for (unsigned first = 0; first < 4; ++first) {
    Rows parts;
    for (unsigned row = first; row < rows.size(); row += 4) parts.push_back(rows[row]);
    every_fourth[first] = concatenate(builder, parts);
  }
  const unsigned group = std::max(4U, 128 / rows[0]->getType()->getScalarSizeInBits());
  const unsigned height = rows.size();
  Value* mixed = concatenate(builder, interleave_four(builder, every_fourth, group));
  return pick_elements(builder, mixed, 8 * height, [&](unsigned i) {
    const unsigned row = i % height;
    const unsigned source = row / 4 * 8 + i / height;
    return source % group / (group / 4) * 2 * height + source / group * group + source % (group / 4) * 4 + row % 4;
  });
}

// The store is volatile so that LLVM does not split it by rows, after which a load of whole vectors would stall.
void write_register(IRBuilderBase& builder, Value* vector, Value* target) {
  builder.CreateAlignedStore(vector, target, Align(4), true);
}

// A matrix in memory, by its tiles of 8 lines that are `length` elements long.
class TiledMatrix {
 public:
  TiledMatrix(IRBuilderBase& builder, ArrayRef<Value*> parameters, const MatrixLoad& layout, unsigned length)
      : builder_(builder),
        layout_(layout),
        length_(length),
        element_(builder.getIntNTy(8 * layout.element_bytes)),
        start_(parameters[0]),
        stride_(builder.CreateZExt(parameters[1], builder.getInt64Ty())) {}

  Value* load(unsigned tile) {
    Type* type = FixedVectorType::get(element_, layout_.is_transposed ? 8 : length_);
    Rows rows;
    for (unsigned i = 0; i < (layout_.is_transposed ? length_ : 8); ++i)
      rows.push_back(builder_.CreateAlignedLoad(type, address(tile, i), Align(1)));
    return layout_.is_transposed ? transpose_rows(builder_, rows) : concatenate(builder_, rows);
  }

  // Only square tiles are stored.
  void store(unsigned tile, Value* lines) {
    const auto split = [&](Value* whole) {
      Rows rows;
      for (unsigned i = 0; i < 8; ++i)
        rows.push_back(builder_.CreateShuffleVector(whole, createSequentialMask(8 * i, 8, 0)));
      return rows;
    };
    if (layout_.is_transposed) lines = transpose_rows(builder_, split(lines));
    for (const auto [i, row] : enumerate(split(lines))) builder_.CreateAlignedStore(row, address(tile, i), Align(1));
  }

 private:
  Value* address(unsigned tile, unsigned row) {
    unsigned major = tile % layout_.line_tiles * 8;
    unsigned minor = tile / layout_.line_tiles * length_;
    if (layout_.is_transposed) std::swap(major, minor);
    Value* line = builder_.CreateGEP(element_, start_, builder_.CreateMul(stride_, builder_.getInt64(major + row)));
    return builder_.CreateConstGEP1_32(element_, line, minor);
  }

  IRBuilderBase& builder_;
  const MatrixLoad layout_;
  const unsigned length_;
  Type* const element_;
  Value* const start_;
  Value* const stride_;
};

void load_by_addresses(IRBuilderBase& builder, bool is_transposed, ArrayRef<Value*> parameters) {
  for (const auto [tile, target] : enumerate(parameters.drop_front(2))) {
    Rows rows;
    for (unsigned i = 0; i < 8; ++i) {
      Value* offset = builder.CreateLoad(builder.getInt32Ty(),
                                         builder.CreateConstGEP1_32(builder.getInt32Ty(), parameters[1], 8 * tile + i));
      Value* address = builder.CreatePtrAdd(parameters[0], builder.CreateSExt(offset, builder.getInt64Ty()));
      rows.push_back(builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt16Ty(), 8), address, Align(1)));
    }
    write_register(builder, is_transposed ? transpose_rows(builder, rows) : concatenate(builder, rows), target);
  }
}

}  // namespace

Value* pick_elements(IRBuilderBase& builder, Value* vector, unsigned count, function_ref<unsigned(unsigned)> source) {
  SmallVector<int, 64> mask;
  for (unsigned i = 0; i < count; ++i) mask.push_back(static_cast<int>(source(i)));
  return builder.CreateShuffleVector(vector, mask);
}

std::array<Value*, 4> interleave_four(IRBuilderBase& builder, const std::array<Value*, 4>& vectors, unsigned group) {
  const unsigned length = length_of(vectors[0]);
  const auto zip_half = [&](Value* first, Value* second, unsigned half, unsigned run) {
    SmallVector<int, 64> mask;
    for (unsigned i = 0; i < length; ++i) {
      const unsigned within = half * group / 2 + i % group / (2 * run) * run + i % run;
      mask.push_back(static_cast<int>(i / run % 2 * length + i / group * group + within));
    }
    return builder.CreateShuffleVector(first, second, mask);
  };
  std::array<Value*, 4> results{};
  for (unsigned half = 0; half < 2; ++half) {
    Value* first = zip_half(vectors[0], vectors[1], half, 1);
    Value* second = zip_half(vectors[2], vectors[3], half, 1);
    for (unsigned quarter = 0; quarter < 2; ++quarter)
      results[2 * half + quarter] = zip_half(first, second, quarter, 2);
  }
  return results;
}

void write_load(IRBuilderBase& builder, const MatrixLoad& load, ArrayRef<Value*> parameters) {
  if (load.line_tiles == 0) return load_by_addresses(builder, load.is_transposed, parameters);
  TiledMatrix matrix(builder, parameters, load, std::max(4U, 16 / load.element_bytes));
  for (const auto [tile, target] : enumerate(parameters.drop_front(2)))
    write_register(builder, matrix.load(tile), target);
}

void write_move(IRBuilderBase& builder, const SumsMove& move, ArrayRef<Value*> parameters) {
  TiledMatrix matrix(builder, parameters, move.layout, 8);
  const unsigned parts = move.layout.element_bytes == 2 ? 1 : 2;
  Type* type = FixedVectorType::get(builder.getIntNTy(8 * move.layout.element_bytes), 64 / parts);
  for (unsigned tile = 0; 2 + tile * parts < parameters.size(); ++tile) {
    const ArrayRef<Value*> registers = parameters.slice(2 + tile * parts, parts);
    if (move.stores) {
      Rows columns;
      for (Value* source : registers) columns.push_back(builder.CreateAlignedLoad(type, source, Align(4)));
      matrix.store(tile,
                   builder.CreateShuffleVector(concatenate(builder, columns), createInterleaveMask(64 / parts, parts)));
      continue;
    }
    Value* lines = matrix.load(tile);
    for (const auto [parity, target] : enumerate(registers))
      write_register(builder, builder.CreateShuffleVector(lines, createStrideMask(parity, parts, 64 / parts)), target);
  }
}

}  // namespace cuferry::lowering::cpu
