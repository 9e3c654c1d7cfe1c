// Every range of memory that the device knows, by address.
#pragma once

#include <map>

#include "runtime/api/context.hpp"

namespace cuferry::runtime {

struct GraphMemory;
struct ManagedHints;
struct Pool;

struct Allocation {
  // An alias is the device's address for registered memory, where that is not the host's.
  enum class Kind {
    device,
    managed,
    pinned,
    registered,
    alias,
    pooled,
    graph,
    array,
    variable,
    managed_variable,
    mapped,
    imported  // by cudaIpcOpenMemHandle
  };

  bool on_host() const { return kind == Kind::pinned || kind == Kind::registered; }
  bool managed() const { return kind == Kind::managed || kind == Kind::managed_variable; }
  char* end() const { return begin + size; }

  Kind kind;
  char* begin;
  std::size_t size;
  std::shared_ptr<void> storage;
  Context* context = nullptr;  // whose end frees it, if any
  unsigned flags = 0;
  std::shared_ptr<Pool> pool;
  std::shared_ptr<GraphMemory> graph_memory;
  int ordinal = current_ordinal();
  unsigned long long id = next_id();
  bool copies_wait = false;             // CU_POINTER_ATTRIBUTE_SYNC_MEMOPS
  std::map<int, unsigned> access;       // of a mapping, by device; its flags are the widest of these
  std::shared_ptr<ManagedHints> hints;  // null until there is one
};

inline char* pointer_of(CUdeviceptr address) { return reinterpret_cast<char*>(address); }

inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

void add_allocation(Allocation allocation);
Allocation remove_allocation(const void* begin);
void free_allocations(const Context& context);

// The one that holds the address, or null.
Allocation* allocation_at(const void* address);
bool overlaps_allocation(const void* begin, std::size_t size);

// Whether the range lies within the allocation, or within mappings that follow it without a gap and allow the access.
bool spans(const Allocation& first, const void* begin, std::size_t size,
           cudaMemAccessFlags access = cudaMemAccessFlagsProtRead);

// Whether the process has pages throughout a range that the device does not know.
bool is_addressable(const void* begin, std::size_t size);

// Takes memory from the platform. If there is none, first gets back what pools and queued frees hold.
std::shared_ptr<void> allocate_storage(std::size_t size, Residence residence, int ordinal = current_ordinal());

// Allocates and records a block of the current context's. A size of 0 gives null.
void* allocate(std::size_t size, Allocation::Kind kind, unsigned flags = 0);

}  // namespace cuferry::runtime
