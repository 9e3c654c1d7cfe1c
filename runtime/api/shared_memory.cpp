// Device memory that other processes open: single blocks, and the blocks of pools.
#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/api/pool.hpp"

namespace cuferry::runtime {
namespace {

struct OpenBlock {
  void* begin = nullptr;
  unsigned long long id = 0;  // of its allocation, which the end of its context may have removed
  unsigned count = 0;
};
using OpenBlocks = std::map<std::pair<unsigned long long, SharedHandle>, OpenBlock>;  // by context and handle

// A platform's handle may fill all of the export data, so that only says where the pool's file has it.
struct PooledBlockName {
  std::uint64_t pool;  // the file's inode
  std::uint64_t offset;
};

// It starts the file of an exported pool.
struct PoolHeader {
  static constexpr std::uint64_t expected_magic = 0x6c6f'6f70'7266'7563;

  std::uint64_t magic = expected_magic;
  cudaUUID_t device{};
};

SharedHandle share(const Allocation& block) {
  const auto storage = block.storage;
  const std::size_t size = block.size;
  const int ordinal = block.ordinal;
  const Unlocked unlocked;
  return platform().share(storage.get(), size, ordinal);
}

Allocation& import_block(const SharedHandle& handle, Allocation::Kind kind, int ordinal) {
  SharedBlock block;
  {
    const Unlocked unlocked;
    block = platform().open_shared(handle, ordinal);
  }
  char* begin = static_cast<char*>(block.storage.get());
  add_allocation(
      {.kind = kind, .begin = begin, .size = block.size, .storage = std::move(block.storage), .ordinal = ordinal});
  return *allocation_at(begin);
}

const MemoryFile& exported_file(const Pool& pool) {
  require(pool.file && !pool.is_imported);
  const PoolHeader header{.device = device(pool.ordinal).properties().uuid};
  pool.file->write(0, &header, sizeof header);
  return *pool.file;
}

// Processes may number their devices differently. One that cannot see the device uses its own.
int ordinal_with(const cudaUUID_t& uuid) {
  for (int ordinal = 0; ordinal < platform().device_count(); ++ordinal) {
    const cudaUUID_t own = device(ordinal).properties().uuid;
    if (std::memcmp(&own, &uuid, sizeof uuid) == 0) return ordinal;
  }
  return current_ordinal();
}

}  // namespace

void api::cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  healthy_context();
  const Allocation* found = allocation_at(pointer);
  require(handle && found && found->kind == Allocation::Kind::device);
  *handle = std::bit_cast<cudaIpcMemHandle_t>(share(*found));
}

void api::cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  const auto context = healthy_context().shared_from_this();
  require(pointer && flags <= cudaIpcMemLazyEnablePeerAccess);
  auto& open = immortal<OpenBlocks>();
  const std::pair key(context->id, std::bit_cast<SharedHandle>(handle));
  if (!open.contains(key)) {
    Allocation& block = import_block(key.second, Allocation::Kind::imported, context->ordinal);
    block.context = context.get();
    open.try_emplace(key, OpenBlock{block.begin, block.id});
  }
  ++open[key].count;
  *pointer = open[key].begin;
}

void api::cudaIpcCloseMemHandle(void* pointer) {
  const Allocation* found = allocation_at(pointer);
  require(found && found->kind == Allocation::Kind::imported && found->begin == pointer);
  auto& open = immortal<OpenBlocks>();
  const auto entry = std::ranges::find_if(open, [&](const auto& other) { return other.second.id == found->id; });
  require(entry != open.end());
  if (--entry->second.count > 0) return;
  open.erase(entry);
  const Allocation closed = remove_allocation(pointer);
  keep_for_queued_work(*closed.context, closed.storage);
}

void api::cudaMemPoolExportToShareableHandle(void* descriptor, cudaMemPool_t pool, cudaMemAllocationHandleType type,
                                             unsigned flags) {
  require(descriptor && type == cudaMemHandleTypePosixFileDescriptor && flags == 0);
  *static_cast<int*>(descriptor) = exported_file(*find<Pool>(pool)).duplicate();
}

void api::cudaMemPoolImportFromShareableHandle(cudaMemPool_t* handle, void* descriptor,
                                               cudaMemAllocationHandleType type, unsigned flags) {
  require(handle && type == cudaMemHandleTypePosixFileDescriptor && flags == 0);
  auto file = MemoryFile::adopt(reinterpret_cast<std::intptr_t>(descriptor));
  PoolHeader header;
  file->read(0, &header, sizeof header);
  require(header.magic == PoolHeader::expected_magic);
  const auto pool = make_pool(ordinal_with(header.device));
  pool->file = std::move(file);
  pool->is_imported = true;
  *handle = handle_of(*pool);
}

void api::cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer) {
  const Allocation* found = allocation_at(pointer);
  require(data && found && found->pool && found->begin == pointer);
  const auto pool = found->pool;
  const MemoryFile& file = exported_file(*pool);
  const SharedHandle handle = share(*found);
  const PooledBlockName name{file.name().inode, pool->listed.try_emplace(pointer, file.size()).first->second};
  file.write(name.offset, handle.data(), handle.size());
  *data = {};
  std::memcpy(data, &name, sizeof name);
}

void api::cudaMemPoolImportPointer(void** pointer, cudaMemPool_t handle, cudaMemPoolPtrExportData* data) {
  const auto pool = find<Pool>(handle);
  require(pointer && data && pool->is_imported);
  PooledBlockName name{};
  std::memcpy(&name, data, sizeof name);
  require(name.pool == pool->file->name().inode);
  SharedHandle shared{};
  pool->file->read(name.offset, shared.data(), shared.size());
  Allocation& block = import_block(shared, Allocation::Kind::pooled, pool->ordinal);
  block.pool = pool;
  *pointer = block.begin;
}

}  // namespace cuferry::runtime
