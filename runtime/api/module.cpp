// Modules, and the driver API's functions for them.
#include "runtime/api/module.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/api/allocations.hpp"
#include "runtime/api/jit_options.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/api/texture_references.hpp"

namespace cuferry::runtime {
namespace {

CUmodule load_into_context(const ImageSource& source) {
  const auto context = healthy_context().shared_from_this();
  const auto module = load_module(source, context->session);
  module->context = context;
  return publish(module);
}

}  // namespace

Module::Module(std::shared_ptr<const Image> loaded)
    : image(std::move(loaded)), references(std::make_shared<References>()) {
  for (const Variable& variable : image->variables()) {
    variables.emplace(variable.name, variable);
    if (variable.constant) constant_bytes += variable.size;
    const auto kind = variable.managed ? Allocation::Kind::managed_variable : Allocation::Kind::variable;
    if (variable.size) add_allocation({kind, static_cast<char*>(variable.address), variable.size});
  }
}

Module::~Module() {
  for (const auto& [name, function] : functions) withdraw(*function);
  for (const auto& [name, variable] : variables) {
    if (variable.size && allocation_at(variable.address)) remove_allocation(variable.address);
  }
}

std::shared_ptr<Function> Module::find_function(const std::string& name) {
  if (const auto known = functions.find(name); known != functions.end()) return known->second;
  auto kernel = image->find_kernel(name);
  if (!kernel) return nullptr;

  const KernelBounds& bounds = kernel->bounds;
  const auto function = std::make_shared<Function>();
  cudaFuncAttributes& attributes = function->attributes;
  attributes.sharedSizeBytes = bounds.static_shared_bytes;
  attributes.constSizeBytes = constant_bytes;
  attributes.localSizeBytes = kernel->local_bytes;
  attributes.maxThreadsPerBlock = device().max_threads(bounds);
  attributes.numRegs = kernel->registers;
  attributes.ptxVersion = kernel->architecture;
  attributes.binaryVersion = device().capability;
  attributes.maxDynamicSharedSizeBytes = std::max<long>(0, device().shared_per_block - bounds.static_shared_bytes);
  attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  attributes.clusterDimMustBeSet = bounds.cluster.x != 0;
  attributes.requiredClusterWidth = bounds.cluster.x;
  attributes.requiredClusterHeight = bounds.cluster.y;
  attributes.requiredClusterDepth = bounds.cluster.z;
  function->kernel = std::move(kernel);
  function->module = weak_from_this();
  function->references = references;
  publish(function);
  return functions[name] = function;
}

const Variable* Module::find_variable(const std::string& name) const {
  const auto found = variables.find(name);
  return found == variables.end() ? nullptr : &found->second;
}

std::shared_ptr<Module> load_module(const ImageSource& source, std::shared_ptr<Session> session) {
  const auto load = [&] {
    const Unlocked unlocked;
    return platform().load(source, session.get());
  };
  return std::make_shared<Module>(load());
}

const char* unwrap_image(const void* data) {
  struct Wrapper {
    char magic[4];
    std::uint32_t version;
    const char* image;
  };
  const auto* text = static_cast<const char*>(data);
  return std::strncmp(text, "\xB1\x43\x62\x46", sizeof(Wrapper::magic)) == 0 ? static_cast<const Wrapper*>(data)->image
                                                                             : text;
}

std::string read_module_file(const char* path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path, "rbe"));
  require(file != nullptr, cudaErrorFileNotFound);
  std::string bytes;
  char piece[4096];
  while (!std::feof(file.get()) && !std::ferror(file.get()))
    bytes.append(piece, std::fread(piece, 1, sizeof piece, file.get()));
  require(!std::ferror(file.get()), cudaErrorFileNotFound);
  return bytes;
}

void api::cuModuleLoad(CUmodule* module, const char* path) {
  require(module && path);
  current_context();
  const std::string bytes = read_module_file(path);
  *module = load_into_context({bytes.data(), bytes.size(), path});
}

void api::cuModuleLoadData(CUmodule* module, const void* image) {
  require(module && is_addressable(image, 1));
  *module = load_into_context({unwrap_image(image), std::nullopt, "the module in memory"});
}

void api::cuModuleLoadFatBinary(CUmodule* module, const void* image) { api::cuModuleLoadData(module, image); }

void api::cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options,
                             void** values) {
  require(module && is_addressable(image, 1));
  JitOptions jit(count, options, values);
  jit.with_logs(
      [&] { *module = load_into_context(jit.source(unwrap_image(image), std::nullopt, "the module in memory")); });
}

void api::cuModuleUnload(CUmodule handle) {
  const auto module = find<Module>(handle);
  require(module->context != nullptr, cudaErrorNotPermitted);  // it is a library's
  withdraw(*module);
  wait_for_all_streams(*module->context);
  finish_waiting(*module->context);
}

void api::cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  require(function && name);
  const auto found = find<Module>(module)->find_function(name);
  require(found != nullptr, cudaErrorSymbolNotFound);
  *function = handle_of(*found);
}

void api::cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  given(count) = find<Module>(module)->image->kernel_names().size();
}

void api::cuModuleEnumerateFunctions(CUfunction* functions, unsigned count, CUmodule handle) {
  const auto module = find<Module>(handle);
  require(functions != nullptr);
  std::vector<std::string> names = module->image->kernel_names();
  std::ranges::sort(names);
  for (std::size_t i = 0; i < std::min<std::size_t>(count, names.size()); ++i)
    functions[i] = handle_of(*module->find_function(names[i]));
}

void api::cuFuncGetModule(CUmodule* handle, CUfunction function) {
  const auto module = find<Function>(function)->module.lock();
  require(module != nullptr, Function::bad_handle);
  require(handle != nullptr);
  if (!try_find<Module>(module->handle)) {
    // One of the program's own has no handle until it is asked for.
    module->handle = nullptr;
    module->context = current_context().shared_from_this();
  }
  *handle = publish(module);
}

void api::cuModuleGetGlobal(CUdeviceptr* address, std::size_t* size, CUmodule module, const char* name) {
  require(name && (address || size));
  const Variable* found = find<Module>(module)->find_variable(name);
  require(found != nullptr, cudaErrorSymbolNotFound);
  if (address) *address = reinterpret_cast<CUdeviceptr>(found->address);
  if (size) *size = found->size;
}

void api::cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) { given(mode) = CU_MODULE_LAZY_LOADING; }

}  // namespace cuferry::runtime
