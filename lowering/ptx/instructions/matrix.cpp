// The instructions that move matrices between memory and a warp's lanes.
#include <llvm/ADT/SmallVectorExtras.h>

#include <algorithm>

#include "lowering/ptx/instructions/across_warp.hpp"

namespace cuferry::lowering::ptx {
namespace {

bool moves_any_matrix(const Emitter& e) { return e.options.is_for_back_end && e.back_end().moves_any_matrix; }

// The lanes meet before and after they use each other's memory. Where that is part of the primitive, a back end knows
// that it needs no lanes from elsewhere.
Values move_in_step(Emitter& e, const Values& operands, llvm::Type* result, unsigned count, Expansion expand,
                    llvm::StringRef description, bool meets_before) {
  const auto in_step = [&](llvm::function_ref<Values()> move) {
    if (meets_before) e.call(Primitive::warp_sync, e.ir.getInt64(UINT32_MAX));
    const Values results = move();
    e.call(Primitive::warp_sync, e.ir.getInt64(UINT32_MAX));
    return results;
  };
  require_whole_warp(e);
  if (description.empty()) return in_step([&] { return expand(Warp(e), operands); });
  if (!moves_any_matrix(e))
    return in_step([&] { return across_warp(e, operands, result, count, expand, description); });
  const auto whole = [&](const Warp& warp, llvm::ArrayRef<Value*> own) {
    return in_step([&] { return expand(warp, own); });
  };
  return across_warp(e, operands, result, count, whole, description);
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
  if (loads) {
    const std::string description = MatrixLoad{0, 2, transposed}.text();
    return e.write_vector(0, move_in_step(e, {own_row}, ir.getInt32Ty(), count, load, description, false), u32);
  }
  const Warp warp(require_whole_warp(e));
  for (const auto [i, fragment] : llvm::enumerate(e.read_vector(1, u32, count))) {
    Value* address = word_in(warp, own_row, i);
    ir.CreateStore(transposed ? warp.transpose(fragment) : fragment, address);
  }
  e.call(Primitive::warp_sync, ir.getInt64(UINT32_MAX));
}

void move_transposed(Emitter& e) {
  const Warp warp(require_whole_warp(e));
  for (const llvm::StringRef modifier : {"m8n8", "trans", "b16"}) e.require_any({modifier});
  e.write(0, warp.transpose(e.read(1, u32)), u32);
}

// The lines of B and of sums of 8 x 32 are their columns, and all other lines are rows. Elements below a byte move as
// whole words.
void move_whole(Emitter& e, std::array<unsigned, 3> sizes, bool loads) {
  auto& ir = e.ir;
  const llvm::StringRef which = loads ? e.require_any({"a", "b", "c"}) : e.require_any({"d"});
  const bool is_sum = which == "c" || which == "d";
  const bool has_columns = which == "b" || (is_sum && sizes[0] < sizes[1]);
  const bool lines_are_contiguous = (e.require_any({"row", "col"}) == "col") == has_columns;
  const Type type = e.take_type(Type::numbers, 1);
  const unsigned packed = type.width < 8 ? 32 / type.width : 1;
  const Type unit{Type::untyped, type.width * packed};
  const Type held = type.width == 64 ? u64 : u32;
  const unsigned per_register = held.width / unit.width;
  const unsigned run = is_sum ? 2 : per_register;
  const unsigned lines = sizes[has_columns ? 1 : 0];
  const unsigned length = sizes[!is_sum ? 2 : has_columns ? 0 : 1];
  const unsigned distinct = lines / 8 * (length / (4 * run * packed)) * run;
  if (distinct == 0 || type.count > 1 || (is_sum && type.width < 16) || (packed > 1 && !lines_are_contiguous)) {
    throw Error("this shape and layout are not supported with this type");
  }
  const unsigned count = !is_sum && type == f16 ? half_registers : distinct / per_register;
  Value* start = e.address(loads ? 1 : 0, e.take_space());
  Value* stride = e.has_operand(2) ? e.read(2, u32) : ir.getInt32(lines_are_contiguous ? length : lines);

  const auto element_at = [&](const Warp& warp, llvm::ArrayRef<Value*> matrix, unsigned index) {
    const unsigned tile = index / run;
    Value* major = e.resize(warp.scaled(warp.group(), 1, tile % (lines / 8) * 8), 64);
    Value* minor = e.resize(warp.scaled(warp.place(), run, tile / (lines / 8) * 4 * run + index % run), 64);
    if (!lines_are_contiguous) std::swap(major, minor);
    Value* units = e.resize(ir.CreateUDiv(matrix[1], ir.getInt32(packed)), 64);
    return ir.CreateGEP(e.type(unit), matrix[0], ir.CreateAdd(ir.CreateMul(major, units), minor));
  };
  const auto load = [&](const Warp& warp, llvm::ArrayRef<Value*> matrix) {
    return llvm::map_to_vector<4>(llvm::seq(distinct / per_register), [&](unsigned r) {
      Values parts;
      for (unsigned p = 0; p < per_register; ++p) {
        parts.push_back(ir.CreateLoad(e.type(unit), element_at(warp, matrix, r * per_register + p)));
      }
      return e.join(parts);
    });
  };
  const auto store = [&](const Warp& warp, llvm::ArrayRef<Value*> matrix) {
    for (const auto [r, whole] : llvm::enumerate(matrix.drop_front(2))) {
      for (const auto [p, part] : llvm::enumerate(e.split(whole, per_register))) {
        ir.CreateStore(part, element_at(warp, matrix, r * per_register + p));
      }
    }
    return Values();
  };
  const Expansion expand = loads ? Expansion(load) : Expansion(store);
  Values operands{start, stride};
  if (!loads) operands.append(e.read_vector(1, held, count));
  const MatrixLoad layout{lines / 8, type.width / 8, !lines_are_contiguous};
  const bool is_primitive = packed == 1 && (moves_any_matrix(e) || (!is_sum && held == u32));
  const std::string description = !is_primitive ? "" : is_sum ? SumsMove{layout, !loads}.text() : layout.text();
  Values registers =
      move_in_step(e, operands, e.type(held), loads ? distinct / per_register : 0, expand, description, true);
  if (!loads) return;
  if (!is_sum) reorder_tiles(registers, lines / 8, which == "b");
  for (unsigned r = 0; registers.size() < count; ++r) registers.push_back(registers[r]);
  e.write_vector(0, registers, held);
}

void whole_matrix(Emitter& e) {
  const auto sizes =
      sizes_in(e.require_any({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4", "m8n8k32", "m8n8k128"}));
  const llvm::StringRef action = e.require_any({"load", "store", "mma"});
  if (action == "mma") return multiply_whole(e, sizes);
  move_whole(e, sizes, action == "load");
}

}  // namespace

void reorder_tiles(llvm::MutableArrayRef<Value*> tiles, unsigned line_tiles, bool is_b) {
  if (line_tiles == 4 && tiles.size() == 8) std::swap_ranges(&tiles[2], &tiles[4], &tiles[4]);
  if (line_tiles == 2 && tiles.size() == 4 && is_b) std::swap(tiles[1], tiles[2]);
}

void add_matrix_instructions(Table& table) {
  table.add({"ldmatrix", "stmatrix"}, load_or_store);
  table.add({"movmatrix"}, move_transposed);
  table.add({"mma"}, multiply_accumulate);
  table.add({"wmma"}, whole_matrix);
}

}  // namespace cuferry::lowering::ptx
