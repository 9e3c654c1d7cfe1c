// Texture and surface references. On the device each is a variable that holds the handle of an object. A launch takes a
// snapshot of what its module's references stand for, and rewrites their records in its stream if that has changed.
#pragma once

#include "runtime/api/module.hpp"
#include "runtime/api/operation.hpp"
#include "runtime/api/texture.hpp"

namespace cuferry::runtime {

// One of the program's own, as compiled code announces it.
struct ReferenceDeclaration {
  std::string name;
  const void* on_host = nullptr;  // a textureReference, whose fields count at each launch, or a surfaceReference
  bool is_surface = false;
  bool normalizes = false;  // it has cudaReadModeNormalizedFloat
};

struct Reference final : Resource {
  using Handle = void*;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  void bind(const cudaResourceDesc& bound);
  // Its size is cut to what the allocation has.
  void bind_linear(const void* pointer, std::size_t size);

  ReferenceDeclaration declared;
  void* variable = nullptr;  // null if no device code has it

  std::optional<cudaResourceDesc> resource;
  __cuferry_texture levels{};  // as they were when it was bound: programs free what they have not unbound
  cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  CUDA_TEXTURE_DESC settings{};  // the driver API's

  std::shared_ptr<void> block;  // the device's copy of the record
  std::shared_ptr<std::string> latest, installed;
  std::shared_ptr<const Marker> installation;
};

// Those of one module.
struct References {
  References() = default;
  References(const References&) = delete;
  ~References();

  std::vector<Binding> bindings() const;

  std::map<std::string, std::shared_ptr<Reference>> by_name;
};

// Makes it, unless the module has it already.
std::shared_ptr<Reference> reference_in(Module& module, const ReferenceDeclaration& declaration);

void install(const Binding& binding, Stream& stream);

}  // namespace cuferry::runtime
