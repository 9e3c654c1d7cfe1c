// The driver API's functions for arrays, and for texture and surface objects, in terms of the runtime API's.
#include "runtime/api/driver_arrays.hpp"

#include <algorithm>

#include "runtime/api/allocations.hpp"
#include "runtime/api/texture.hpp"

namespace cuferry::runtime {
namespace {

// Also gives the format of the resource's texels.
std::pair<cudaResourceDesc, cudaChannelFormatDesc> resource_of(const CUDA_RESOURCE_DESC& described) {
  cudaResourceDesc resource{static_cast<cudaResourceType>(described.resType)};
  if (described.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& linear = described.res.linear;
    resource.res.linear = {pointer_of(linear.devPtr), channels_of(linear.format, linear.numChannels),
                           linear.sizeInBytes};
    return {resource, resource.res.linear.desc};
  }
  if (described.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& plane = described.res.pitch2D;
    resource.res.pitch2D = {pointer_of(plane.devPtr), channels_of(plane.format, plane.numChannels), plane.width,
                            plane.height, plane.pitchInBytes};
    return {resource, resource.res.pitch2D.desc};
  }
  if (described.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    const auto mipmap = find<Mipmap>(described.res.mipmap.hMipmappedArray);
    resource.res.mipmap.mipmap = handle_of(*mipmap);
    return {resource, mipmap->levels.front()->format.described};
  }
  resource.res.array.array = array_of(described.res.array.hArray);
  return {resource, find<Array>(resource.res.array.array)->format.described};
}

CUDA_RESOURCE_DESC driver_resource(const cudaResourceDesc& resource) {
  CUDA_RESOURCE_DESC described{static_cast<CUresourcetype>(resource.resType)};
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    const TexelFormat format(linear.desc);
    described.res.linear = {address_of(linear.devPtr), format_of(format), unsigned(format.channels),
                            linear.sizeInBytes};
  } else if (resource.resType == cudaResourceTypePitch2D) {
    const auto& plane = resource.res.pitch2D;
    const TexelFormat format(plane.desc);
    described.res.pitch2D = {
        address_of(plane.devPtr), format_of(format), unsigned(format.channels), plane.width, plane.height,
        plane.pitchInBytes};
  } else if (resource.resType == cudaResourceTypeMipmappedArray) {
    described.res.mipmap.hMipmappedArray = reinterpret_cast<CUmipmappedArray>(resource.res.mipmap.mipmap);
  } else {
    described.res.array.hArray = reinterpret_cast<CUarray>(resource.res.array.array);
  }
  return described;
}

}  // namespace

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
  int bits = format == CU_AD_FORMAT_HALF ? 16 : 32;
  cudaChannelFormatKind kind = cudaChannelFormatKindFloat;
  if (format >= CU_AD_FORMAT_UNSIGNED_INT8 && format <= CU_AD_FORMAT_UNSIGNED_INT32) {
    bits = 8 << (format - CU_AD_FORMAT_UNSIGNED_INT8);
    kind = cudaChannelFormatKindUnsigned;
  } else if (format >= CU_AD_FORMAT_SIGNED_INT8 && format <= CU_AD_FORMAT_SIGNED_INT32) {
    bits = 8 << (format - CU_AD_FORMAT_SIGNED_INT8);
    kind = cudaChannelFormatKindSigned;
  } else {
    require(format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT);
  }
  require(count >= 1 && count <= 4);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

CUarray_format format_of(const TexelFormat& format) {
  if (format.described.f == cudaChannelFormatKindFloat)
    return format.bits == 16 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
  const int of_bytes =
      format.described.f == cudaChannelFormatKindSigned ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8;
  return static_cast<CUarray_format>(of_bytes + format.bits / 16);
}

cudaTextureDesc sampling_of(const CUDA_TEXTURE_DESC& s, const cudaChannelFormatDesc& format) {
  const bool promoted = !(s.flags & CU_TRSF_READ_AS_INTEGER) && format.f != cudaChannelFormatKindFloat && format.x < 32;
  cudaTextureDesc sampling{};
  std::ranges::transform(s.addressMode, sampling.addressMode,
                         [](int mode) { return static_cast<cudaTextureAddressMode>(mode); });
  sampling.filterMode = static_cast<cudaTextureFilterMode>(s.filterMode);
  sampling.readMode = promoted ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.sRGB = (s.flags & CU_TRSF_SRGB) != 0;
  std::ranges::copy(s.borderColor, sampling.borderColor);
  sampling.normalizedCoords = (s.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  sampling.mipmapFilterMode = static_cast<cudaTextureFilterMode>(s.mipmapFilterMode);
  sampling.mipmapLevelBias = s.mipmapLevelBias;
  sampling.minMipmapLevelClamp = s.minMipmapLevelClamp;
  sampling.maxMipmapLevelClamp = s.maxMipmapLevelClamp;
  sampling.maxAnisotropy = s.maxAnisotropy;
  sampling.disableTrilinearOptimization = (s.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) != 0;
  sampling.seamlessCubemap = (s.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
  return sampling;
}

void api::cuDeviceGetTexture1DLinearMaxWidth(std::size_t* width, CUarray_format format, unsigned count,
                                             CUdevice ordinal) {
  const cudaChannelFormatDesc channels = channels_of(format, count);
  api::cudaDeviceGetTexture1DLinearMaxWidth(width, &channels, ordinal);
}

void api::cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray handle) {
  const auto array = find<Array>(handle);
  const auto [width, height, depth] = array->extent;
  given(shape) = {width, height, depth, format_of(array->format), unsigned(array->format.channels), array->flags};
}

void api::cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR whole;
  api::cuArray3DGetDescriptor(&whole, array);
  require(whole.Depth == 0);
  given(shape) = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
}

void api::cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels) {
  require(mipmap && shape);
  const cudaChannelFormatDesc format = channels_of(shape->Format, shape->NumChannels);
  cudaMipmappedArray_t made = nullptr;
  api::cudaMallocMipmappedArray(&made, &format, {shape->Width, shape->Height, shape->Depth}, levels, shape->Flags);
  *mipmap = reinterpret_cast<CUmipmappedArray>(made);
}

void api::cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  require(array && shape);
  const cudaChannelFormatDesc format = channels_of(shape->Format, shape->NumChannels);
  cudaArray_t made = nullptr;
  api::cudaMalloc3DArray(&made, &format, {shape->Width, shape->Height, shape->Depth}, shape->Flags);
  *array = reinterpret_cast<CUarray>(made);
}

void api::cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  const CUDA_ARRAY3D_DESCRIPTOR flat{given(shape).Width, shape->Height, 0, shape->Format, shape->NumChannels, 0};
  api::cuArray3DCreate(array, &flat);
}

void api::cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* described,
                            const CUDA_TEXTURE_DESC* settings, const CUDA_RESOURCE_VIEW_DESC* view) {
  const auto [resource, format] = resource_of(given(described));
  std::optional<cudaResourceViewDesc> seen;
  if (view) {
    seen = {static_cast<cudaResourceViewFormat>(view->format),
            view->width,
            view->height,
            view->depth,
            view->firstMipmapLevel,
            view->lastMipmapLevel,
            view->firstLayer,
            view->lastLayer};
  }
  const cudaTextureDesc sampling =
      sampling_of(given(settings), seen ? format_in_view(*seen, TexelFormat(format)).described : format);
  api::cudaCreateTextureObject(texture, &resource, &sampling, seen ? &*seen : nullptr);
}

void api::cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* described) {
  const cudaResourceDesc resource = resource_of(given(described)).first;
  api::cudaCreateSurfaceObject(surface, &resource);
}

void api::cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* described, CUtexObject texture) {
  cudaResourceDesc resource{};
  api::cudaGetTextureObjectResourceDesc(&resource, texture);
  given(described) = driver_resource(resource);
}

void api::cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* described, CUsurfObject surface) {
  cudaResourceDesc resource{};
  api::cudaGetSurfaceObjectResourceDesc(&resource, surface);
  given(described) = driver_resource(resource);
}

void api::cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* settings, CUtexObject texture) {
  CUDA_RESOURCE_DESC resource{};
  api::cuTexObjectGetResourceDesc(&resource, texture);
  const bool is_integer = resource_of(resource).second.f != cudaChannelFormatKindFloat;
  cudaTextureDesc s{};
  api::cudaGetTextureObjectTextureDesc(&s, texture);
  const unsigned flags = (is_integer && s.readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                         (s.normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) | (s.sRGB ? CU_TRSF_SRGB : 0) |
                         (s.disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
                         (s.seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0);
  given(settings) = {{},
                     static_cast<CUfilter_mode>(s.filterMode),
                     flags,
                     s.maxAnisotropy,
                     static_cast<CUfilter_mode>(s.mipmapFilterMode),
                     s.mipmapLevelBias,
                     s.minMipmapLevelClamp,
                     s.maxMipmapLevelClamp};
  std::ranges::transform(s.addressMode, settings->addressMode,
                         [](int mode) { return static_cast<CUaddress_mode>(mode); });
  std::ranges::copy(s.borderColor, settings->borderColor);
}

void api::cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC* view, CUtexObject texture) {
  cudaResourceViewDesc seen{};
  api::cudaGetTextureObjectResourceViewDesc(&seen, texture);
  given(view) = {static_cast<CUresourceViewFormat>(seen.format),
                 seen.width,
                 seen.height,
                 seen.depth,
                 seen.firstMipmapLevel,
                 seen.lastMipmapLevel,
                 seen.firstLayer,
                 seen.lastLayer};
}

}  // namespace cuferry::runtime
