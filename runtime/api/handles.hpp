// The objects that programs hold handles to. A handle is a number that is never used again, so a stale, foreign or
// made-up one is an error and never a wild pointer.
#pragma once

#include <memory>
#include <typeinfo>

#include "runtime/platform/error.hpp"

namespace cuferry::runtime {

struct Context;

struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  virtual ~Resource() = default;

  void* handle = nullptr;
  std::shared_ptr<Context> context;  // whose end withdraws the handle; null if it belongs to none
};

// Gives the resource a new handle, unless it has one, and keeps it alive until that is withdrawn.
void* publish_resource(std::shared_ptr<Resource> resource);
const std::shared_ptr<Resource>* find_resource(const void* handle);
void withdraw(const Resource& resource);
void withdraw_all(const Context& context);

// Each kind of resource names its Handle type, and the error for a bad one.
template <class T>
typename T::Handle handle_of(const T& resource) {
  return static_cast<typename T::Handle>(resource.handle);
}

template <class T>
typename T::Handle publish(const std::shared_ptr<T>& resource) {
  return static_cast<typename T::Handle>(publish_resource(resource));
}

template <class T>
std::shared_ptr<T> try_find(const void* handle) {
  const auto* found = find_resource(handle);
  const Resource* resource = found ? found->get() : nullptr;
  return resource && typeid(*resource) == typeid(T) ? std::static_pointer_cast<T>(*found) : nullptr;
}

template <class T>
std::shared_ptr<T> find(const void* handle) {
  auto resource = try_find<T>(handle);
  require(resource != nullptr, T::bad_handle);
  return resource;
}

}  // namespace cuferry::runtime
