// Chooses a kernel's variant for a launch, runs it, and words what went wrong.
#include "runtime/cpu/execution/execution.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>

#include "runtime/cpu/execution/processor.hpp"
#include "runtime/cpu/execution/worker.hpp"
#include "runtime/cpu/execution/worker_pool.hpp"

namespace cuferry::cpu {
namespace {

std::uint64_t traits_of(const Launch& launch, const Variant& variant) {
  const std::uint32_t row = launch.block[0];
  const std::uint32_t rest = row % (2 * variant.width);
  std::uint64_t traits = 0;
  if (uses_extensions()) traits |= trait_extended;
  if (row < 4 * variant.width && rest != 0 && rest <= variant.width) traits |= trait_narrow;
  if (row % variant.width == 0) traits |= trait_wide;
  if (variant.whole_warps && !has_whole_warp_rows(launch, variant)) traits |= trait_spans_rows;
  return traits;
}

const Variant& choose_variant(const Launch& launch) {
  const Variant& vector = launch.kernel->vector;
  if (!vector.run) return launch.kernel->scalar;
  for (const auto& [variant, needed] : std::span(launch.kernel->specialisations, launch.kernel->specialisation_count)) {
    const std::uint64_t offered = traits_of(launch, variant);
    if (!(needed & ~offered) && !(offered & ~needed & trait_spans_rows)) return variant;
  }
  return has_whole_warp_rows(launch, vector) || !vector.whole_warps ? vector : launch.kernel->scalar;
}

// Joins blocks along x: to fill the gangs, if every worker still has a block, and then for long rows, which cost less
// to go through, if it has many. A row's length must be a power of two, so that the threads of a warp stay in one gang.
Launch with_merged_blocks(Launch launch) {
  constexpr std::uint32_t long_row = 256, many_blocks = 32;
  const Kernel& kernel = *launch.kernel;
  const std::uint32_t row = launch.block[0], width = kernel.vector.width;
  if (!kernel.blocks_merge || !kernel.vector.run || !std::has_single_bit(row)) return launch;
  if (std::uint64_t{launch.grid[0]} * row > INT32_MAX) return launch;
  const std::uint64_t for_each = std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2] / worker_count();
  const std::uint64_t most =
      std::min<std::uint64_t>({launch.grid[0], for_each, std::min(long_row, kernel.module->max_threads_per_block) / row,
                               most_threads / (row * launch.block[1] * launch.block[2])});
  const auto gangs = [&](std::uint32_t count) { return launch.grid[0] / count * ((count * row + width - 1) / width); };
  for (std::uint32_t count = 2; count <= most; ++count) {
    if (launch.grid[0] % count != 0) continue;
    const bool may_grow = kernel.vector.frame_bytes == 0 && count * many_blocks <= for_each;
    if (gangs(count) < gangs(launch.merged) + may_grow) launch.merged = count;
  }
  launch.grid[0] /= launch.merged;
  launch.block[0] *= launch.merged;
  return launch;
}

std::string demangled(const char* name) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free);
  return text && name[0] == '_' ? text.get() : name;
}

const char* describe(Fault fault) {
  switch (fault) {
    case Fault::none:
      break;
    case Fault::trap:
      return "executed a trap";
    case Fault::assertion:
      return "failed an assertion";
    case Fault::stack_overflow:
      return "overflowed its stack";
    case Fault::illegal_address:
      return "accessed an illegal address";
    case Fault::deadlock:
      return "deadlocked at a barrier that can never complete";
    case Fault::out_of_memory:
      return "needs more local memory than there is";
  }
  return "";
}

}  // namespace

Outcome run_grid(const Launch& request) {
  const Launch launch = with_merged_blocks(request);
  Grid grid{launch, choose_variant(launch), std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2]};
  if (grid.block_count == 0) return {};
  // Only a module that an earlier release built can lack the variant for a launch.
  if (!grid.variant.run) {
    return {Fault::trap, "kernel " + demangled(launch.kernel->name) +
                             " was built only for blocks whose rows are whole warps; build it again"};
  }
  const unsigned workers = std::min<std::uint64_t>(worker_count(), grid.block_count);
  if (!grid.variant.polls) grid.share_out(workers);
  run_with_helpers(workers - 1, [&](unsigned number) { work_on(grid, number); });
  if (grid.fault == Fault::none) return {};
  std::string message = "kernel " + demangled(launch.kernel->name) + " " + describe(grid.fault);
  if (!grid.fault_place.empty()) message += ", in " + grid.fault_place;
  return {grid.fault, message};
}

std::string why_unusable(const Module& module) {
  if (!is_readable(module.version)) {
    return "the device code has format version " + std::to_string(module.version) +
           ", and this runtime reads version " + std::to_string(abi_version) + ": rebuild it";
  }
  std::string missing;
  for (std::string_view rest = module.features; !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), name.size() + 1));
    if (lacks_feature(name)) missing.append(missing.empty() ? "" : ", ").append(name);
  }
  if (missing.empty()) return {};
  return std::string("this processor is too old for device code built for ") + module.architecture + ": it lacks " +
         missing + ". Rebuild for the target cpu:native on this machine, or for cpu:" + oldest_architecture;
}

}  // namespace cuferry::cpu
