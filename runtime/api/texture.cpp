// Texture and surface objects. Each is the address of a record in device memory, which device code reads.
#include "runtime/api/texture.hpp"

#include "runtime/api/allocations.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

// Its handle is the record's address.
template <class Record>
struct ImageObject final : Resource {
  using Handle = void*;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  std::shared_ptr<void> record;
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  std::optional<cudaResourceViewDesc> view;
};
using Texture = ImageObject<__cuferry_texture>;
using Surface = ImageObject<__cuferry_image>;

__cuferry_image image_of(const Place& place, cudaExtent texels, const TexelFormat& format) {
  const auto side = [](std::size_t length) { return static_cast<int>(std::max<std::size_t>(length, 1)); };
  return {reinterpret_cast<unsigned char*>(place.address),
          place.row_pitch,
          place.slice_pitch,
          static_cast<int>(texels.width),
          side(texels.height),
          side(texels.depth),
          static_cast<int>(format.bytes())};
}

char* texel_memory(void* pointer, std::size_t alignment) {
  require(allocation_at(pointer) && reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0);
  return static_cast<char*>(pointer);
}

template <class Record>
unsigned long long make_object(const Record& record, const cudaResourceDesc& resource,
                               const cudaTextureDesc& sampling) {
  const auto object = std::make_shared<ImageObject<Record>>();
  object->context = healthy_context().shared_from_this();
  {
    const Unlocked unlocked;
    object->record = platform().upload(std::as_bytes(std::span(&record, 1)), object->context->ordinal);
  }
  object->handle = object->record.get();
  object->resource = resource;
  object->sampling = sampling;
  return reinterpret_cast<std::uintptr_t>(publish(object));
}

template <class Object>
std::shared_ptr<Object> find_object(unsigned long long handle) {
  return find<Object>(reinterpret_cast<void*>(handle));
}

// Programs destroy a texture right after the launch that reads it.
template <class Object>
void destroy_object(unsigned long long handle) {
  if (!handle) return;
  const auto object = find_object<Object>(handle);
  keep_for_queued_work(*object->context, object->record);
  withdraw(*object);
}

// Leaves only the view's levels and layers.
void narrow_to_view(__cuferry_texture& texture, const cudaResourceDesc& resource, const cudaResourceViewDesc& view) {
  require(resource.resType == cudaResourceTypeArray || resource.resType == cudaResourceTypeMipmappedArray);
  const auto array = resource.resType == cudaResourceTypeArray
                         ? find<Array>(resource.res.array.array)
                         : find<Mipmap>(resource.res.mipmap.mipmap)->levels.front();
  require(view.width == array->extent.width && view.height == array->extent.height &&
          view.depth == array->extent.depth);
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.lastMipmapLevel < unsigned(texture.__level_count));
  texture.__level_count = view.lastMipmapLevel - view.firstMipmapLevel + 1;
  std::shift_left(texture.__levels, texture.__levels + view.lastMipmapLevel + 1, view.firstMipmapLevel);
  if (!(array->flags & cudaArrayLayered)) return require(view.firstLayer == 0 && view.lastLayer == 0);
  const unsigned faces = array->flags & cudaArrayCubemap ? 6 : 1;
  require(view.firstLayer <= view.lastLayer && view.lastLayer < array->extent.depth / faces);
  for (__cuferry_image& level : std::span(texture.__levels, texture.__level_count)) {
    level.__data += view.firstLayer * faces * level.__slice_pitch;
    level.__depth = (view.lastLayer - view.firstLayer + 1) * faces;
  }
}

// An H200 rounds the limit down to one of these, and the higher it is, the less it blends mipmap levels.
void set_anisotropy(__cuferry_texture& texture, const cudaTextureDesc& sampling) {
  constexpr struct {
    short limit, slope;
  } steps[] = {{1, 4}, {2, 6}, {4, 7}, {6, 7}, {8, 8}, {10, 8}, {12, 8}, {16, 8}};
  auto chosen = steps[0];
  for (const auto step : steps) {
    if (static_cast<unsigned>(step.limit) <= sampling.maxAnisotropy) chosen = step;
  }
  texture.__max_anisotropy = chosen.limit;
  texture.__blend_slope = sampling.disableTrilinearOptimization ? steps[0].slope : chosen.slope;
}

}  // namespace

TexelFormat add_levels(__cuferry_texture& texture, const cudaResourceDesc& resource, std::size_t alignment) {
  const auto add = [&](const Place& place, cudaExtent texels, const TexelFormat& format) {
    texture.__levels[texture.__level_count++] = image_of(place, texels, format);
    return format;
  };
  const auto add_array = [&](const Array& array) { return add(array.place, array.extent, array.format); };
  const cudaDeviceProp limits = device().properties();
  switch (resource.resType) {
    case cudaResourceTypeArray:
      return add_array(*find<Array>(resource.res.array.array));
    case cudaResourceTypeMipmappedArray: {
      const auto mipmap = find<Mipmap>(resource.res.mipmap.mipmap);
      for (const auto& level : mipmap->levels) add_array(*level);
      return mipmap->levels.front()->format;
    }
    case cudaResourceTypeLinear: {
      const auto& linear = resource.res.linear;
      const TexelFormat format(linear.desc);
      const std::size_t width = linear.sizeInBytes / format.bytes();
      require(width <= std::size_t(limits.maxTexture1DLinear));
      return add({texel_memory(linear.devPtr, alignment), linear.sizeInBytes, linear.sizeInBytes}, {width, 0, 0},
                 format);
    }
    case cudaResourceTypePitch2D: {
      const auto& plane = resource.res.pitch2D;
      const TexelFormat format(plane.desc);
      require(plane.width > 0 && plane.width <= std::size_t(limits.maxTexture2DLinear[0]));
      require(plane.height > 0 && plane.height <= std::size_t(limits.maxTexture2DLinear[1]));
      require(plane.pitchInBytes % texture_pitch_alignment == 0 && plane.pitchInBytes >= plane.width * format.bytes());
      return add({texel_memory(plane.devPtr, alignment), plane.pitchInBytes, plane.pitchInBytes * plane.height},
                 {plane.width, plane.height, 0}, format);
    }
  }
  fail(cudaErrorInvalidValue);
}

void set_sampling(__cuferry_texture& texture, const cudaTextureDesc& sampling, const TexelFormat& format,
                  cudaResourceType type) {
  const bool integer = format.described.f != cudaChannelFormatKindFloat;
  const bool normalized = sampling.readMode == cudaReadModeNormalizedFloat;
  const bool filtered = sampling.filterMode == cudaFilterModeLinear && type != cudaResourceTypeLinear;
  const bool normalizable = integer && format.bits < 32;
  require(!filtered || !integer || (normalized && normalizable), cudaErrorInvalidFilterSetting);
  require(!normalized || normalizable, cudaErrorInvalidNormSetting);
  require(!sampling.seamlessCubemap || !filtered, cudaErrorNotSupported);

  texture.__channel_kind = format.described.f;
  texture.__channel_bits = format.bits;
  texture.__channel_count = format.channels;
  texture.__read_mode = sampling.readMode;
  std::copy_n(sampling.addressMode, 3, texture.__address_mode);
  texture.__filter_mode = sampling.filterMode;
  texture.__normalized_coordinates = sampling.normalizedCoords;
  texture.__srgb = sampling.sRGB;
  std::copy_n(sampling.borderColor, 4, texture.__border_color);
  texture.__mipmap_filter_mode = sampling.mipmapFilterMode;
  texture.__level_bias = sampling.mipmapLevelBias;
  texture.__min_level = sampling.minMipmapLevelClamp;
  texture.__max_level = sampling.maxMipmapLevelClamp;
  set_anisotropy(texture, sampling);
}

TexelFormat format_in_view(const cudaResourceViewDesc& view, const TexelFormat& stored) {
  if (view.format == cudaResViewFormatNone) return stored;
  require(static_cast<unsigned>(view.format) <= cudaResViewFormatUnsignedBlockCompressed7);
  require(view.format <= cudaResViewFormatFloat4, cudaErrorNotSupported);
  // Each type comes with 1, 2 and 4 channels: unsigned and signed for each size of integer, then half and float.
  const int type = (view.format - 1) / 3, count = 1 << (view.format - 1) % 3;
  const int bits = type < 6 ? 8 << type / 2 : 16 << (type - 6);
  const auto kind = type >= 6  ? cudaChannelFormatKindFloat
                    : type % 2 ? cudaChannelFormatKindSigned
                               : cudaChannelFormatKindUnsigned;
  const TexelFormat seen({bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind});
  require(seen.bytes() == stored.bytes());
  return seen;
}

void api::cudaDeviceGetTexture1DLinearMaxWidth(std::size_t* width, const cudaChannelFormatDesc* format, int ordinal) {
  [[maybe_unused]] const TexelFormat checked(given(format));
  given(width) = device(ordinal).properties().maxTexture1DLinear;
}

void api::cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                  const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  require(handle && resource && sampling);
  __cuferry_texture texture{};
  TexelFormat format = add_levels(texture, *resource);
  if (view) {
    format = format_in_view(*view, format);
    narrow_to_view(texture, *resource, *view);
  }
  set_sampling(texture, *sampling, format, resource->resType);
  *handle = make_object(texture, *resource, *sampling);
  if (view) find_object<Texture>(*handle)->view = *view;
}

void api::cudaDestroyTextureObject(cudaTextureObject_t texture) { destroy_object<Texture>(texture); }

void api::cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  given(resource) = find_object<Texture>(texture)->resource;
}

void api::cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  given(sampling) = find_object<Texture>(texture)->sampling;
}

void api::cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t texture) {
  const auto& found = find_object<Texture>(texture)->view;
  require(found.has_value());
  given(view) = *found;
}

void api::cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
  require(handle && given(resource).resType == cudaResourceTypeArray);
  const auto array = find<Array>(resource->res.array.array);
  *handle = make_object(image_of(array->place, array->extent, array->format), *resource, {});
}

void api::cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { destroy_object<Surface>(surface); }

void api::cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  given(resource) = find_object<Surface>(surface)->resource;
}

}  // namespace cuferry::runtime
