// What a CUtensorMap holds. The runtime fills it in, and device code reads it and may rewrite fields. Compiled programs
// depend on this layout. Device code includes this file, and has no standard headers.
#pragma once

namespace cuferry::abi {

inline constexpr unsigned char tensor_map_version = 1;
inline constexpr unsigned max_tensor_rank = 5;

// With the values of CUtensorMapDataType.
enum class TensorType : unsigned char { u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32_ftz, tf32, tf32_ftz };

constexpr unsigned size_of(TensorType type) {
  using enum TensorType;
  if (type == u16 || type == f16 || type == bf16) return 2;
  return type == u8 ? 1 : type == u64 || type == s64 || type == f64 ? 8 : 4;
}

// What a bulk reduction does with each element. Only the compiler's own code passes these.
enum class TensorUpdate : unsigned { add, min, max, inc, dec, bit_and, bit_or, bit_xor };

// Dimension 0 is the innermost.
struct TensorMap {
  unsigned long address;
  unsigned char version;
  TensorType type;
  unsigned char rank;        // CUTLASS clears bit 5 of this byte, for a fault of some drivers, so that must stay unused
  unsigned char interleave;  // a unit of dimension 0 has 8 << interleave bytes, or is an element if this is 0
  unsigned char swizzle;     // the pattern spans 16 << swizzle bytes, unless this is 0
  unsigned char fills_with_nan;
  unsigned char is_im2col;
  unsigned char unused;
  unsigned long strides[max_tensor_rank - 1];  // in bytes, from dimension 1
  unsigned last[max_tensor_rank];              // the size less one
  unsigned box[max_tensor_rank];               // for im2col, the channels and then the pixels
  unsigned steps[max_tensor_rank];
  short lower[max_tensor_rank - 2];  // the corners of im2col's window, from dimension 1
  short upper[max_tensor_rank - 2];
  unsigned reserved[2];
};
static_assert(sizeof(TensorMap) == 128);

}  // namespace cuferry::abi
