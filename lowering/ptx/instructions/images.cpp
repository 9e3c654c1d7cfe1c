// Textures and surfaces, by the handle of their object. lowering/math/library/images.cpp does the sampling.
#include <llvm/ADT/StringExtras.h>

#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

constexpr llvm::Align texel_alignment = llvm::Align::Constant<16>();
constexpr unsigned texel_bytes = 16;

// The operand `[handle, {layer, x, y, z}]`.
struct ImagePlace {
  ImagePlace(Emitter& e, unsigned index, llvm::StringRef geometry, Type type)
      : is_cube(geometry.ends_with("cube")), dimensions(is_cube ? 3 : geometry.drop_back().back() - '0') {
    const Operand& place = e.operand(index);
    if (place.kind != Operand::Kind::address || place.parts.size() != 2) {
      throw Error("operand " + llvm::Twine(index + 1) + " must be [handle, {coordinates}]");
    }
    handle = e.read(place.parts[0], u64);
    const std::vector<Operand> parts = e.elements(place.parts[1]);
    const unsigned first = geometry.starts_with("a") ? 1 : 0;
    if (parts.size() < first + dimensions || parts.size() > 4) throw Error("the number of coordinates is wrong");
    layer = first > 0 ? e.read(parts[0], u32) : e.ir.getInt32(0);
    for (unsigned axis = 0; axis < 3; ++axis) {
      coordinates.push_back(axis < dimensions ? e.read(parts[first + axis], type)
                                              : llvm::Constant::getNullValue(e.type(type)));
    }
  }

  // Layers are stored as slices.
  Values indices() const { return {coordinates[0], coordinates[1], dimensions == 3 ? coordinates[2] : layer}; }

  bool is_cube;
  unsigned dimensions;
  Value* handle;
  Value* layer;
  Values coordinates;
};

// Every texel is resident, which is what the predicate of `{r, g, b, a}|p` asks.
void write_texel(Emitter& e, Value* texel, Type type) {
  const Operand& destination = e.operand(0);
  const bool is_pair = destination.is("|", 2);
  const std::vector<Operand> parts = e.elements(is_pair ? destination.parts[0] : destination);
  if (parts.size() * type.count != 4) throw Error("operand 1 must hold four channels");
  llvm::Type* stored = e.type(type.is_float() ? f32 : u32);
  Values channels;
  for (unsigned i = 0; i < 4; ++i) {
    Value* channel = e.ir.CreateLoad(stored, e.ir.CreateConstGEP1_32(stored, texel, i));
    channels.push_back(type.element() == f16 ? narrow(e, channel, f16, Rounding::nearest_even) : channel);
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    e.write(parts[i], e.join(llvm::ArrayRef(channels).slice(i * type.count, type.count)), type);
  }
  if (is_pair) e.write(destination.parts[1], e.ir.getTrue(), pred);
}

Type take_channel_type(Emitter& e) {
  e.require_any({"v4", "v2"});
  const Type type = e.take_type(Type::numbers, 16, 32);
  if (type.element() != f16 && type != f32 && type != u32 && type != s32) throw Error("texels have no such type");
  return type;
}

void add_gradients(Emitter& e, const ImagePlace& place, Values& arguments) {
  for (const unsigned index : {2, 3}) {
    const std::vector<Operand> step = e.elements(index);
    if (step.size() < place.dimensions) throw Error("a gradient has too few elements");
    for (unsigned axis = 0; axis < 3; ++axis) {
      arguments.push_back(axis < place.dimensions ? e.read(step[axis], f32) : llvm::ConstantFP::get(e.type(f32), 0));
    }
  }
}

void sample_texture(Emitter& e) {
  const llvm::StringRef level = e.take_any({"base", "level", "grad"});
  const llvm::StringRef geometry = e.require_any({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  const Type type = take_channel_type(e);
  const bool by_index = e.require_any({"s32", "f32"}) == "s32";
  const ImagePlace place(e, 1, geometry, by_index ? s32 : f32);
  const bool is_mipmapped = level == "level" || level == "grad";
  if (by_index && (place.is_cube || is_mipmapped)) throw Error("it is supported only with coordinates of type .f32");
  Value* texel = e.scratch(texel_bytes, texel_alignment);
  Values arguments{texel, place.handle};
  arguments.append(by_index ? place.indices() : place.coordinates);
  if (!by_index) arguments.push_back(place.layer);
  if (level == "level") arguments.push_back(e.read(2, f32));
  if (level == "grad") add_gradients(e, place, arguments);
  const std::string shape = place.is_cube ? "cube" : llvm::utostr(place.dimensions);
  e.call("descriptor_" + (by_index ? "fetch" : (is_mipmapped ? level.str() : "sample") + "_" + shape), e.ir.getVoidTy(),
         arguments);
  write_texel(e, texel, type);
}

void gather_texels(Emitter& e) {
  const std::size_t channel = llvm::StringRef("rgba").find(e.require_any({"r", "g", "b", "a"}));
  const Type type = take_channel_type(e);
  e.require_any({"f32"});
  const ImagePlace place(e, 1, e.require_any({"2d"}), f32);
  Value* texel = e.scratch(texel_bytes, texel_alignment);
  e.call("descriptor_gather", e.ir.getVoidTy(),
         {texel, place.handle, place.coordinates[0], place.coordinates[1], e.ir.getInt32(channel)});
  write_texel(e, texel, type);
}

void query_image(Emitter& e) {
  const std::size_t axis = llvm::StringRef("whd").find(e.require_any({"width", "height", "depth"}).front());
  e.require_any({"b32"});
  Value* handle = e.ir.CreatePtrToInt(e.address(1, Space::generic), e.type(u64));
  Value* is_texture = e.ir.getInt32(e.opcode() == "txq");
  e.write(0, e.call("descriptor_extent", e.type(u32), {handle, is_texture, e.ir.getInt32(axis)}), u32);
}

// suld.b and sust.b. An access that is dropped goes to a spare texel of zeros.
void access_surface(Emitter& e) {
  auto& ir = e.ir;
  const bool loads = e.opcode() == "suld";
  e.require_any({"b"});
  e.ignore({"ca", "cg", "cs", "cv", "wb", "wt"});
  const ImagePlace place(e, loads ? 1 : 0, e.require_any({"1d", "2d", "3d", "a1d", "a2d"}), s32);
  const unsigned length = e.take_vector_length();
  const Type type = e.take_type(Type::untyped);
  const unsigned size = length * type.size() / 8;
  if (size > texel_bytes) throw Error("a texel has at most 16 bytes");
  const llvm::StringRef boundary = e.take_any({"trap", "clamp", "zero"});
  Value* spare = e.scratch(texel_bytes, texel_alignment);
  ir.CreateStore(ir.getIntN(8 * size, 0), spare);
  Values arguments{spare, place.handle};
  arguments.append(place.indices());
  arguments.append({ir.getInt32(boundary == "clamp"), ir.getInt32(boundary == "zero")});
  Value* texel = e.call("descriptor_surface_" + llvm::Twine(size), ir.getPtrTy(), arguments);
  Values values = loads ? Values(length) : e.read_vector(1, type, length);
  for (unsigned i = 0; i < length; ++i) {
    Value* address = ir.CreateConstGEP1_32(e.type(type), texel, i);
    if (loads) {
      values[i] = ir.CreateLoad(e.type(type), address);
    } else {
      ir.CreateStore(values[i], address);
    }
  }
  if (loads) e.write_vector(0, values, type);
}

}  // namespace

void add_image_instructions(Table& table) {
  table.add({"tex"}, sample_texture);
  table.add({"tld4"}, gather_texels);
  table.add({"txq", "suq"}, query_image);
  table.add({"suld", "sust"}, access_surface);
}

}  // namespace cuferry::lowering::ptx
