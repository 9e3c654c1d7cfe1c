// The driver API's functions that make tensor maps. They refuse what CUDA 13.0 refuses on an H200, which differs from
// the manual: an interleaved box needs rows of whole 16 bytes too, and may have any swizzle.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "abi/tensor_map.h"
#include "runtime/api/call.hpp"
#include "runtime/api/functions.hpp"

namespace cuferry::runtime {
namespace {

using abi::TensorMap;

static_assert(sizeof(TensorMap) == sizeof(CUtensorMap));
static_assert(static_cast<int>(abi::TensorType::tf32_ftz) == CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ);

// A multiprocessor's shared memory.
constexpr std::uint64_t max_box_bytes = 228 * 1024;

struct TensorOptions {
  unsigned type, interleave, swizzle, promotion, fill;
};

bool is_from_one_to(std::uint64_t value, std::uint64_t most) { return value >= 1 && value <= most; }

unsigned tensor_alignment(const TensorMap& map) { return map.interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16; }

void require_map_address(const CUtensorMap* map) { require(map && reinterpret_cast<std::uintptr_t>(map) % 64 == 0); }

void set_tensor_address(TensorMap& map, const void* address) {
  map.address = reinterpret_cast<std::uintptr_t>(address);
  require(map.address % tensor_alignment(map) == 0);
}

// All but the box.
TensorMap describe_tensor(const TensorOptions& options, unsigned rank, const void* address, const cuuint64_t* sizes,
                          const cuuint64_t* strides, const cuuint32_t* steps) {
  require(options.type <= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ && options.interleave <= CU_TENSOR_MAP_INTERLEAVE_32B &&
          options.swizzle <= CU_TENSOR_MAP_SWIZZLE_128B && options.promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
  require(options.fill <= (options.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 ? 1U : 0U));
  require(is_from_one_to(rank, abi::max_tensor_rank) && (options.interleave == 0 || rank >= 3));
  require(sizes && steps && (strides || rank == 1));
  TensorMap map{};
  map.version = abi::tensor_map_version;
  map.type = static_cast<abi::TensorType>(options.type);
  map.rank = rank;
  map.interleave = options.interleave;
  map.swizzle = options.swizzle;
  map.fills_with_nan = options.fill;
  set_tensor_address(map, address);
  for (unsigned d = 0; d < rank; ++d) {
    require(is_from_one_to(sizes[d], std::uint64_t{1} << 32) && is_from_one_to(steps[d], 8));
    map.last[d] = sizes[d] - 1;
    map.steps[d] = steps[d];
    if (d == 0) continue;
    require(strides[d - 1] % tensor_alignment(map) == 0 && strides[d - 1] < std::uint64_t{1} << 40);
    map.strides[d - 1] = strides[d - 1];
  }
  return map;
}

void store_map(CUtensorMap* destination, const TensorMap& map, std::uint64_t rows) {
  require_map_address(destination);
  require(is_from_one_to(map.box[0], 256));
  const unsigned row_bytes = map.box[0] * size_of(map.type);
  require(row_bytes % 16 == 0 && row_bytes * rows <= max_box_bytes);
  require(map.swizzle == 0 || map.interleave != 0 || row_bytes <= 16U << map.swizzle);
  std::memcpy(destination, &map, sizeof map);
}

}  // namespace

void api::cuTensorMapEncodeTiled(CUtensorMap* destination, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                 const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                 const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                 CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  TensorMap map = describe_tensor({type, interleave, swizzle, promotion, fill}, rank, address, sizes, strides, steps);
  require(box != nullptr);
  std::copy_n(box, rank, map.box);
  std::uint64_t rows = 1;
  for (unsigned d = 1; d < rank; ++d) {
    require(is_from_one_to(box[d], 256));
    rows *= (box[d] + steps[d] - 1) / steps[d];
  }
  store_map(destination, map, rows);
}

void api::cuTensorMapEncodeIm2col(CUtensorMap* destination, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                  const cuuint64_t* sizes, const cuuint64_t* strides, const int* lower,
                                  const int* upper, cuuint32_t channels, cuuint32_t pixels, const cuuint32_t* steps,
                                  CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                  CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  TensorMap map = describe_tensor({type, interleave, swizzle, promotion, fill}, rank, address, sizes, strides, steps);
  require(rank >= 3 && lower && upper && is_from_one_to(pixels, 1024));
  map.is_im2col = 1;
  map.box[0] = channels;
  map.box[1] = pixels;
  // A corner's numbers share 16 bits.
  const int limit = 1 << (16 / (rank - 2) - 1);
  for (unsigned d = 0; d < rank - 2; ++d) {
    for (const int corner : {lower[d], upper[d]}) require(corner >= -limit && corner < limit);
    require(static_cast<std::int64_t>(sizes[d + 1]) + upper[d] > lower[d]);
    map.lower[d] = lower[d];
    map.upper[d] = upper[d];
  }
  store_map(destination, map, pixels);
}

void api::cuTensorMapReplaceAddress(CUtensorMap* destination, void* address) {
  require_map_address(destination);
  TensorMap map;
  std::memcpy(&map, destination, sizeof map);
  set_tensor_address(map, address);
  std::memcpy(destination, &map, sizeof map);
}

}  // namespace cuferry::runtime
