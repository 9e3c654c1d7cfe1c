// Tensor maps have the layout of abi/tensor_map.h.
#include "lowering/ptx/instructions/tensor_maps.hpp"

#include <llvm/ADT/StringSwitch.h>

#include <cstddef>

#include "abi/tensor_map.h"
#include "lowering/ptx/instructions/table.hpp"

namespace cuferry::lowering::ptx {
namespace {

using abi::TensorMap;
using abi::TensorType;

// In the order in which `tensormap.replace` numbers them.
constexpr std::pair<llvm::StringLiteral, TensorType> tensor_types[] = {
    {"u8", TensorType::u8},    {"u16", TensorType::u16}, {"u32", TensorType::u32},   {"s32", TensorType::s32},
    {"u64", TensorType::u64},  {"s64", TensorType::s64}, {"f16", TensorType::f16},   {"f32", TensorType::f32},
    {"", TensorType::f32_ftz}, {"f64", TensorType::f64}, {"bf16", TensorType::bf16}, {"", TensorType::tf32},
    {"", TensorType::tf32_ftz}};

Value* take_update(Emitter& e) {
  using enum abi::TensorUpdate;
  const auto update =
      llvm::StringSwitch<abi::TensorUpdate>(e.require_any({"add", "min", "max", "inc", "dec", "and", "or", "xor"}))
          .Case("add", add)
          .Case("min", min)
          .Case("max", max)
          .Case("inc", inc)
          .Case("dec", dec)
          .Case("and", bit_and)
          .Case("or", bit_or)
          .Default(bit_xor);
  return e.ir.getInt32(static_cast<unsigned>(update));
}

void replace_field(Emitter& e) {
  auto& ir = e.ir;
  e.require_any({"tile"});
  e.ignore({"b1024", "b32", "b64"});
  Value* map = e.address(0, e.take_space());
  const auto put = [&](std::size_t offset, Value* value) {
    ir.CreateStore(value, ir.CreateConstGEP1_64(ir.getInt8Ty(), map, offset));
  };
  const auto below = [&](std::uint64_t limit) {
    const std::uint64_t value = e.read_constant(1);
    if (value >= limit) throw Error("operand 2 must be less than " + llvm::Twine(limit));
    return value;
  };
  const auto word_in = [&](std::size_t array) { return array + sizeof(unsigned) * below(abi::max_tensor_rank); };
  if (e.take("global_address")) return put(offsetof(TensorMap, address), e.read(1, u64));
  if (e.take("rank")) return put(offsetof(TensorMap, rank), e.resize(ir.CreateAdd(e.read(1, u32), ir.getInt32(1)), 8));
  if (e.take("box_dim")) return put(word_in(offsetof(TensorMap, box)), e.read(2, u32));
  if (e.take("element_stride")) return put(word_in(offsetof(TensorMap, steps)), e.read(2, u32));
  if (e.take("global_dim"))
    return put(word_in(offsetof(TensorMap, last)), ir.CreateSub(e.read(2, u32), ir.getInt32(1)));
  if (e.take("global_stride")) {
    return put(offsetof(TensorMap, strides) + sizeof(std::uint64_t) * below(abi::max_tensor_rank - 1), e.read(2, u64));
  }
  if (e.take("interleave_layout")) return put(offsetof(TensorMap, interleave), ir.getInt8(below(3)));
  if (e.take("swizzle_mode")) return put(offsetof(TensorMap, swizzle), ir.getInt8(below(4)));
  if (e.take("fill_mode")) return put(offsetof(TensorMap, fills_with_nan), ir.getInt8(below(2)));
  if (!e.take("elemtype")) throw Error("the field is missing or not supported");
  put(offsetof(TensorMap, type),
      ir.getInt8(static_cast<unsigned>(tensor_types[below(std::size(tensor_types))].second)));
}

// A whole warp asks for the one copy.
void publish_map(Emitter& e) {
  e.ignore(
      {"global", "shared::cta", "tensormap::generic", "release", "cta", "cluster", "gpu", "sys", "sync", "aligned"});
  if (e.read_constant(2) != sizeof(TensorMap)) throw Error("the size must be 128");
  Value* lanes = e.ir.getInt64(e.options.warp_size == 32 ? UINT32_MAX : UINT64_MAX);
  e.call(Primitive::warp_sync, lanes);
  e.ir.CreateMemCpy(e.address(0, Space::global), llvm::Align(16), e.address(1, Space::shared), llvm::Align(16),
                    sizeof(TensorMap));
  e.ir.CreateFence(llvm::AtomicOrdering::Release);
  e.call(Primitive::warp_sync, lanes);
}

void edit_map(Emitter& e) {
  (e.require_any({"replace", "cp_fenceproxy"}) == "replace" ? replace_field : publish_map)(e);
}

}  // namespace

Value* copy_tensor(Emitter& e, bool reduces) {
  auto& ir = e.ir;
  const unsigned rank = e.require_any({"1d", "2d", "3d", "4d", "5d"}).front() - '0';
  const bool loads = e.take_space() == Space::shared;
  if (e.take_space() != (loads ? Space::global : Space::shared) || (loads && reduces)) {
    throw Error("there is no such copy between these state spaces");
  }
  const bool is_im2col = e.take_any({"tile", loads ? "im2col" : "im2col_no_offs"}).starts_with("im2col");
  if (is_im2col && rank < 3) throw Error("im2col needs three dimensions or more");
  const Operand& tensor = e.operand(loads ? 1 : 0);
  if (tensor.kind != Operand::Kind::address || tensor.parts.size() != 2 || e.elements(tensor.parts[1]).size() != rank) {
    throw Error("the tensor must be [map, {coordinates}], with " + llvm::Twine(rank) + " of those");
  }
  // The library's `Start`: five coordinates, then three offsets.
  constexpr std::size_t start_words = 2 * abi::max_tensor_rank - 2;
  Values words;
  for (const Operand& coordinate : e.elements(tensor.parts[1])) words.push_back(e.read(coordinate, s32));
  words.resize(abi::max_tensor_rank, ir.getInt32(0));
  if (is_im2col && loads) {
    for (Value* offset : e.read_vector(3, {Type::unsigned_integer, 16}, rank - 2))
      words.push_back(e.resize(offset, 32));
  }
  words.resize(start_words, ir.getInt32(0));
  Value* start = e.scratch(4 * start_words, llvm::Align(4));
  for (unsigned i = 0; i < start_words; ++i) ir.CreateStore(words[i], ir.CreateConstGEP1_32(ir.getInt32Ty(), start, i));

  Values arguments{e.pointer(tensor.parts[0], Space::generic), ir.getInt32(rank + (is_im2col ? 8 : 0)),
                   e.call(Primitive::to_shared, e.address(loads ? 0 : 1, Space::shared)), start};
  if (loads) return e.call("descriptor_tensor_load", ir.getInt32Ty(), arguments);
  if (reduces) arguments.push_back(take_update(e));
  e.call(reduces ? "descriptor_tensor_reduce" : "descriptor_tensor_store", ir.getVoidTy(), arguments);
  return nullptr;
}

void reduce_bytes(Emitter& e, Value* destination, Value* source, Value* size) {
  e.take("noftz");
  const std::string name = e.require_any({"b32", "u32", "s32", "b64", "u64", "s64", "f16", "bf16", "f32", "f64"}).str();
  const std::string typed = name == "b32" || name == "b64" ? "u" + name.substr(1) : name;
  const TensorType type = llvm::find_if(tensor_types, [&](const auto& row) { return row.first == typed; })->second;
  e.call("descriptor_reduce", e.ir.getVoidTy(),
         {destination, source, size, e.ir.getInt32(static_cast<unsigned>(type)), take_update(e)});
}

void add_tensor_map_instructions(Table& table) { table.add({"tensormap"}, edit_map); }

}  // namespace cuferry::lowering::ptx
