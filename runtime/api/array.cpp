// The runtime API's functions that make and describe arrays.
#include "runtime/api/array.hpp"

#include <algorithm>
#include <bit>

#include "runtime/api/allocations.hpp"

namespace cuferry::runtime {
namespace {

constexpr int cube_faces = 6;

bool has_layers(unsigned flags) { return flags & (cudaArrayLayered | cudaArrayCubemap); }

void require_shape(cudaExtent extent, unsigned flags) {
  require(!(flags & (cudaArraySparse | cudaArrayDeferredMapping)), cudaErrorNotSupported);
  require(extent.width > 0 && flags < 2 * cudaArrayTextureGather);
  const auto within = [&](std::size_t width, std::size_t height, std::size_t depth) {
    return extent.width <= width && extent.height <= height && extent.depth <= depth;
  };
  const cudaDeviceProp limits = device().properties();
  if (flags & cudaArrayCubemap) {
    require(extent.width == extent.height &&
            (flags & cudaArrayLayered ? extent.depth % cube_faces == 0 : extent.depth == cube_faces));
  }
  if (has_layers(flags)) {
    const int* most = limits.maxTexture2DLayered;
    require(extent.depth > 0 && within(most[0], most[1], most[2] * (flags & cudaArrayCubemap ? cube_faces : 1)));
  } else if (extent.depth > 0) {
    const int *most = limits.maxTexture3D, *other = limits.maxTexture3DAlt;
    require(extent.height > 0 && (within(most[0], most[1], most[2]) || within(other[0], other[1], other[2])));
  } else {
    require(within(limits.maxTexture2D[0], limits.maxTexture2D[1], 0));
  }
}

std::shared_ptr<Array> make_array(const TexelFormat& format, cudaExtent extent, unsigned flags) {
  auto array = std::make_shared<Array>(format);
  array->context = current_context().shared_from_this();
  array->extent = extent;
  array->flags = flags;
  const cudaExtent box = array->box();
  const std::size_t slice = box.width * box.height;
  array->place = {static_cast<char*>(allocate(slice * box.depth, Allocation::Kind::array)), box.width, slice};
  return array;
}

void free_array(const Array& array) {
  withdraw(array);
  remove_allocation(array.place.address);
}

}  // namespace

TexelFormat::TexelFormat(const cudaChannelFormatDesc& format) : described(format), bits(format.x) {
  const int widths[] = {format.x, format.y, format.z, format.w};
  while (channels < 4 && widths[channels] == bits) ++channels;
  const bool even = std::all_of(widths + channels, widths + 4, [](int width) { return width == 0; });
  const bool integer = format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  const bool sized = bits == 16 || bits == 32 || (bits == 8 && integer);
  require(even && channels != 3 && sized && (integer || format.f == cudaChannelFormatKindFloat),
          cudaErrorInvalidChannelDescriptor);
}

cudaChannelFormatDesc api::cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

void api::cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                            unsigned flags) {
  given(array) = nullptr;
  const TexelFormat texel(given(format));
  require_shape(extent, flags);
  *array = publish(make_array(texel, extent, flags));
}

void api::cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, std::size_t width,
                          std::size_t height, unsigned flags) {
  api::cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

void api::cudaFreeArray(cudaArray_t handle) {
  if (!handle) return;
  const auto array = find<Array>(handle);
  require(!array->is_level);
  array->context->synchronize();
  free_array(*array);
}

void api::cudaMallocMipmappedArray(cudaMipmappedArray_t* handle, const cudaChannelFormatDesc* format, cudaExtent extent,
                                   unsigned levels, unsigned flags) {
  given(handle) = nullptr;
  const TexelFormat texel(given(format));
  require_shape(extent, flags);
  const std::size_t longest = std::max({extent.width, extent.height, has_layers(flags) ? 0 : extent.depth});
  levels = std::clamp<unsigned>(levels, 1, std::bit_width(longest));
  const auto halve = [](std::size_t& side) { side -= side > 1 ? (side + 1) / 2 : 0; };
  const auto mipmap = std::make_shared<Mipmap>();
  mipmap->context = current_context().shared_from_this();
  try {
    while (mipmap->levels.size() < levels) {
      mipmap->levels.push_back(make_array(texel, extent, flags));
      mipmap->levels.back()->is_level = true;
      halve(extent.width);
      halve(extent.height);
      if (!has_layers(flags)) halve(extent.depth);
    }
  } catch (const Error&) {
    for (const auto& level : mipmap->levels) free_array(*level);
    throw;
  }
  *handle = publish(mipmap);
}

void api::cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t handle, unsigned level) {
  const auto mipmap = find<Mipmap>(handle);
  require(array && level < mipmap->levels.size());
  *array = publish(mipmap->levels[level]);
}

void api::cudaFreeMipmappedArray(cudaMipmappedArray_t handle) {
  if (!handle) return;
  const auto mipmap = find<Mipmap>(handle);
  mipmap->context->synchronize();
  withdraw(*mipmap);
  for (const auto& level : mipmap->levels) free_array(*level);
}

void api::cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
  const auto array = find<Array>(handle);
  if (format) *format = array->format.described;
  if (extent) *extent = array->extent;
  if (flags) *flags = array->flags;
}

void api::cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  given(format) = find<Array>(array)->format.described;
}

}  // namespace cuferry::runtime
