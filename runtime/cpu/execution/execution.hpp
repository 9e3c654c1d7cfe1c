// Runs grids on the host's cores. Every function may be called from several threads at once.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "abi/cpu_module.h"

namespace cuferry::cpu {

using Dimensions = std::array<std::uint32_t, 3>;

// The caller has checked the sizes against the device's limits and the kernel's launch bound.
struct Launch {
  const Kernel* kernel = nullptr;
  Dimensions grid{1, 1, 1};
  Dimensions block{1, 1, 1};
  Dimensions cluster{1, 1, 1};
  const void* parameters = nullptr;  // packed as kernel->parameters says; any alignment
  std::uint32_t dynamic_shared_bytes = 0;
  std::uint32_t stack_bytes = 1024;  // cudaLimitStackSize
  bool cooperative = false;          // then there are at most worker_count() * resident_blocks_per_worker blocks
  const Services* services = nullptr;
  void* context = nullptr;   // the first argument of every service
  std::uint32_t merged = 1;  // how many of the program's blocks each of these is; set by run_grid
};

inline bool has_whole_warp_rows(const Launch& launch, const Variant& variant) {
  return launch.block[0] % variant.width == 0 || launch.block[1] * launch.block[2] == 1;
}

struct Outcome {
  Fault fault = Fault::none;
  std::string message;  // names the kernel; empty without a fault
};

// Returns when the grid has ended. The calling thread runs blocks too, so it needs a stack of some megabytes.
Outcome run_grid(const Launch& request);

// The multiprocessors of the device: the cores that this process may use, or CUFERRY_CPU_WORKERS.
unsigned worker_count();

// The highest occupancy that may be reported for a multiprocessor.
inline constexpr unsigned resident_blocks_per_worker = 32;

// Empty if this process can run the module, and otherwise a message that says why not and what to do.
std::string why_unusable(const Module& module);

}  // namespace cuferry::cpu
