// Libraries, which are modules that belong to no context.
#include "runtime/api/allocations.hpp"
#include "runtime/api/jit_options.hpp"
#include "runtime/api/module.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

CUmodule module_of(CUlibrary library) {
  const auto module = find<Module>(library);
  require(!module->context, Module::bad_handle);
  return handle_of(*module);
}

// For the current device, whichever of its contexts then uses it.
CUlibrary load_library(const ImageSource& source) {
  return static_cast<CUlibrary>(publish_resource(load_module(source, platform().open_session(device()))));
}

}  // namespace

// A library's own options only promise that the caller keeps things alive, of which no use is made.
void api::cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                            CUlibraryOption*, void**, unsigned) {
  require(library && is_addressable(image, 1));
  JitOptions jit(count, options, values);
  jit.with_logs(
      [&] { *library = load_library(jit.source(unwrap_image(image), std::nullopt, "the library in memory")); });
}

void api::cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values,
                                unsigned count, CUlibraryOption*, void**, unsigned) {
  require(library && path);
  JitOptions jit(count, options, values);
  const std::string bytes = read_module_file(path);
  jit.with_logs([&] { *library = load_library(jit.source(bytes.data(), bytes.size(), path)); });
}

// Queued launches hold the image themselves.
void api::cuLibraryUnload(CUlibrary library) { withdraw(*find<Module>(module_of(library))); }

void api::cuLibraryGetModule(CUmodule* module, CUlibrary library) { given(module) = module_of(library); }

void api::cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  CUfunction function = nullptr;
  api::cuModuleGetFunction(&function, module_of(library), name);
  given(kernel) = reinterpret_cast<CUkernel>(function);
}

void api::cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  api::cuModuleGetFunctionCount(count, module_of(library));
}

void api::cuLibraryEnumerateKernels(CUkernel* kernels, unsigned count, CUlibrary library) {
  api::cuModuleEnumerateFunctions(reinterpret_cast<CUfunction*>(kernels), count, module_of(library));
}

void api::cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  const auto module = find<Function>(kernel)->module.lock();
  require(module && module->handle && !module->context, cudaErrorSymbolNotFound);
  given(library) = static_cast<CUlibrary>(module->handle);
}

// No device has unified function pointers, so no library has such a function.
void api::cuLibraryGetUnifiedFunction(void** function, CUlibrary library, const char* name) {
  require(module_of(library) && function && name);
  fail(cudaErrorSymbolNotFound);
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

void api::cudaLibraryGetManaged(void** pointer, std::size_t* size, cudaLibrary_t library, const char* name) {
  CUdeviceptr address = 0;
  api::cuLibraryGetManaged(pointer ? &address : nullptr, size, library, name);
  if (pointer) *pointer = pointer_of(address);
}

void api::cudaLibraryGetUnifiedFunction(void** function, cudaLibrary_t library, const char* name) {
  api::cuLibraryGetUnifiedFunction(function, library, name);
}

void api::cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  api::cuLibraryGetKernelCount(count, library);
}

void api::cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count, cudaLibrary_t library) {
  api::cuLibraryEnumerateKernels(kernels, count, library);
}

}  // namespace cuferry::runtime
