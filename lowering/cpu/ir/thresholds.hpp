// Every threshold of the CPU back end. They only choose between right programs, so any values give right results.
// Lengths of code are in LLVM instructions.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cuferry::lowering::cpu::cost {

// Inlining: past the limit, a function takes in only small callees and those that only it calls.
inline constexpr unsigned inlining_limit = 12000;
inline constexpr unsigned small_function = 60;

// Unrolling, by the length after it. A value is several registers wide here, so unrolling as far as a GPU likes only
// makes spills and slow builds.
inline constexpr unsigned pragma_unroll_threshold = 3000;
inline constexpr std::uint64_t long_function = 1500;
inline constexpr std::uint64_t small_loop = 24;
inline constexpr std::uint64_t beyond_unrolling = 4000;
// A loop over coordinates, or over the steps of a warp's reduction, may grow further.
inline constexpr std::uint64_t short_loop = 200;
inline constexpr std::uint64_t loop_of_products = 1000;
inline constexpr unsigned few_trips = 4;
inline constexpr unsigned few_trips_with_shuffles = 6;
// A block copy of more pieces than this becomes a loop.
inline constexpr std::uint64_t most_unrolled_pieces = 16;

// The widths of gangs that need not be warps.
inline constexpr unsigned narrow_width = 8;
inline constexpr unsigned usual_width = 16;
inline constexpr unsigned wide_width = 64;

// What a module may spend on variants that are only faster, in instructions times lanes. It is about a second.
inline constexpr unsigned allowance_for_variants = 48'000;
// A scalar variant takes as long to build as so many lanes of a vector one.
inline constexpr unsigned scalar_price = 4;
// An access that goes lane by lane takes as long as so many instructions.
inline constexpr double scattered_access = 10;
// From this many instructions times lanes, second copies of code for the usual case are not worth their build time.
inline constexpr unsigned compact_from = 16'000;
// Masks weigh most in a short kernel, where the speculative all-active version also costs least.
inline constexpr unsigned longest_speculated_kernel = 250;
// The longest loop that gets a copy for full gangs, and the longest arithmetic that its guard repeats for a branch.
inline constexpr std::size_t longest_peeled_loop = 100;
inline constexpr unsigned longest_foreseen_chain = 10;
// Computing vectors only where they are needed keeps them off the usual path, but repeats code.
inline constexpr unsigned longest_deferred_chain = 8;
// The longest block that runs as scalar code for one lane, and how many branches back the reason may lie.
inline constexpr std::size_t longest_single_lane_block = 40;
inline constexpr int single_lane_reach = 4;

// Records: the most fields, how many instructions apart their accesses may be, and the most bytes for a gang in a
// long kernel, where the shuffles for more take long to compile.
inline constexpr std::int64_t most_fields = 8;
inline constexpr int field_reach = 256;
inline constexpr std::int64_t most_compact_record_bytes = 256;
// Clusters of loads: how far apart they may be, and how much a gang may load before it uses any.
inline constexpr std::int64_t cluster_reach_bytes = 512;
inline constexpr std::int64_t most_cluster_bytes = 768;
// How many addresses a cluster may take from its lanes: at all, in a long kernel, and by scalar arithmetic of their
// own.
inline constexpr unsigned most_bases = 32;
inline constexpr unsigned most_compact_bases = 8;
inline constexpr unsigned most_recomputed_bases = 4;
inline constexpr unsigned longest_recomputed_chain = 16;
// The analysis of offsets gives up on a value with more guards, and on loops that have not settled by then.
inline constexpr std::size_t most_offset_guards = 8;
inline constexpr unsigned passes_over_loops = 8;
// Lanes in short rows are tested for consecutive addresses in runs of this many.
inline constexpr unsigned run_length = 8;
inline constexpr unsigned longest_row_bits = 8;

// Matrices: a processor starts two fused multiplications in a cycle, and each takes four.
inline constexpr unsigned sums_in_flight = 8;
inline constexpr unsigned most_joined_tiles = sums_in_flight / 2;
// How far to look for a product to join with, in products, and for a fragment's load or store, in instructions.
inline constexpr unsigned products_in_reach = 32;
inline constexpr unsigned fragment_reach = 400;

// Prefetching, in bytes.
inline constexpr unsigned cache_line = 64;
inline constexpr std::uint64_t most_prefetched = 512;
inline constexpr unsigned tile_prefetch_distance = 256;
inline constexpr unsigned stream_prefetch_distance = 4096;
// Loads are a stream if they take at least one in so many of the bytes that they span.
inline constexpr std::int64_t sparsest_stream = 4;
// Strides are often powers of two, so the lines of this time slice and of the next must fit in one set of a cache.
inline constexpr unsigned iterations_in_a_time_slice = 4;

// A loop that may be at work, and not waiting, yields this seldom.
inline constexpr unsigned iterations_between_yields = 32;
// One that keeps looking at other addresses, as in a hash table, is nearly always at work. A warp that splits there
// is slower for good, and no longer moves in step.
inline constexpr unsigned iterations_of_a_search = 4096;

// Privatised atomics: each later access costs a test, and cannot be merged with its neighbours.
inline constexpr std::size_t most_checked_accesses = 6;
// In a longer kernel, the search of the table is a small part of the work, so private bins gain nothing.
inline constexpr unsigned longest_binned_kernel = 200;

// Every gang passes each of the steps that only some need, and each takes an analysis of the kernel.
inline constexpr std::size_t most_converged_steps = 16;
// A region between barriers is searched for gangs that it may skip if it has at most so many basic blocks.
inline constexpr std::size_t most_blocks_of_idle_region = 64;

// A value that so few instructions give is computed again after a suspension, and not saved.
inline constexpr int most_recomputed = 4;

// LLVM learns nothing from branches on a value that so many of them test.
inline constexpr unsigned much_tested = 200;
// Nor does it look through a `freeze` in a function whose dominator tree is so deep.
inline constexpr unsigned many_dominators = 400;
// The code generator neither hoists nor shares constants in a function of so many basic blocks.
inline constexpr std::size_t many_blocks = 3000;

// Code generation on several cores. Each part reads every declaration, so their number must not grow with the module.
inline constexpr std::size_t instructions_worth_a_thread = 3000;
inline constexpr std::size_t most_parts = 16;

}  // namespace cuferry::lowering::cpu::cost
