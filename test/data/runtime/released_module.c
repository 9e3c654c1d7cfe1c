/* module.cu as a module of format version 3. Users keep such files, so these layouts never follow
   abi/cpu_module.h: a change there that fails this module needs code that reads the earlier form. */
#include <stdint.h>

enum { wait_start = 1, wait_done = 2, wait_block = 4 };

struct Block;

struct Gang {
  uint32_t thread[3], rank, wait, operand;
  uint64_t lanes, arrived, members, value, position;
  char *frame, *callee_frame, *frame_end, *locals;
  struct Block* block;
};

struct Block {
  uint32_t index[3], size[3], grid_size[3], cluster_size[3];
  uint32_t processor, processor_count, static_shared_bytes, dynamic_shared_bytes, release, gang_count, fault;
  struct Gang* gangs;
  const char* parameters;
  char *shared, *dynamic_shared;
  void* launch;
  const void* services;
  void (*abandon)(struct Block*, uint32_t);
  uint32_t (*space_of)(struct Block*, const void*);
  uint64_t (*nanoseconds)(void);
  uint64_t iteration, has_next_iteration;
  void* private_sums;
  struct Gang* seats;
  const uint32_t* thread_indices;
  uint32_t strip_length, gangs_in_row;
};

struct Extent {
  uint32_t offset, size;
};

struct Program {
  uint32_t (*run)(struct Block*);
  uint32_t width, whole_warps, frame_bytes, local_bytes, recursive, polls;
};

struct Variant {
  struct Program program;
  uint64_t traits;
};

struct Kernel {
  const char* name;
  const struct Module* module;
  const struct Extent* parameters;
  uint32_t parameter_count, parameter_bytes, static_shared_bytes, local_bytes, launch_bound, default_bound;
  uint32_t cluster_size[3], flush_denormals, dynamic_shared_offset, cuda_arch;
  uint64_t shared_variable_count;
  const struct Extent* shared_variables;
  struct Program vector, scalar;
  const struct Variant* variants;
  uint64_t variant_count;
};

struct Variable {
  const char* name;
  void* address;
  uint64_t size;
  uint32_t space, managed;
};

struct Module {
  uint32_t version, warp_size, cuda_arch, max_threads_per_block, shared_bytes_per_block, poisons_memory;
  const char *architecture, *features;
  uint64_t sanitized;
  uint32_t kernel_count, variable_count;
  const struct Kernel* const* kernels;
  const struct Variable* variables;
};

static int base = 40;

/* One thread. The sum goes through shared memory and a barrier, so that the runtime's half of the layout counts. */
static uint32_t compute(struct Block* block) {
  struct Gang* gang = block->gangs;
  uint32_t* place = (uint32_t*)gang->frame;
  int* shared = (int*)block->shared;
  if (block->gang_count != 1 || block->size[0] != 1 || gang->lanes != 1 || gang->block != block) __builtin_trap();
  if (block->gangs_in_row != 1) __builtin_trap();
  if (!(gang->wait & block->release)) return gang->wait;
  if (*place == 0) {
    *shared = base + *(const int*)(block->parameters + 8);
    *place = 1;
    gang->arrived = gang->lanes;
    gang->value = 0;
    return gang->wait = wait_block;
  }
  if (block->space_of(block, shared) == 3) **(int* const*)block->parameters = *shared;
  gang->lanes = 0;
  return gang->wait = wait_done;
}

static uint32_t not_to_be_chosen(struct Block* block) { __builtin_trap(); }

#define PROGRAM(run) {run, 8, 0, 64, 0, 0, 0}

extern const struct Module __cuferry_module;
static const struct Extent parameters[] = {{0, 8}, {8, 4}};
static const struct Variant variant = {PROGRAM(compute), 0};
static const struct Kernel kernel = {
    "compute", &__cuferry_module, parameters, 2, 12, 4, 0, 0, 0, {0, 0, 0}, 0, 16, 75, 0, 0,
    PROGRAM(not_to_be_chosen), {0}, &variant, 1};
static const struct Kernel* const kernels[] = {&kernel};
static const struct Variable variables[] = {{"base", &base, sizeof base, 1, 0}};

const struct Module __cuferry_module = {3, 32, 75, 1024, 49152, 0, "x86-64-v2", "", 0, 1, 1, kernels, variables};
