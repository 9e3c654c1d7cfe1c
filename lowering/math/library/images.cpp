// PTX's instructions for textures and surfaces, over the sampler that CUDA's own functions use.
#include <cuferry/device/surfaces.h>
#include <cuferry/device/textures.h>

namespace cuferry::library {
namespace {

using Handle = unsigned long long;
using Address = void*;
using Texel = __cuferry::Texel<4>;

const __cuferry_texture& texture_at(Handle handle) { return *reinterpret_cast<const __cuferry_texture*>(handle); }

template <int Size>
void* surface_bytes(void* spare, Handle handle, int x, int y, int z, int clamps, int drops) {
  const auto mode = clamps != 0 ? cudaBoundaryModeClamp : drops != 0 ? cudaBoundaryModeZero : cudaBoundaryModeTrap;
  void* element = __cuferry::surface_element<typename __cuferry::UnsignedOfSize<Size>::type>(handle, x, y, z, mode);
  return element ? element : spare;
}

}  // namespace

extern "C" {

// `on_image` turns a gradient into a step on the image.
#define SAMPLERS(shape, dimensions, on_image, ...)                                                                    \
  void __cuferry_descriptor_sample_##shape(Texel* texel, Handle handle, float x, float y, float z, int layer) {       \
    *texel = __cuferry::sample_level<dimensions, 4>(texture_at(handle), 0, __VA_ARGS__);                              \
  }                                                                                                                   \
  void __cuferry_descriptor_level_##shape(Texel* texel, Handle handle, float x, float y, float z, int layer,          \
                                          float detail) {                                                             \
    *texel = __cuferry::sample_mipmap<dimensions, 4>(texture_at(handle), {detail}, __VA_ARGS__);                      \
  }                                                                                                                   \
  void __cuferry_descriptor_grad_##shape(Texel* texel, Handle handle, float x, float y, float z, int layer, float ax, \
                                         float ay, float az, float bx, float by, float bz) {                          \
    const float4 along_x{ax, ay, az, 0}, along_y{bx, by, bz, 0};                                                      \
    const auto footprint =                                                                                            \
        __cuferry::footprint_of<dimensions>(texture_at(handle), on_image(along_x), on_image(along_y));                \
    *texel = __cuferry::sample_mipmap<dimensions, 4>(texture_at(handle), footprint, __VA_ARGS__);                     \
  }
#define ON_CUBE(step) __cuferry::step_on_cube(texture_at(handle), x, y, z, step)
SAMPLERS(1, 1, __cuferry::as_step, {{x, y, z}, layer})
SAMPLERS(2, 2, __cuferry::as_step, {{x, y, z}, layer})
SAMPLERS(3, 3, __cuferry::as_step, {{x, y, z}, layer})
SAMPLERS(cube, 2, ON_CUBE, __cuferry::place_on_cube(texture_at(handle), x, y, z, layer))

void __cuferry_descriptor_fetch(Texel* texel, Handle handle, unsigned x, unsigned y, unsigned z) {
  const __cuferry_image& image = texture_at(handle).__levels[0];
  const bool inside = x < unsigned(image.__width) && y < unsigned(image.__height) && z < unsigned(image.__depth);
  *texel = inside ? __cuferry::texel_at<4>(texture_at(handle), image, x, y, z) : Texel{};
}

void __cuferry_descriptor_gather(uint4* texels, Handle handle, float x, float y, int channel) {
  *texels = __cuferry::gather_channel<uint4>(texture_at(handle), x, y, channel);
}

int __cuferry_descriptor_extent(Handle handle, int is_texture, int axis) {
  const __cuferry_image& image =
      is_texture != 0 ? texture_at(handle).__levels[0] : *reinterpret_cast<const __cuferry_image*>(handle);
  return axis == 0 ? image.__width : axis == 1 ? image.__height : image.__depth;
}

#define SURFACE(size)                                                                                      \
  Address __cuferry_descriptor_surface_##size(void* spare, Handle handle, int x, int y, int z, int clamps, \
                                              int drops) {                                                 \
    return surface_bytes<size>(spare, handle, x, y, z, clamps, drops);                                     \
  }
SURFACE(1)
SURFACE(2)
SURFACE(4)
SURFACE(8)
SURFACE(16)

}  // extern "C"

}  // namespace cuferry::library
