// The map of allocations.
#include "runtime/api/allocations.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <map>

#include "runtime/api/capture.hpp"
#include "runtime/api/pool.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

using Allocations = std::map<const void*, Allocation>;

}  // namespace

void add_allocation(Allocation allocation) {
  const void* begin = allocation.begin;
  immortal<Allocations>().insert_or_assign(begin, std::move(allocation));
}

Allocation remove_allocation(const void* begin) {
  auto entry = immortal<Allocations>().extract(begin);
  require(!entry.empty());
  return std::move(entry.mapped());
}

void free_allocations(const Context& context) {
  std::erase_if(immortal<Allocations>(), [&](const auto& entry) { return entry.second.context == &context; });
}

Allocation* allocation_at(const void* address) {
  auto& allocations = immortal<Allocations>();
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return nullptr;
  Allocation& candidate = (--after)->second;
  return address < candidate.end() ? &candidate : nullptr;
}

bool overlaps_allocation(const void* begin, std::size_t size) {
  const auto& allocations = immortal<Allocations>();
  const auto next = allocations.lower_bound(begin);
  return allocation_at(begin) ||
         (next != allocations.end() && std::size_t(next->second.begin - static_cast<const char*>(begin)) < size);
}

bool spans(const Allocation& first, const void* begin, std::size_t size, cudaMemAccessFlags access) {
  const auto reaches_end = [&](const Allocation& part) {
    return size <= std::size_t(part.end() - static_cast<const char*>(begin));
  };
  if (first.kind != Allocation::Kind::mapped) return reaches_end(first);
  for (const Allocation* part = &first; part && part->kind == first.kind && (part->flags & access) == access;
       part = allocation_at(part->end())) {
    if (reaches_end(*part)) return true;
  }
  return false;
}

bool is_addressable(const void* begin, std::size_t size) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(begin) % getpagesize();
  void* page = const_cast<char*>(static_cast<const char*>(begin) - lead);
  return begin && size <= PTRDIFF_MAX && (msync(page, lead + size, MS_ASYNC) == 0 || errno != ENOMEM);
}

std::shared_ptr<void> allocate_storage(std::size_t size, Residence residence, int ordinal) {
  try {
    return platform().allocate(size, residence, ordinal);
  } catch (const Error&) {
    if (size > device(ordinal).memory) throw;
  }
  empty_pools();
  wait_for_all_streams(current_context());
  return platform().allocate(size, residence, ordinal);
}

void* allocate(std::size_t size, Allocation::Kind kind, unsigned flags) {
  const auto context = healthy_context().shared_from_this();
  forbid_during_capture();
  if (size == 0) return nullptr;
  Residence residence = Residence::device;
  if (kind == Allocation::Kind::pinned) residence = Residence::host;
  if (kind == Allocation::Kind::managed) residence = Residence::managed;
  auto storage = allocate_storage(size, residence);
  char* begin = static_cast<char*>(storage.get());
  add_allocation({kind, begin, size, std::move(storage), context.get(), flags});
  return begin;
}

}  // namespace cuferry::runtime
