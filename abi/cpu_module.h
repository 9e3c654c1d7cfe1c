// What a compiled CPU module and the runtime agree on. A module is an ELF shared object that exports one
// cuferry::cpu::Module. Every change of layout or meaning in this file raises abi_version, and modules of
// every released version must still load.
#pragma once

#include <cstdint>

namespace cuferry::cpu {

inline constexpr char module_symbol[] = "__cuferry_module";
inline constexpr std::uint32_t abi_version = 4;
// Version 3 differs only in having no numbered steps and no blocks that merge, and in never carrying IR.
inline constexpr std::uint32_t oldest_abi_version = 3;

// A module may carry its IR in this section, as the containers of abi/portable_module.hpp. One that needs other modules
// has that alone, and exports nothing.
inline constexpr char ir_section[] = ".cuferry.ir";

constexpr bool is_readable(std::uint32_t version) { return version >= oldest_abi_version && version <= abi_version; }

struct Block;
struct Module;

// What device code asks of the runtime. `launch` is the context of the grid that calls.
struct Services {
  int (*print)(void* launch, const char* format, const void* arguments);
  void (*report_assertion)(void* launch, const char* condition, const char* file, std::uint32_t line,
                           const char* function, const std::uint32_t* block, const std::uint32_t* thread);
  void* (*allocate)(void* launch, std::uint64_t bytes);
  void (*release)(void* launch, void* memory);
  int (*runtime_call)(void* launch, std::uint32_t operation, void* arguments);
};

// A part of the packed parameters, or of shared memory.
struct Extent {
  std::uint32_t offset;
  std::uint32_t size;
};

// One translation of a kernel. It runs a block as gangs: groups of threads that are the SIMD lanes of one call.
struct Variant {
  // Runs each gang whose `wait` is in the block's `release` until it waits again; returns the union of all waits.
  // It may go round again by itself while that, less wait_done, is just wait_block or just wait_ready.
  std::uint32_t (*run)(Block* block);
  std::uint32_t width;        // threads a gang
  std::uint32_t whole_warps;  // gangs are warps, so the block must be one row, or have rows of whole warps
  std::uint32_t frame_bytes;  // what a gang keeps while it waits; 0 if it never waits
  std::uint32_t local_bytes;  // private arrays of a gang
  std::uint32_t recursive;    // it calls functions that wait, so frames may nest without a known bound
  std::uint32_t polls;        // threads may wait for other blocks
};

// What a launch must offer for a specialised variant to run it.
enum Trait : std::uint64_t {
  trait_extended = 1U << 0,    // the processor has x86-64-v4, or Armv8.2 with dot products and half arithmetic
  trait_narrow = 1U << 1,      // rows would leave wider gangs half empty
  trait_wide = 1U << 2,        // rows are whole gangs
  trait_spans_rows = 1U << 3,  // rows are not whole warps; gangs are, and read Block::thread_indices
};

struct Specialisation {
  Variant variant;
  std::uint64_t traits;
};

// In device code, the address of a kernel is the address of this record.
struct Kernel {
  const char* name;  // mangled
  const Module* module;
  const Extent* parameters;
  std::uint32_t parameter_count;
  std::uint32_t parameter_bytes;
  std::uint32_t static_shared_bytes;  // as CUDA counts them
  std::uint32_t local_bytes;          // for each thread
  std::uint32_t launch_bound;         // the most threads a block, or 0
  std::uint32_t default_bound;        // 1 if that is the target's default and not from __launch_bounds__
  std::uint32_t cluster_size[3];      // from __cluster_dims__, or 0
  std::uint32_t flush_denormals;
  std::uint32_t dynamic_shared_offset;
  std::uint32_t cuda_arch;              // 75 for sm_75
  std::uint32_t shared_variable_count;  // listed only in a sanitized module
  std::uint32_t blocks_merge;  // it cannot tell if blocks are joined along x, up to max_threads_per_block a row
  const Extent* shared_variables;
  Variant vector;  // either may be absent
  Variant scalar;
  const Specialisation* specialisations;  // the first that suits a launch is taken before the two above
  std::uint64_t specialisation_count;
};

enum class Space : std::uint32_t { global = 1, shared = 3, constant = 4, local = 5 };

struct Variable {
  const char* name;  // mangled
  void* address;
  std::uint64_t size;
  Space space;            // global or constant
  std::uint32_t managed;  // 0 unless it was in sections::managed; then a size that it is aligned and padded to
};

struct Module {
  std::uint32_t version;
  std::uint32_t warp_size;
  std::uint32_t cuda_arch;  // the highest of its kernels
  std::uint32_t max_threads_per_block;
  std::uint32_t shared_bytes_per_block;
  std::uint32_t poisons_memory;  // new memory is to be filled with 0xFF
  const char* architecture;
  const char* features;  // what the processor must have: LLVM's names, separated by commas
  std::uint64_t sanitized;
  std::uint32_t kernel_count;
  std::uint32_t variable_count;
  const Kernel* const* kernels;
  const Variable* variables;
};

// The rest is private to generated code and runtime/cpu/execution.

// Why a gang is not running. Zero while it runs.
enum Wait : std::uint32_t {
  wait_start = 1U << 0,
  wait_done = 1U << 1,
  wait_block = 1U << 2,   // barrier 0 with every thread; `value` counts predicates
  wait_named = 1U << 3,   // barrier `operand` with `members` threads; `value` counts predicates
  wait_arrive = 1U << 4,  // the same without waiting
  wait_grid = 1U << 5,
  wait_spin = 1U << 6,     // polls memory that another thread must change
  wait_yield = 1U << 7,    // may be polling, or may be at work
  wait_step = 1U << 8,     // keeps the lanes of a warp in step; `value` becomes the lanes at the same place
  wait_shuffle = 1U << 9,  // these four meet the lanes in `members`; `operand` is the source lane
  wait_ballot = 1U << 10,
  wait_match = 1U << 11,
  wait_warp = 1U << 12,
  wait_ready = 1U << 13,    // only for its next time slice
  wait_counted = 1U << 14,  // at a barrier that has counted it
  wait_split = 1U << 15,    // beside another reason: the lanes that are not in `arrived` must go on by themselves
};

// A wait_step may have a number above these bits. It then keeps the gangs of a whole block in step, the lowest first.
inline constexpr std::uint32_t step_number_shift = 16;

struct Gang {
  std::uint32_t thread[3];  // threadIdx of lane 0; the other lanes follow along x
  std::uint32_t rank;       // the linear index of that thread
  std::uint32_t wait;
  std::uint32_t operand;
  std::uint64_t lanes;  // those that have not exited
  std::uint64_t arrived;
  std::uint64_t members;
  std::uint64_t value;     // the operand of the wait, and then its result
  std::uint64_t position;  // orders the places at which lanes wait; in a vector gang, the live lanes of its warp
  char* frame;             // starts with the 32-bit number of the place to resume at, 0 at first
  char* callee_frame;
  char* frame_end;
  char* locals;  // gangs that never wait all have the same, which is followed by room for each of the others
  Block* block;
};

enum class Fault : std::uint32_t { none, trap, assertion, stack_overflow, illegal_address, deadlock, out_of_memory };

// Privatised atomics: the additions that a core has yet to publish. A key is an address, with these flags.
inline constexpr std::uint64_t no_sum = 0, sum_is_float = 1, sum_is_wide = 2, sum_is_taken = 1ULL << 63;
inline constexpr std::uint32_t private_slots = 4096;
inline constexpr std::uint32_t private_margin = 64;

struct PrivateSum {
  std::uint64_t key;
  std::uint64_t value;
};

// What is to be added to 32-bit integers that follow each other.
inline constexpr std::uint32_t private_run_length = 16;
inline constexpr std::uint32_t private_runs = 256;
inline constexpr std::uint32_t private_bins = 4096;

struct alignas(64) PrivateRun {
  std::uint32_t terms[private_run_length];
};

struct PrivateSums {
  PrivateSum slots[private_slots];  // by address / 4
  std::uint64_t lowest;             // these two cover every address, and private_margin bytes below
  std::uint64_t span;
  void (*claim_slot)(PrivateSums* table, PrivateSum* slot, std::uint64_t key);
  void (*publish)(PrivateSums* table);
  void (*claim_run)(PrivateSums* table, std::uint64_t start);
  std::uint64_t run_starts[private_runs];
  PrivateRun runs[private_runs];  // by start / 64
  // What is to be added to the first words of one array. The function makes `bin_count` greater than `index`.
  void (*claim_bins)(PrivateSums* table, std::uint32_t* array, std::uint32_t index);
  std::uint32_t bin_count;
  std::uint32_t bins[private_bins];
};

struct Block {
  std::uint32_t index[3];
  std::uint32_t size[3];
  std::uint32_t grid_size[3];
  std::uint32_t cluster_size[3];
  std::uint32_t processor;
  std::uint32_t processor_count;
  std::uint32_t static_shared_bytes;
  std::uint32_t dynamic_shared_bytes;
  std::uint32_t release;
  std::uint32_t gang_count;
  Fault fault;  // set by a thread that exits because of one
  Gang* gangs;
  const char* parameters;
  char* shared;
  char* dynamic_shared;
  void* launch;
  const Services* services;
  void (*abandon)(Block* block, Fault fault);  // does not return
  Space (*space_of)(Block* block, const void* address);
  std::uint64_t (*nanoseconds)();
  std::uint64_t iteration;           // of a grid-stride loop, in a variant that does one iteration a call
  std::uint64_t has_next_iteration;  // set by such a variant
  PrivateSums* private_sums;
  Gang* seats;                          // one for each thread: its operands, when the parts of a split warp meet
  const std::uint32_t* thread_indices;  // threadIdx.x of each thread, then .y and .z, most_threads apart
  // A variant that never waits runs this many blocks along x in a call, and moves `index` as it goes.
  std::uint32_t strip_length;
  std::uint32_t gangs_in_row;  // which have the same thread[1] and thread[2]
  std::uint32_t parameter_bytes;
  std::uint32_t is_cooperative;
};

inline constexpr std::uint32_t most_threads = 4096;

// Each gang's frame and private arrays are aligned to this.
inline constexpr std::uint32_t frame_alignment = 64;

// Shared memory is aligned to this, and a vector may be read this far outside it, frames and private arrays.
inline constexpr std::uint32_t memory_margin = 1024;

}  // namespace cuferry::cpu
