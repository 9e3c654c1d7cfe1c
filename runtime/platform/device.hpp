// A device's few free parameters, and what follows from them: attributes, properties and the limits of a launch.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/platform/commands.hpp"

namespace cuferry::runtime {

inline constexpr std::size_t allocation_alignment = 512;
inline constexpr std::size_t texture_pitch_alignment = 32;
inline constexpr std::size_t mapping_granularity = 2 << 20;
inline constexpr unsigned max_cluster_blocks = 8;
inline constexpr int greatest_priority = -5;

struct Device {
  struct BusAddress {
    int domain = 0, bus = 0, device = 0;
    bool operator==(const BusAddress&) const = default;
  };

  int ordinal = 0;
  std::string name;
  std::string uuid;  // its first 16 bytes count
  BusAddress bus;
  std::vector<int> peers;  // whose memory its kernels can reach
  std::size_t memory = 0;
  int capability = 75;
  int processors = 1;
  int clock_khz = 0;
  int memory_clock_khz = 1600000;  // these two are nominal by default: programs divide by them
  int memory_bus_bits = 128;
  int cache_bytes = 0;
  int warp_size = 32;
  int threads_per_block = 1024;
  int threads_per_processor = 2048;
  int blocks_per_processor = 1;
  int shared_per_block = 48 << 10;
  int shared_per_block_opt_in = 227 << 10;
  int shared_per_processor = 228 << 10;
  bool integrated = false;
  bool host_atomics = true;
  bool pins_in_place = true;  // registered memory has the host's address on the device
  bool maps_memory = true;    // cuMemMap and its kin
  bool migrates_memory = false;
  bool poisons_memory = false;  // new blocks hold 0xFF, to expose code that counts on zeros

  int max_threads(const KernelBounds& kernel) const;
  int resident_blocks(const KernelBounds& kernel, int threads, std::size_t dynamic_shared_bytes) const;
  std::optional<int> attribute(int which) const;
  cudaDeviceProp properties() const;

  // Throws unless the launch can run. Takes the cluster's size from the kernel where that has one.
  void admit(Geometry& geometry, const KernelBounds& kernel, const char* name, std::size_t max_dynamic_shared) const;
};

}  // namespace cuferry::runtime
