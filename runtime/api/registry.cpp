// The calls with which compiled code announces its module, kernels and variables, before main or inside dlopen.
#include "runtime/api/registry.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>

#include "runtime/api/allocations.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/api/texture_references.hpp"

namespace cuferry::runtime {

struct Registration final : Resource {
  using Handle = void*;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  const char* image = nullptr;
  std::vector<const void*> host_addresses;
  std::vector<ReferenceDeclaration> references;
  std::vector<std::weak_ptr<Context>> users;
  std::map<int, cudaError_t> failures;  // by device, so that each message is printed once

  // The host holds the addresses of managed variables, so a module with some is loaded for good, and every
  // context has it or an instance of it.
  std::shared_ptr<Module> permanent;
  std::vector<std::pair<void*, std::string>> initial_values;  // of its other variables
};

namespace {

struct Symbol {
  std::shared_ptr<Registration> registration;
  std::string name;
};

struct Registry {
  std::unordered_map<const void*, Symbol> kernels, variables, references;
  std::map<const void*, const char*> images;  // by handle, which is the order of registration
};

const void* key_of(void** handle) { return static_cast<const void*>(handle); }

std::shared_ptr<Module> instance_of(const std::shared_ptr<Module>& permanent, std::shared_ptr<Session> session) {
  const auto instantiate = [&] {
    const Unlocked unlocked;
    return permanent->image->instance_for(*session);
  };
  auto image = instantiate();
  return image == permanent->image ? permanent : std::make_shared<Module>(std::move(image));
}

std::shared_ptr<Module> load(Registration& registration, const Context* context) {
  const int ordinal = context ? context->ordinal : cudaInvalidDeviceId;
  for (const int place : {cudaInvalidDeviceId, ordinal}) {
    if (registration.failures.contains(place)) fail(registration.failures.at(place));
  }
  try {
    if (context && registration.permanent) return instance_of(registration.permanent, context->session);
    return load_module({registration.image, std::nullopt, "the program's device code"},
                       context ? context->session : nullptr);
  } catch (const Error& error) {
    // Memory may be found at another try.
    if (error.code != cudaErrorMemoryAllocation || !context) registration.failures[ordinal] = error.code;
    throw;
  }
}

void load_permanently(Registration& registration) {
  if (registration.permanent) return;
  registration.permanent = load(registration, nullptr);
  for (const auto& [name, variable] : registration.permanent->variables) {
    if (variable.managed) continue;
    std::string_view bytes(static_cast<const char*>(variable.address), variable.size);
    registration.initial_values.emplace_back(variable.address, bytes.substr(0, bytes.find_last_not_of('\0') + 1));
  }
}

void restore_initial_values(const Registration& registration) {
  for (const auto& [address, bytes] : registration.initial_values) {
    const Allocation* variable = allocation_at(address);
    if (!variable) continue;
    std::string value = bytes;
    value.resize(variable->size);
    // A variable that never changes may be in read-only memory.
    if (std::memcmp(address, value.data(), value.size()) != 0) value.copy(variable->begin, value.size());
  }
}

std::shared_ptr<Module> module_in(const std::shared_ptr<Context>& context,
                                  const std::shared_ptr<Registration>& registration) {
  if (const auto known = context->modules.find(registration.get()); known != context->modules.end())
    return known->second;
  const auto module = load(*registration, context.get());
  require(context->active(), cudaErrorContextIsDestroyed);
  std::erase_if(registration->users, [&](const auto& user) { return user.expired() || user.lock() == context; });
  registration->users.push_back(context);
  for (const auto& declaration : registration->references) reference_in(*module, declaration);
  // Another thread may have loaded it meanwhile.
  return context->modules.try_emplace(registration.get(), module).first->second;
}

void add_symbol(std::unordered_map<const void*, Symbol>& symbols, void** handle, const void* address,
                const char* name) {
  const auto registration = find<Registration>(key_of(handle));
  // Files that instantiate one template share its host symbol, and the first one's device code serves.
  if (symbols.try_emplace(address, Symbol{registration, name}).second) registration->host_addresses.push_back(address);
}

void add_reference(void** handle, const ReferenceDeclaration& declaration) {
  find<Registration>(key_of(handle))->references.push_back(declaration);
  add_symbol(immortal<Registry>().references, handle, declaration.on_host, declaration.name.c_str());
}

bool is_in_main_program(const void* address) {
  const Unlocked unlocked;
  Dl_info unused;
  link_map* object = nullptr;
  return !dladdr1(address, &unused, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) || !*object->l_name;
}

void unregister(void** handle) {
  const auto registration = try_find<Registration>(key_of(handle));
  if (!registration) return;
  for (const auto& user : registration->users) {
    if (const auto context = user.lock(); context && context->active()) context->session->flush_output();
  }
  // The program is never unloaded, and destructors that run after this call may still launch its kernels.
  if (is_in_main_program(registration->image)) return;

  auto& registry = immortal<Registry>();
  for (const void* address : registration->host_addresses) {
    registry.kernels.erase(address);
    registry.variables.erase(address);
    registry.references.erase(address);
  }
  for (const auto& user : registration->users) {
    const auto context = user.lock();
    if (!context) continue;
    for (const void* address : registration->host_addresses) context->functions.erase(address);
    // Queued copies may name its variables, and the process may be exiting, so nothing waits for them.
    if (const auto module = context->modules.extract(registration.get())) {
      keep_for_queued_work(*context, std::const_pointer_cast<Image>(module.mapped()->image));
    }
  }
  registry.images.erase(registration->handle);
  withdraw(*registration);
}

}  // namespace

std::vector<const char*> registered_images() {
  std::vector<const char*> images;
  for (const auto& [handle, image] : immortal<Registry>().images) images.push_back(image);
  return images;
}

void forget_registered_modules(Context& context) {
  context.functions.clear();
  for (const auto& [registration, module] : std::exchange(context.modules, {})) {
    if (!context.primary || module != registration->permanent) continue;
    restore_initial_values(*registration);
    module->references->by_name.clear();
  }
}

std::shared_ptr<Function> find_kernel(const void* kernel) {
  Context& context = current_context();
  if (const auto known = context.functions.find(kernel); known != context.functions.end()) return known->second;
  if (auto function = try_find<Function>(kernel)) return function;
  require(!this_thread().call.driver, Function::bad_handle);

  const auto& kernels = immortal<Registry>().kernels;
  require(kernels.contains(kernel), kernel ? Function::bad_handle : cudaErrorInvalidDeviceFunction);
  const Symbol symbol = kernels.at(kernel);
  auto function = module_in(context.shared_from_this(), symbol.registration)->find_function(symbol.name);
  if (!function) fail(cudaErrorInvalidDeviceFunction, "kernel " + symbol.name + " was not compiled for the device");
  return context.functions[kernel] = function;
}

Variable find_symbol(const void* address) {
  Context& context = current_context();
  const auto& variables = immortal<Registry>().variables;
  require(variables.contains(address), cudaErrorInvalidSymbol);
  const Symbol symbol = variables.at(address);
  const Variable* variable = module_in(context.shared_from_this(), symbol.registration)->find_variable(symbol.name);
  if (const auto& permanent = symbol.registration->permanent; permanent && !variable)
    variable = permanent->find_variable(symbol.name);
  require(variable != nullptr, cudaErrorInvalidSymbol);
  return *variable;
}

std::shared_ptr<Reference> find_reference(const void* on_host, bool is_surface) {
  Context& context = healthy_context();
  const cudaError_t unknown = is_surface ? cudaErrorInvalidSurface : cudaErrorInvalidTexture;
  const auto& references = immortal<Registry>().references;
  require(references.contains(on_host), unknown);
  const Symbol symbol = references.at(on_host);
  auto reference = module_in(context.shared_from_this(), symbol.registration)->references->by_name.at(symbol.name);
  require(reference->declared.is_surface == is_surface, unknown);
  return reference;
}

void** api::__cudaRegisterFatBinary(void* wrapper) {
  void** handle = nullptr;
  run_call({}, [&] {
    const auto registration = std::make_shared<Registration>();
    registration->image = unwrap_image(wrapper);
    handle = static_cast<void**>(publish(registration));
    immortal<Registry>().images[registration->handle] = registration->image;
  });
  return handle;
}

// Loading waits for the first use, and more objects of a device link may still register.
void api::__cudaRegisterFatBinaryEnd(void**) {}

void api::__cudaUnregisterFatBinary(void** handle) {
  run_call({}, [&] { unregister(handle); });
}

void api::__cudaRegisterFunction(void** handle, const char* stub, char*, const char* name, int, uint3*, uint3*, dim3*,
                                 dim3*, int*) {
  run_call({}, [&] { add_symbol(immortal<Registry>().kernels, handle, stub, name); });
}

void api::__cudaRegisterVar(void** handle, char* shadow, char*, const char* name, int, std::size_t, int, int) {
  run_call({}, [&] { add_symbol(immortal<Registry>().variables, handle, shadow, name); });
}

void api::__cudaRegisterTexture(void** handle, const void* on_host, const void*, const char* name, int, int normalizes,
                                int) {
  run_call({}, [&] { add_reference(handle, {name, on_host, false, normalizes != 0}); });
}

void api::__cudaRegisterSurface(void** handle, const void* on_host, const void*, const char* name, int, int) {
  run_call({}, [&] { add_reference(handle, {name, on_host, true}); });
}

void api::__cudaRegisterManagedVar(void** handle, void** pointer, char*, const char* name, int, std::size_t, int, int) {
  run_call({}, [&] {
    const auto registration = find<Registration>(key_of(handle));
    load_permanently(*registration);
    const Variable* variable = registration->permanent->find_variable(name);
    if (!variable)
      fail(cudaErrorInvalidSymbol, std::string("managed variable ") + name + " was not compiled for the device");
    *pointer = variable->address;
    add_symbol(immortal<Registry>().variables, handle, variable->address, name);
  });
}

// Registering a managed variable has done the work already.
char api::__cudaInitModule(void** handle) {
  return run_call({}, [&] {
           require(find<Registration>(key_of(handle))->failures.empty(), cudaErrorSharedObjectInitFailed);
         }) == cudaSuccess;
}

void api::cudaGetSymbolAddress(void** pointer, const void* symbol) { given(pointer) = find_symbol(symbol).address; }

void api::cudaGetSymbolSize(std::size_t* size, const void* symbol) { given(size) = find_symbol(symbol).size; }

}  // namespace cuferry::runtime
