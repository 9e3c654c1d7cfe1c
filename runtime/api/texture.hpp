// The records from which device code samples a texture.
#pragma once

#include "runtime/api/array.hpp"
#include "runtime/include/cuferry/image_layout.h"

namespace cuferry::runtime {

// Fills in where the texels are, and returns their format. Linear memory must start at a multiple of `alignment`.
TexelFormat add_levels(__cuferry_texture& texture, const cudaResourceDesc& resource,
                       std::size_t alignment = allocation_alignment);
void set_sampling(__cuferry_texture& texture, const cudaTextureDesc& sampling, const TexelFormat& format,
                  cudaResourceType type);

TexelFormat format_in_view(const cudaResourceViewDesc& view, const TexelFormat& stored);

}  // namespace cuferry::runtime
