// The CPU device's memory, which is the host's.
#pragma once

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// A device's equal part of the machine's memory, or of the limit of the process's control group.
std::size_t host_device_memory();
std::size_t free_host_memory(int ordinal);

// Filled with zeros, as a GPU's fresh memory is in practice.
std::shared_ptr<void> allocate_host_block(std::size_t size, Residence residence, int ordinal);
SharedHandle share_host_block(std::span<char> block);

// Fills with zeros, but leaves the untouched parts of a block without pages.
void clear_sparsely(char* begin, std::size_t size);

std::shared_ptr<PhysicalMemory> create_host_pages(std::size_t size, int ordinal, bool shareable);
std::shared_ptr<PhysicalMemory> import_host_pages(int file);
std::shared_ptr<AddressRange> reserve_host_addresses(std::size_t size, std::size_t alignment, void* hint);

}  // namespace cuferry::runtime
