// The table of handles.
#include "runtime/api/handles.hpp"

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

struct Handles {
  std::unordered_map<const void*, std::shared_ptr<Resource>> resources;
  // They look like aligned pointers, from a part of the address space where Linux puts nothing.
  std::uintptr_t next = 0x2cf0'0000'0000;
};

}  // namespace

void* publish_resource(std::shared_ptr<Resource> resource) {
  auto& handles = immortal<Handles>();
  if (!resource->handle) resource->handle = reinterpret_cast<void*>(handles.next += alignof(std::max_align_t));
  void* handle = resource->handle;
  handles.resources.emplace(handle, std::move(resource));
  return handle;
}

const std::shared_ptr<Resource>* find_resource(const void* handle) {
  const auto& resources = immortal<Handles>().resources;
  const auto found = resources.find(handle);
  return found == resources.end() ? nullptr : &found->second;
}

// The resource dies after it has left the table, since its destructor may withdraw others.
void withdraw(const Resource& resource) { immortal<Handles>().resources.extract(resource.handle); }

void withdraw_all(const Context& context) {
  std::vector<std::shared_ptr<Resource>> owned;
  for (const auto& [handle, resource] : immortal<Handles>().resources) {
    if (resource->context.get() == &context) owned.push_back(resource);
  }
  for (const auto& resource : owned) withdraw(*resource);
}

}  // namespace cuferry::runtime
