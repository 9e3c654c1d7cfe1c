// Bulk copies and reductions between shared memory and a tensor, with the results measured on an NVIDIA H200.
// They are long, and one thread calls them for a whole tile, so they stay out of line.
#include "abi/tensor_map.h"
#include "lowering/math/library/format.hpp"

extern "C" {
[[noreturn]] void __cuferry_trap();
void* __cuferry_from_shared(unsigned offset);
unsigned __cuferry_ptx_to_bfloat(float value);
}

namespace cuferry::library {
namespace {

using abi::TensorMap;
using abi::TensorType;
using abi::TensorUpdate;
using u16 = unsigned short;

// The hardware moves and swizzles pieces of this size.
struct alignas(16) Chunk {
  u32 words[4];
};
constexpr u32 chunk_bytes = sizeof(Chunk);

// Where a copy starts, and for im2col what is added to each pixel's place.
struct Start {
  int at[abi::max_tensor_rank];
  u32 offsets[abi::max_tensor_rank - 2];
};

// The rows of a box, in the order in which they lie in shared memory.
class Rows {
 public:
  Rows(const TensorMap& map, const Start& start) : map_(map), start_(start) {
    for (u32 d = 1; d < abi::max_tensor_rank; ++d) at_[d] = start.at[d];
  }

  // Null outside the tensor.
  char* address() const {
    u64 address = map_.address;
    for (u32 d = 1; d < map_.rank; ++d) {
      const u64 index = at_[d] + (d + 1 < map_.rank ? start_.offsets[d - 1] : 0);
      if (index > map_.last[d]) return nullptr;
      address += index * map_.strides[d - 1];
    }
    return reinterpret_cast<char*>(address);
  }

  bool advance() { return map_.is_im2col != 0 ? advance_pixel() : advance_in_box(); }

 private:
  // In an interleaved tensor, the dimension before the last counts groups of channels, of which a copy takes one.
  bool advance_in_box() {
    for (u32 d = 1; d < map_.rank; ++d) {
      if (map_.interleave != 0 && d + 2 == map_.rank) continue;
      at_[d] += map_.steps[d];
      if (at_[d] < start_.at[d] + i64{map_.box[d]}) return true;
      at_[d] = start_.at[d];
    }
    return false;
  }

  bool advance_pixel() {
    for (u32 d = 1; d < map_.rank; ++d) {
      at_[d] += map_.steps[d];
      if (d + 1 == map_.rank || at_[d] <= i64{map_.last[d]} + map_.upper[d - 1]) break;
      at_[d] = map_.lower[d - 1];
    }
    return ++pixels_ < map_.box[1];
  }

  const TensorMap& map_;
  const Start& start_;
  i64 at_[abi::max_tensor_rank];
  u32 pixels_ = 0;
};

// Calls visit(chunk in shared memory, chunk in the tensor, how many of its bytes lie in the tensor), and returns the
// bytes in the box. What a GPU calls an illegal instruction traps.
template <class Visit>
u32 for_each_chunk(const TensorMap& map, u32 form, u32 shared, const Start& start, Visit visit) {
  const u32 unit = map.interleave != 0 ? 8U << map.interleave : size_of(map.type);
  const i64 first = i64{start.at[0]} * unit;
  bool has_steps = true;
  for (u32 d = 0; d < (form & 7); ++d) has_steps &= map.steps[d] != 0;
  if (map.version != abi::tensor_map_version || form != map.rank + 8U * map.is_im2col || first % chunk_bytes != 0 ||
      !has_steps || (map.is_im2col != 0 && map.interleave != 0)) {
    __cuferry_trap();
  }
  const u32 step = map.interleave != 0 ? map.steps[0] : 1;
  const u32 row_bytes = (map.box[0] + step - 1) / step * unit;
  const u32 pitch = map.swizzle != 0 && map.interleave == 0 ? chunk_bytes << map.swizzle : row_bytes;
  const i64 end = (i64{map.last[0]} + 1) * unit;
  const u32 pattern = (1U << map.swizzle) - 1;
  Rows rows(map, start);
  u32 total = 0;
  do {
    char* row = rows.address();
    for (u32 done = 0; done < row_bytes; done += chunk_bytes) {
      const i64 offset = first + done + (done & -unit) * (step - 1);
      const i64 inside = !row || offset < 0 || offset >= end ? 0 : end - offset;
      const u32 place = (shared + done) ^ ((shared + done) >> 7 & pattern) << 4;
      visit(*static_cast<Chunk*>(__cuferry_from_shared(place)), inside > 0 ? row + offset : nullptr,
            inside < chunk_bytes ? u32(inside) : chunk_bytes);
    }
    shared += pitch;
    total += row_bytes;
  } while (rows.advance());
  return total;
}

u32 rounded_to_tf32(u32 bits) {
  return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fffe000 : (bits + 0xfff + (bits >> 13 & 1)) & 0xffffe000;
}

void load_chunk(const TensorMap& map, Chunk& chunk, const char* from, u32 inside) {
  if (inside == chunk_bytes) {
    chunk = *reinterpret_cast<const Chunk*>(from);
  } else {
    for (u32& word : chunk.words) word = map.fills_with_nan != 0 ? 0x7ff77ff7 : 0;
    for (u32 i = 0; i < inside; ++i) reinterpret_cast<char*>(&chunk)[i] = from[i];
  }
  if (map.type != TensorType::tf32 && map.type != TensorType::tf32_ftz) return;
  for (u32 i = 0; i < inside / 4; ++i) chunk.words[i] = rounded_to_tf32(chunk.words[i]);
}

template <class T>
T combined(TensorUpdate update, T old, T value) {
  const bool holds_nan = __builtin_isnan(double(old));
  if (update == TensorUpdate::min) return value < old || holds_nan ? value : old;
  if (update == TensorUpdate::max) return value > old || holds_nan ? value : old;
  if constexpr (__is_integral(T)) {
    if (update == TensorUpdate::inc) return old >= value ? 0 : old + 1;
    if (update == TensorUpdate::dec) return old == 0 || old > value ? value : old - 1;
    if (update == TensorUpdate::bit_and) return old & value;
    if (update == TensorUpdate::bit_or) return old | value;
    if (update == TensorUpdate::bit_xor) return old ^ value;
    return T(u64(old) + u64(value));
  }
  return old + value;
}

template <class T, class Word>
Word combined_as(TensorUpdate update, Word old, Word value) {
  return __builtin_bit_cast(Word, combined(update, __builtin_bit_cast(T, old), __builtin_bit_cast(T, value)));
}

u16 combined_halves(TensorType type, TensorUpdate update, u16 old, u16 value) {
  if (type == TensorType::u16) return combined(update, old, value);
  if (type == TensorType::bf16) {
    return __cuferry_ptx_to_bfloat(
        __builtin_bit_cast(float, combined_as<float>(update, u32{old} << 16, u32{value} << 16)));
  }
  const auto widened = [](u16 bits) { return float(__builtin_bit_cast(_Float16, bits)); };
  const float result = combined(update, widened(old), widened(value));
  return __builtin_isnan(result) ? 0x7fff : __builtin_bit_cast(u16, _Float16(result));
}

u32 combined_words(TensorType type, TensorUpdate update, u32 old, u32 value) {
  const auto flushed = [](u32 bits) { return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits; };
  if (size_of(type) == 2) {
    return combined_halves(type, update, old, value) | u32{combined_halves(type, update, old >> 16, value >> 16)} << 16;
  }
  if (type == TensorType::u32) return combined(update, old, value);
  if (type == TensorType::s32) return combined_as<int>(update, old, value);
  if (type == TensorType::f32 || type == TensorType::tf32) return combined_as<float>(update, old, value);
  return flushed(combined_as<float>(update, flushed(old), flushed(value)));
}

u64 combined_longs(TensorType type, TensorUpdate update, u64 old, u64 value) {
  if (type == TensorType::u64) return combined(update, old, value);
  if (type == TensorType::s64) return combined_as<i64>(update, old, value);
  if (type == TensorType::f64) return combined_as<double>(update, old, value);
  return combined_words(type, update, old, value) | u64{combined_words(type, update, old >> 32, value >> 32)} << 32;
}

// Eight bytes at a time are atomic, and so is each element in them.
void reduce_bytes(void* to, const void* from, u32 size, TensorType type, TensorUpdate update) {
  if (type == TensorType::u8) __cuferry_trap();
#pragma nounroll
  for (u32 i = 0; i < size / 8; ++i) {
    u64* target = static_cast<u64*>(to) + i;
    u64 old = __atomic_load_n(target, __ATOMIC_RELAXED);
    const u64 value = static_cast<const u64*>(from)[i];
    while (!__atomic_compare_exchange_n(target, &old, combined_longs(type, update, old, value), false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
  }
}

}  // namespace

// `form` is the rank that the instruction names, and 8 more for im2col. A store does not stop inside a chunk, and so
// may write to the padding after a row.
extern "C" {

[[gnu::noinline]] u32 __cuferry_descriptor_tensor_load(const TensorMap* map, u32 form, u32 shared, const Start* start) {
  return for_each_chunk(*map, form, shared, *start,
                        [&](Chunk& chunk, const char* from, u32 inside) { load_chunk(*map, chunk, from, inside); });
}

[[gnu::noinline]] void __cuferry_descriptor_tensor_store(const TensorMap* map, u32 form, u32 shared,
                                                         const Start* start) {
  for_each_chunk(*map, form, shared, *start, [](const Chunk& chunk, char* to, u32) {
    if (to) *reinterpret_cast<Chunk*>(to) = chunk;
  });
}

[[gnu::noinline]] void __cuferry_descriptor_reduce(void* to, const void* from, u32 size, u32 type,
                                                   TensorUpdate update) {
  reduce_bytes(to, from, size, TensorType(type), update);
}

[[gnu::noinline]] void __cuferry_descriptor_tensor_reduce(const TensorMap* map, u32 form, u32 shared,
                                                          const Start* start, TensorUpdate update) {
  for_each_chunk(*map, form, shared, *start, [&](const Chunk& chunk, char* to, u32) {
    if (to) __cuferry_descriptor_reduce(to, &chunk, chunk_bytes, u32(map->type), update);
  });
}

}  // extern "C"

}  // namespace cuferry::library
