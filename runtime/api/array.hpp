// Arrays: rows of texels in ordinary device memory.
#pragma once

#include "runtime/api/context.hpp"

namespace cuferry::runtime {

struct TexelFormat {
  explicit TexelFormat(const cudaChannelFormatDesc& format);  // throws unless a texture can have it
  std::size_t bytes() const { return channels * bits / 8; }

  cudaChannelFormatDesc described;
  int channels = 0, bits = 0;
};

struct Array final : Resource {
  using Handle = cudaArray_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  explicit Array(const TexelFormat& format) : format(format) {}

  // The extent with a width in bytes, and 1 for a dimension that the array lacks.
  cudaExtent box() const {
    return {extent.width * format.bytes(), std::max<std::size_t>(extent.height, 1),
            std::max<std::size_t>(extent.depth, 1)};
  }

  TexelFormat format;
  cudaExtent extent{};
  unsigned flags = 0;
  Place place;
  bool is_level = false;
};

struct Mipmap final : Resource {
  using Handle = cudaMipmappedArray_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  std::vector<std::shared_ptr<Array>> levels;
};

}  // namespace cuferry::runtime
