// Libraries, which are modules that belong to no context, and the run-time linker's functions.
#include "runtime/api/allocations.hpp"
#include "runtime/api/module.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

struct Link final : Resource {
  using Handle = CUlinkState;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  std::string image;
};

CUmodule module_of(CUlibrary library) {
  const auto module = find<Module>(library);
  require(!module->context, Module::bad_handle);
  return handle_of(*module);
}

// For the current device, whichever of its contexts then uses it.
std::shared_ptr<Module> load_apart(const ImageSource& source) {
  return load_module(source, platform().open_session(device()));
}

CUlibrary load_library(const ImageSource& source) {
  return static_cast<CUlibrary>(publish_resource(load_apart(source)));
}

// This toolkit's modules are linked already, and the runtime has no compiler with which to join two.
void add_input(CUlinkState state, CUjitInputType type, std::string bytes, const std::string& name) {
  const auto link = find<Link>(state);
  require(static_cast<unsigned>(type) < CU_JIT_NUM_INPUT_TYPES);
  if (type > CU_JIT_INPUT_FATBINARY || !link->image.empty()) {
    fail(cudaErrorNotSupported,
         name + " cannot be linked at run time, where only one whole module is taken; link it with nvcc -dlink");
  }
  // A text's size may count its terminator.
  load_apart({bytes.c_str(), type == CU_JIT_INPUT_PTX ? std::min(bytes.find('\0'), bytes.size()) : bytes.size(), name});
  link->image = std::move(bytes);
}

}  // namespace

void api::cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
  require(state != nullptr);
  const auto link = std::make_shared<Link>();
  link->context = healthy_context().shared_from_this();
  answer_compiler_options(count, options, values);
  *state = publish(link);
}

void api::cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, std::size_t size, const char* name,
                        unsigned count, CUjit_option* options, void** values) {
  require(size > 0 && is_addressable(data, size));
  answer_compiler_options(count, options, values);
  add_input(state, type, {static_cast<const char*>(data), size}, name && *name ? name : "the module in memory");
}

void api::cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned count, CUjit_option* options,
                        void** values) {
  answer_compiler_options(count, options, values);
  add_input(state, type, read_module_file(&given(path)), path);
}

void api::cuLinkComplete(CUlinkState state, void** image, std::size_t* size) {
  std::string& bytes = find<Link>(state)->image;
  require(!bytes.empty());
  given(image) = bytes.data();
  if (size) *size = bytes.size();
}

void api::cuLinkDestroy(CUlinkState state) { withdraw(*find<Link>(state)); }

// A library's own options only promise that the caller keeps things alive, of which no use is made.
void api::cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                            CUlibraryOption*, void**, unsigned) {
  require(library && is_addressable(image, 1));
  answer_compiler_options(count, options, values);
  *library = load_library({unwrap_image(image), std::nullopt, "the library in memory"});
}

void api::cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values,
                                unsigned count, CUlibraryOption*, void**, unsigned) {
  require(library && path);
  answer_compiler_options(count, options, values);
  const std::string bytes = read_module_file(path);
  *library = load_library({bytes.data(), bytes.size(), path});
}

// Queued launches hold the image themselves.
void api::cuLibraryUnload(CUlibrary library) { withdraw(*find<Module>(module_of(library))); }

void api::cuLibraryGetModule(CUmodule* module, CUlibrary library) { given(module) = module_of(library); }

void api::cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  CUfunction function = nullptr;
  api::cuModuleGetFunction(&function, module_of(library), name);
  given(kernel) = reinterpret_cast<CUkernel>(function);
}

void api::cuLibraryGetGlobal(CUdeviceptr* address, std::size_t* size, CUlibrary library, const char* name) {
  api::cuModuleGetGlobal(address, size, module_of(library), name);
}

void api::cuLibraryGetManaged(CUdeviceptr* address, std::size_t* size, CUlibrary library, const char* name) {
  const Variable* variable = find<Module>(library)->find_variable(&given(name));
  require(variable && variable->managed, cudaErrorSymbolNotFound);
  api::cuLibraryGetGlobal(address, size, library, name);
}

void api::cuKernelGetName(const char** name, CUkernel kernel) { api::cudaFuncGetName(name, kernel); }

void api::cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice ordinal) {
  require_device(ordinal);
  api::cuFuncGetAttribute(value, attribute, reinterpret_cast<CUfunction>(kernel));
}

void api::cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice ordinal) {
  require_device(ordinal);
  api::cuFuncSetAttribute(reinterpret_cast<CUfunction>(kernel), attribute, value);
}

void api::cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* options, void** values,
                              unsigned count, cudaLibraryOption*, void**, unsigned) {
  api::cuLibraryLoadData(library, image, reinterpret_cast<CUjit_option*>(options), values, count, nullptr, nullptr, 0);
}

void api::cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* options, void** values,
                                  unsigned count, cudaLibraryOption*, void**, unsigned) {
  api::cuLibraryLoadFromFile(library, path, reinterpret_cast<CUjit_option*>(options), values, count, nullptr, nullptr,
                             0);
}

void api::cudaLibraryUnload(cudaLibrary_t library) { api::cuLibraryUnload(library); }

void api::cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  api::cuLibraryGetKernel(kernel, library, name);
}

void api::cudaLibraryGetGlobal(void** pointer, std::size_t* size, cudaLibrary_t library, const char* name) {
  CUdeviceptr address = 0;
  api::cuLibraryGetGlobal(pointer ? &address : nullptr, size, library, name);
  if (pointer) *pointer = pointer_of(address);
}

}  // namespace cuferry::runtime
