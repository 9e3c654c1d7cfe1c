// Device memory is private and anonymous, which is fastest. A mapping moves into a file when a block of it is first
// shared with another process, and stays there until it is unmapped.
#pragma once

#include <shared_mutex>

#include "runtime/platform/memory_file.hpp"
#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// Whatever may touch device memory holds this shared, since a store would be lost while its page moves.
std::shared_mutex& page_movement();

// The first call for a mapping waits until no command is running.
SharedHandle share_block(std::span<char> mapping, std::span<char> block);
SharedBlock open_shared_block(const SharedHandle& handle);

bool is_shared(const char* address);

// Each takes whole pages of one mapping, shared or not. The first leaves zeros if it succeeds.
bool discard_pages(char* begin, std::size_t size);
void unmap_pages(std::span<char> mapping);

// Copies the pages to the file, and maps the file in their place.
void move_into_file(std::span<char> pages, const MemoryFile& file, std::size_t offset);

}  // namespace cuferry::runtime
