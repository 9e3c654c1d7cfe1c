// A device's few free parameters, and what follows from them: attributes, properties and the limits of a launch.
#pragma once

#include <optional>
#include <string>

#include "runtime/platform/commands.hpp"

namespace cuferry::runtime {

inline constexpr std::size_t allocation_alignment = 512;
inline constexpr std::size_t texture_pitch_alignment = 32;
inline constexpr std::size_t mapping_granularity = 2 << 20;
inline constexpr int greatest_priority = -5;

struct Device {
  std::string name;
  std::size_t memory = 0;
  int capability = 75;
  int processors = 1;
  int clock_khz = 0;
  int cache_bytes = 0;
  int warp_size = 32;
  int threads_per_block = 1024;
  int threads_per_processor = 2048;
  int blocks_per_processor = 1;
  int shared_per_block = 48 << 10;
  int shared_per_block_opt_in = 227 << 10;
  bool poisons_memory = false;  // new blocks hold 0xFF, to expose code that counts on zeros

  int shared_per_processor() const { return shared_per_block_opt_in + 1024; }
  int max_threads(const KernelBounds& kernel) const;
  int resident_blocks(const KernelBounds& kernel, int threads, std::size_t dynamic_shared_bytes) const;
  std::optional<int> attribute(int which) const;
  cudaDeviceProp properties() const;

  // Throws unless the launch can run. Takes the cluster's size from the kernel where that has one.
  void admit(Geometry& geometry, const KernelBounds& kernel, const char* name, std::size_t max_dynamic_shared) const;
};

}  // namespace cuferry::runtime
