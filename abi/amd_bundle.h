// What a module compiled for AMD GPUs and the runtime agree on. Every change of layout or meaning in this file, in
// amd_requests.h or in cuferry/image_layout.h, raises abi_version. Device code includes it too.
//
// A module is an uncompressed offload bundle, as clang writes them for HIP:
//   bundle_magic, u64 number of entries, and for each entry: u64 offset, u64 size, u64 length of its name, the name.
// Entry 0 is description_entry and holds a Description. Each other one is code_object_prefix + an architecture
// ("gfx90a"), and holds a code object of version 5 that runs with any setting of xnack and sramecc, or is ir_entry, and
// holds the containers of abi/portable_module.hpp. The last entry ends the module. Offsets are multiples of 8.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): device code has no C++ library

namespace cuferry::amd {

inline constexpr uint32_t abi_version = 2;
// Version 1 differs only in never having IR, Record::is_cut, or the Needs from needs_requests on.
inline constexpr uint32_t oldest_abi_version = 1;

inline constexpr char bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__";  // stored without its terminator
inline constexpr char description_entry[] = "host-x86_64-unknown-linux-gnu-";
inline constexpr char code_object_prefix[] = "hipv4-amdgcn-amd-amdhsa--";
inline constexpr char ir_entry[] = "hipv4-nvptx64-nvidia-cuda--ir";
inline constexpr char description_magic[] = "cuferryA";  // likewise

// Holds for every code object of the module. It is followed by its Kernels, Variables and Parameters, and then by
// the names. A `name` is the offset of a mangled name, with a terminator, from the start of the Description.
struct Description {
  char magic[8];
  uint32_t version;
  uint32_t warp_size;  // what kernels see: 32, or 64 under --warp-size=native
  uint32_t needs;      // the union of its kernels' Needs
  uint32_t kernel_count;
  uint32_t variable_count;
  uint32_t parameter_count;
};

enum Needs : uint32_t {
  needs_mailbox = 1U << 0,      // it prints, asserts or traps
  needs_heap = 1U << 1,         // malloc or free
  needs_device = 1U << 2,       // Services::processor_count or wall_clock_khz
  needs_grid_sync = 1U << 3,    // two such launches from one module must not overlap
  needs_own_cluster = 1U << 4,  // it reads the cluster's size, which is compiled in: cluster_size, or else 1
  needs_initializer = 1U << 5,  // only in Description::needs: see initializer_kernel
  needs_requests = 1U << 6,     // it calls the device runtime: see amd_requests.h
  is_child = 1U << 7,           // only in Kernel::needs: device code has its address
  // It has one more parameter than its description lists, after any other: a u64 that is 1 in a cooperative launch.
  needs_launch_kind = 1U << 8,
};

// Its parameters go to HIP as one buffer (HIP_LAUNCH_PARAM_BUFFER_POINTER), in CUDA's layout. The code object has the
// same ones, at the same offsets.
struct Kernel {
  uint32_t name;
  uint32_t first_parameter;
  uint32_t parameter_count;
  uint32_t parameter_bytes;
  uint32_t static_shared_bytes;  // as CUDA counts them; the code object may use a little more
  uint32_t launch_bound;         // the most threads a block
  uint32_t default_bound;        // 1 if that is not from __launch_bounds__
  uint32_t cluster_size[3];      // from __cluster_dims__, or 0
  uint32_t cuda_arch;            // 75 for sm_75
  uint32_t needs;
};

struct Parameter {
  uint32_t offset;
  uint32_t size;
};

enum VariableKind : uint32_t { global_variable, constant_variable, managed_variable, zeroed_managed_variable };

// The code object exports each under its name. For a managed one, that symbol is a pointer, where the runtime stores
// the address of `size` bytes of managed memory. It fills them from the symbol NAME + initial_value_suffix, or with
// zeros.
struct Variable {
  uint64_t size;
  uint32_t name;
  VariableKind kind;
};

inline constexpr char initial_value_suffix[] = ".initial";

// A kernel without parameters, to be run once by one thread after the managed variables are in place. It writes their
// addresses into the variables whose initial values hold them.
inline constexpr char initializer_kernel[] = "__cuferry_initialize";

// One call of printf, or one failed assertion. Both pointers, and those of the strings among the arguments, point into
// the record, so the host formats it as it stands.
struct Record {
  uint32_t size;    // with this header, a multiple of 8. It is stored last: 0 means that no record is here yet.
  uint16_t stream;  // 1 for standard output, 2 for standard error
  uint16_t is_cut;  // the format or the strings were too long for a record
  const char* format;
  const void* arguments;  // packed as for CUDA's vprintf
};

inline constexpr uint32_t largest_record = 1U << 16;

enum Fault : uint32_t { no_fault, trap_fault, assertion_fault };

// In coherent host memory, with one address on both sides, and followed by capacity + largest_record zeroed bytes.
// The next record starts at byte consumed % capacity of those. The host reads it, zeroes it, and adds its size to
// `consumed`. The device only loads and stores here, as not every bus carries atomics.
struct Mailbox {
  uint64_t capacity;  // a power of two
  uint64_t consumed;
  uint32_t overflowed;  // set by the device when it drops a record for lack of room
  Fault fault;          // set by a wave that then ends; s_trap would make HIP abort the process
};

// A code object exports this if it has any of the first three Needs. The runtime fills in what a kernel needs before
// it first launches that kernel. The modules of a context share what is pointed to.
struct Services {
  Mailbox* mailbox;
  uint64_t* reserved;  // a zeroed word of device memory: how many bytes of records were ever handed out
  char* heap;          // zeroed device memory, aligned to 256; device code manages it
  uint64_t heap_bytes;
  uint32_t processor_count;
  uint32_t wall_clock_khz;  // hipDeviceAttributeWallClockRate; 0 stands for 100,000
};

inline constexpr char services_symbol[] = "__cuferry_services";

}  // namespace cuferry::amd
