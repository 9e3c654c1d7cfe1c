// What a reference stands for at a launch, and the runtime API's functions that bind one.
#include "runtime/api/texture_references.hpp"

#include <cstring>

#include "runtime/api/allocations.hpp"
#include "runtime/api/driver_arrays.hpp"
#include "runtime/api/registry.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

struct ReferenceRecord {
  __cuferry_texture texture;    // its first level serves as a surface's record
  unsigned char no_texels[16];  // what an unbound reference reads
};

cudaTextureDesc current_sampling(const Reference& reference) {
  if (reference.declared.is_surface) return {};
  if (!reference.declared.on_host) return sampling_of(reference.settings, reference.format);
  const auto& t = *static_cast<const textureReference*>(reference.declared.on_host);
  return {.addressMode = {t.addressMode[0], t.addressMode[1], t.addressMode[2]},
          .filterMode = t.filterMode,
          .readMode = reference.declared.normalizes ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
          .sRGB = t.sRGB,
          .normalizedCoords = t.normalized,
          .maxAnisotropy = t.maxAnisotropy,
          .mipmapFilterMode = t.mipmapFilterMode,
          .mipmapLevelBias = t.mipmapLevelBias,
          .minMipmapLevelClamp = t.minMipmapLevelClamp,
          .maxMipmapLevelClamp = t.maxMipmapLevelClamp,
          .disableTrilinearOptimization = t.disableTrilinearOptimization};
}

std::string current_record(const Reference& reference) {
  ReferenceRecord record;
  std::memset(&record, 0, sizeof record);
  __cuferry_image& first = record.texture.__levels[0];
  const TexelFormat format(reference.format);
  if (reference.resource) {
    std::memcpy(&record.texture, &reference.levels, sizeof record.texture);
    // The driver API may set the format after the address.
    if (reference.resource->resType == cudaResourceTypeLinear) {
      first.__texel_size = format.bytes();
      first.__width = std::min<std::size_t>(reference.resource->res.linear.sizeInBytes / format.bytes(), INT_MAX);
    }
    set_sampling(record.texture, current_sampling(reference), format, reference.resource->resType);
  } else {
    record.texture.__level_count = 1;
    first = {static_cast<ReferenceRecord*>(reference.block.get())->no_texels, 0, 0, 1, 1, 1, sizeof record.no_texels};
    set_sampling(record.texture, {}, format, cudaResourceTypeArray);
  }
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

void write_in_order(Stream& stream, void* to, const std::shared_ptr<std::string>& bytes) {
  const std::size_t size = bytes->size();
  submit(stream, Copy{{static_cast<char*>(to), size, size},
                      {bytes->data(), size, size},
                      {size, 1, 1},
                      cudaMemcpyHostToDevice,
                      true,
                      bytes});
}

std::shared_ptr<Reference> find_texture(const void* texture) { return find_reference(texture, false); }

// A binding whose settings are bad leaves the texture unbound.
void check_binding(Reference& texture, std::size_t* offset) {
  __cuferry_texture unused{};
  const auto resource = std::exchange(texture.resource, std::nullopt);
  set_sampling(unused, current_sampling(texture), TexelFormat(texture.format), resource->resType);
  texture.resource = resource;
  // Texels are read from wherever they start.
  if (offset) *offset = 0;
}

}  // namespace

void Reference::bind(const cudaResourceDesc& bound) {
  __cuferry_texture found;
  std::memset(&found, 0, sizeof found);
  format = add_levels(found, bound, 1).described;
  std::memcpy(&levels, &found, sizeof levels);
  resource = bound;
}

void Reference::bind_linear(const void* pointer, std::size_t size) {
  const Allocation* found = allocation_at(pointer);
  require(found != nullptr);
  if (!spans(*found, pointer, size)) size = found->end() - static_cast<const char*>(pointer);
  cudaResourceDesc bound{cudaResourceTypeLinear};
  bound.res.linear = {const_cast<void*>(pointer), format, 0};
  bind(bound);
  resource->res.linear.sizeInBytes = size;
}

References::~References() {
  for (const auto& [name, reference] : by_name) withdraw(*reference);
}

std::vector<Binding> References::bindings() const {
  std::vector<Binding> all;
  for (const auto& [name, reference] : by_name) {
    if (!reference->variable) continue;
    if (!reference->block)
      reference->block = platform().allocate(sizeof(ReferenceRecord), Residence::device, current_ordinal());
    std::string record = current_record(*reference);
    if (!reference->latest || *reference->latest != record)
      reference->latest = std::make_shared<std::string>(std::move(record));
    all.push_back({reference, reference->latest});
  }
  return all;
}

std::shared_ptr<Reference> reference_in(Module& module, const ReferenceDeclaration& declaration) {
  auto& reference = module.references->by_name[declaration.name];
  if (reference) return reference;
  reference = std::make_shared<Reference>();
  reference->declared = declaration;
  if (const Variable* variable = module.find_variable(declaration.name)) reference->variable = variable->address;
  return reference;
}

void install(const Binding& binding, Stream& stream) {
  Reference& reference = *binding.reference;
  if (reference.installed && *reference.installed == *binding.record) {
    if (!reference.installation->reached()) await(stream, reference.installation);
    return;
  }
  if (reference.installed) {
    // Launches in any stream may still read the old record.
    follow_all_work(stream, *stream.context);
  } else {
    auto& texture = static_cast<ReferenceRecord*>(reference.block.get())->texture;
    const CUdeviceptr object = reference.declared.is_surface ? address_of(texture.__levels) : address_of(&texture);
    write_in_order(stream, reference.variable,
                   std::make_shared<std::string>(reinterpret_cast<const char*>(&object), sizeof object));
  }
  write_in_order(stream, reference.block.get(), binding.record);
  reference.installed = binding.record;
  reference.installation = stream.queue->mark();
}

void api::cudaBindTexture(std::size_t* offset, const textureReference* handle, const void* pointer,
                          const cudaChannelFormatDesc* format, std::size_t size) {
  const auto texture = find_texture(handle);
  texture->resource.reset();
  texture->format = TexelFormat(given(format)).described;
  if (offset) *offset = 0;
  if (!pointer) return;
  texture->bind_linear(pointer, size);
  check_binding(*texture, offset);
}

void api::cudaBindTexture2D(std::size_t* offset, const textureReference* handle, const void* pointer,
                            const cudaChannelFormatDesc* format, std::size_t width, std::size_t height,
                            std::size_t pitch) {
  const auto texture = find_texture(handle);
  cudaResourceDesc bound{cudaResourceTypePitch2D};
  bound.res.pitch2D = {const_cast<void*>(pointer), given(format), width, height, pitch};
  texture->bind(bound);
  check_binding(*texture, offset);
}

// An array has its own format.
void api::cudaBindTextureToArray(const textureReference* handle, cudaArray_const_t array,
                                 const cudaChannelFormatDesc*) {
  const auto texture = find_texture(handle);
  texture->bind({cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}});
  check_binding(*texture, nullptr);
}

void api::cudaBindTextureToMipmappedArray(const textureReference* handle, cudaMipmappedArray_const_t mipmap,
                                          const cudaChannelFormatDesc*) {
  const auto texture = find_texture(handle);
  texture->bind({cudaResourceTypeMipmappedArray, {.mipmap = {const_cast<cudaMipmappedArray_t>(mipmap)}}});
  check_binding(*texture, nullptr);
}

void api::cudaUnbindTexture(const textureReference* texture) { find_texture(texture)->resource.reset(); }

void api::cudaGetTextureAlignmentOffset(std::size_t* offset, const textureReference* texture) {
  require(find_texture(texture)->resource.has_value(), cudaErrorInvalidTextureBinding);
  given(offset) = 0;
}

void api::cudaGetTextureReference(const textureReference** texture, const void* symbol) {
  find_texture(symbol);
  given(texture) = static_cast<const textureReference*>(symbol);
}

void api::cudaBindSurfaceToArray(const surfaceReference* surface, cudaArray_const_t array,
                                 const cudaChannelFormatDesc*) {
  find_reference(surface, true)->bind({cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}});
}

void api::cudaGetSurfaceReference(const surfaceReference** surface, const void* symbol) {
  find_reference(symbol, true);
  given(surface) = static_cast<const surfaceReference*>(symbol);
}

}  // namespace cuferry::runtime
