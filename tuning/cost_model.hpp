// The thresholds of the tuning passes. Each only chooses between programs that are both right. A size is roughly a
// number of PTX instructions, and the limits on sizes fall about where nvcc's were measured to.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cuferry::tuning::cost {

// The hardware: the bytes of one access, and the bits of the offset that an access holds.
inline constexpr uint64_t widest_access = 16;
inline constexpr unsigned immediate_bits = 24;

// The sizes of what is more than one instruction.
inline constexpr uint64_t access_size = 2;
inline constexpr uint64_t division_size = 4;
inline constexpr uint64_t call_size = 20;
inline constexpr uint64_t matrix_operation_size = 16;
// The comparison, the increment and the branch, which unrolling removes.
inline constexpr uint64_t loop_overhead = 3;

// The sizes that a loop may be unrolled to.
inline constexpr uint64_t full_unroll_limit = 420;
inline constexpr uint64_t local_array_unroll_limit = 3000;
inline constexpr uint64_t partial_unroll_limit = 200;
inline constexpr uint64_t pragma_unroll_limit = 40000;
inline constexpr uint64_t pragma_local_array_unroll_limit = 80000;

inline constexpr unsigned most_uncounted_trips = 8;
inline constexpr unsigned usual_unroll_count = 4;
inline constexpr unsigned most_copies_without_remainder = 16;
// Inside another loop, the few iterations left over are run often enough to be worth straight code.
inline constexpr unsigned most_copies_with_straight_remainder = 4;
inline constexpr unsigned trip_count_budget = 4;
// Unrolling one loop can make the trip count of another constant.
inline constexpr int unroll_rounds = 6;

// The size of a loop that is copied for the outcomes of a test, and for how many tests in turn.
inline constexpr uint64_t unswitch_limit = 150;
inline constexpr int unswitch_rounds = 2;

// Copies. The back end joins neighbouring words into vector accesses.
inline constexpr uint64_t widest_copied_word = 8;
inline constexpr uint64_t most_words_copied_in_line = 64;
inline constexpr uint64_t words_copied_an_iteration = 4;

// These count LLVM's instructions.
inline constexpr unsigned shortest_held_function = 40;
inline constexpr size_t longest_flattened_arm = 4;
inline constexpr unsigned most_flattened_cases = 4;
inline constexpr size_t most_selections = 32;
inline constexpr int longest_threaded_block = 1;
// The word, its counter, three steps, the test and the branch, with room for a conversion.
inline constexpr size_t longest_bit_counting_loop = 8;

// Each holds two registers.
inline constexpr size_t most_stepped_pointers = 4;

// Registers. A multiprocessor has 65,536, and a block at most 1,024 threads. A pressure is what register_pressure says.
inline constexpr unsigned registers_of_largest_block = 64;
inline constexpr unsigned most_pressure_at_full_occupancy = 35;
inline constexpr unsigned most_pressure_under_limit = 56;
inline constexpr unsigned most_pressure_after_hoisting = 44;
inline constexpr unsigned most_hoisted_registers = 12;
// A loop grows by at most this part of its size, for indices that at least so many share an operand of.
inline constexpr int64_t recomputed_share = 12;
inline constexpr unsigned fewest_sharing_uses = 3;
// 256 threads, with room for padding or a halo.
inline constexpr uint64_t most_threads_of_small_block = 324;

// These bound searches, to keep compile time linear.
inline constexpr int most_address_steps = 48;
inline constexpr int deepest_stepped_index = 8;
inline constexpr int longest_way_to_sink = 64;
inline constexpr int deepest_sunk_operand = 6;
inline constexpr int longest_way_to_hoist = 600;
inline constexpr int deepest_hoisted_address = 8;
inline constexpr int deepest_recomputed_index = 4;
inline constexpr int deepest_uniform_value = 5;
inline constexpr int deepest_slice = 6;
inline constexpr unsigned longest_measured_function = 8000;

}  // namespace cuferry::tuning::cost
