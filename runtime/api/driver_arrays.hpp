// The driver API's words for arrays and textures, and the runtime API's.
#pragma once

#include "runtime/api/array.hpp"

namespace cuferry::runtime {

inline cudaArray_t array_of(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count);
CUarray_format format_of(const TexelFormat& format);
cudaTextureDesc sampling_of(const CUDA_TEXTURE_DESC& settings, const cudaChannelFormatDesc& format);

}  // namespace cuferry::runtime
