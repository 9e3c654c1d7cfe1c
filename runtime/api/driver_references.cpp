// The driver API's functions for texture and surface references.
#include <algorithm>

#include "runtime/api/allocations.hpp"
#include "runtime/api/driver_arrays.hpp"
#include "runtime/api/texture_references.hpp"

namespace cuferry::runtime {
namespace {

std::shared_ptr<Reference> reference_of(const void* handle, bool is_surface = false) {
  auto reference = find<Reference>(handle);
  require(reference->declared.is_surface == is_surface, Reference::bad_handle);
  return reference;
}

CUDA_TEXTURE_DESC& settings_of(CUtexref texture) { return reference_of(texture)->settings; }

const cudaResourceDesc& bound_to(const Reference& reference, cudaResourceType type) {
  require(reference.resource && reference.resource->resType == type);
  return *reference.resource;
}

// A module lists a reference as a variable of a handle's size.
void* reference_named(CUmodule handle, const char* name, bool is_surface) {
  const auto module = find<Module>(handle);
  const Variable* variable = module->find_variable(&given(name));
  require(variable && variable->size == sizeof(CUtexObject) && !variable->constant && !variable->managed,
          cudaErrorSymbolNotFound);
  const auto reference = reference_in(*module, {name, nullptr, is_surface});
  require(reference->declared.is_surface == is_surface, cudaErrorSymbolNotFound);
  return publish(reference);
}

}  // namespace

void api::cuModuleGetTexRef(CUtexref* texture, CUmodule module, const char* name) {
  given(texture) = static_cast<CUtexref>(reference_named(module, name, false));
}

void api::cuModuleGetSurfRef(CUsurfref* surface, CUmodule module, const char* name) {
  given(surface) = static_cast<CUsurfref>(reference_named(module, name, true));
}

void api::cuTexRefCreate(CUtexref* texture) {
  require(texture != nullptr);
  const auto reference = std::make_shared<Reference>();
  reference->context = current_context().shared_from_this();
  *texture = static_cast<CUtexref>(publish(reference));
}

void api::cuTexRefDestroy(CUtexref texture) { withdraw(*reference_of(texture)); }

void api::cuTexRefSetArray(CUtexref texture, CUarray array, unsigned flags) {
  require(flags <= CU_TRSA_OVERRIDE_FORMAT);
  reference_of(texture)->bind({cudaResourceTypeArray, {.array = {array_of(array)}}});
}

void api::cuTexRefGetArray(CUarray* array, CUtexref texture) {
  given(array) = reinterpret_cast<CUarray>(bound_to(*reference_of(texture), cudaResourceTypeArray).res.array.array);
}

void api::cuTexRefSetMipmappedArray(CUtexref texture, CUmipmappedArray mipmap, unsigned flags) {
  require(flags <= CU_TRSA_OVERRIDE_FORMAT);
  reference_of(texture)->bind(
      {cudaResourceTypeMipmappedArray, {.mipmap = {reinterpret_cast<cudaMipmappedArray_t>(mipmap)}}});
}

void api::cuTexRefGetMipmappedArray(CUmipmappedArray* mipmap, CUtexref texture) {
  given(mipmap) = reinterpret_cast<CUmipmappedArray>(
      bound_to(*reference_of(texture), cudaResourceTypeMipmappedArray).res.mipmap.mipmap);
}

void api::cuTexRefSetAddress(std::size_t* offset, CUtexref handle, CUdeviceptr address, std::size_t size) {
  const auto texture = reference_of(handle);
  address ? texture->bind_linear(pointer_of(address), size) : texture->resource.reset();
  if (offset) *offset = 0;
}

void api::cuTexRefSetAddress2D(CUtexref texture, const CUDA_ARRAY_DESCRIPTOR* shape, CUdeviceptr address,
                               std::size_t pitch) {
  cudaResourceDesc bound{cudaResourceTypePitch2D};
  bound.res.pitch2D = {pointer_of(address), channels_of(given(shape).Format, shape->NumChannels), shape->Width,
                       shape->Height, pitch};
  reference_of(texture)->bind(bound);
}

void api::cuTexRefSetAddress2D_v2(CUtexref texture, const CUDA_ARRAY_DESCRIPTOR* shape, CUdeviceptr address,
                                  std::size_t pitch) {
  api::cuTexRefSetAddress2D(texture, shape, address, pitch);
}

void api::cuTexRefGetAddress(CUdeviceptr* address, CUtexref handle) {
  const auto texture = reference_of(handle);
  require(texture->resource && texture->resource->resType >= cudaResourceTypeLinear);
  given(address) = address_of(texture->levels.__levels[0].__data);
}

// What is bound with a shape keeps the size of its texels.
void api::cuTexRefSetFormat(CUtexref handle, CUarray_format format, int count) {
  const auto texture = reference_of(handle);
  const TexelFormat texel(channels_of(format, count));
  const bool has_shape = texture->resource && texture->resource->resType != cudaResourceTypeLinear;
  if (!has_shape || texel.bytes() == TexelFormat(texture->format).bytes()) texture->format = texel.described;
}

void api::cuTexRefGetFormat(CUarray_format* format, int* count, CUtexref texture) {
  const TexelFormat texel(reference_of(texture)->format);
  if (format) *format = format_of(texel);
  if (count) *count = texel.channels;
}

void api::cuTexRefSetAddressMode(CUtexref texture, int axis, CUaddress_mode mode) {
  require(axis >= 0 && axis < 3 && static_cast<unsigned>(mode) <= CU_TR_ADDRESS_MODE_BORDER);
  settings_of(texture).addressMode[axis] = mode;
}

void api::cuTexRefGetAddressMode(CUaddress_mode* mode, CUtexref texture, int axis) {
  require(axis >= 0 && axis < 3);
  given(mode) = settings_of(texture).addressMode[axis];
}

void api::cuTexRefSetFilterMode(CUtexref texture, CUfilter_mode value) {
  require(static_cast<unsigned>(value) <= CU_TR_FILTER_MODE_LINEAR);
  settings_of(texture).filterMode = value;
}

void api::cuTexRefGetFilterMode(CUfilter_mode* value, CUtexref texture) {
  given(value) = settings_of(texture).filterMode;
}

void api::cuTexRefSetMipmapFilterMode(CUtexref texture, CUfilter_mode value) {
  require(static_cast<unsigned>(value) <= CU_TR_FILTER_MODE_LINEAR);
  settings_of(texture).mipmapFilterMode = value;
}

void api::cuTexRefGetMipmapFilterMode(CUfilter_mode* value, CUtexref texture) {
  given(value) = settings_of(texture).mipmapFilterMode;
}

void api::cuTexRefSetMipmapLevelBias(CUtexref texture, float value) { settings_of(texture).mipmapLevelBias = value; }

void api::cuTexRefGetMipmapLevelBias(float* value, CUtexref texture) {
  given(value) = settings_of(texture).mipmapLevelBias;
}

void api::cuTexRefSetFlags(CUtexref texture, unsigned value) { settings_of(texture).flags = value; }

void api::cuTexRefGetFlags(unsigned* value, CUtexref texture) { given(value) = settings_of(texture).flags; }

void api::cuTexRefSetMaxAnisotropy(CUtexref texture, unsigned value) { settings_of(texture).maxAnisotropy = value; }

void api::cuTexRefGetMaxAnisotropy(int* value, CUtexref texture) { given(value) = settings_of(texture).maxAnisotropy; }

void api::cuTexRefSetMipmapLevelClamp(CUtexref texture, float least, float most) {
  settings_of(texture).minMipmapLevelClamp = least;
  settings_of(texture).maxMipmapLevelClamp = most;
}

void api::cuTexRefGetMipmapLevelClamp(float* least, float* most, CUtexref texture) {
  given(least) = settings_of(texture).minMipmapLevelClamp;
  given(most) = settings_of(texture).maxMipmapLevelClamp;
}

void api::cuTexRefSetBorderColor(CUtexref texture, float* color) {
  std::copy_n(&given(color), 4, settings_of(texture).borderColor);
}

void api::cuTexRefGetBorderColor(float* color, CUtexref texture) {
  std::ranges::copy(settings_of(texture).borderColor, &given(color));
}

void api::cuSurfRefSetArray(CUsurfref surface, CUarray array, unsigned flags) {
  require(flags == 0);
  reference_of(surface, true)->bind({cudaResourceTypeArray, {.array = {array_of(array)}}});
}

void api::cuSurfRefGetArray(CUarray* array, CUsurfref surface) {
  given(array) =
      reinterpret_cast<CUarray>(bound_to(*reference_of(surface, true), cudaResourceTypeArray).res.array.array);
}

}  // namespace cuferry::runtime
