// The platform-neutral calls that remain after the portable stage; every back end implements all of them.
// They have C names, __cuferry_NAME, so device code may declare and call them too.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace llvm {
class Function;
class Module;
class Value;
}  // namespace llvm

namespace cuferry::lowering {

// In the signatures, `axis` is 0, 1 or 2 and must be a constant at the call. `members` is a mask of lanes; lanes that
// have exited or do not exist may be named in it. Pointers are generic. A predicate is true if it is not zero.
enum class Primitive {
  thread_index,         // u32(u32 axis)
  block_index,          // u32(u32 axis)
  block_size,           // u32(u32 axis)
  grid_size,            // u32(u32 axis), in blocks
  cluster_size,         // u32(u32 axis), in blocks; 1 without clusters. Clusters tile the grid.
  lane_index,           // u32()
  processor_index,      // u32()
  processor_count,      // u32()
  static_shared_size,   // u32()
  dynamic_shared_size,  // u32()
  is_cooperative,       // u32(): 1 in a cooperative launch

  shuffle,      // u32(u64 members, u32 value, u32 source_lane): 0 from a lane that takes no part
  ballot,       // u64(u64 members, u32 predicate)
  match,        // u64(u64 members, u64 value): the members that hold the same value
  active_mask,  // u64()
  warp_sync,    // void(u64 members)

  barrier,         // void(u32 id, u32 threads): id < 144; 0 threads are all of the block that are left
  barrier_arrive,  // void(u32 id, u32 threads)
  barrier_count,   // u32(u32 id, u32 threads, u32 predicate): how many gave true. `or` is count(p) != 0, and `and`
                   // is count(!p) == 0.
  grid_sync,       // void(): called by every thread of a cooperative launch that has not exited

  sleep,        // void(u32 nanoseconds): lets other threads run
  exit,         // void(), does not return
  trap,         // void(), does not return
  clock,        // u64(), in cycles
  nanoseconds,  // u64(), since the epoch

  address_space,  // u32(ptr): 1 global, 3 shared, 4 constant, 5 local, as NVPTX numbers them
  is_parameter,   // u32(ptr): 1 for a place in a kernel's __grid_constant__ parameter, whose space is global
  to_shared,      // u32(ptr)
  from_shared,    // ptr(u32)

  printf,        // i32(ptr format, ptr arguments), packed as for CUDA's vprintf
  assert_fail,   // void(ptr condition, ptr file, u32 line, ptr function), does not return
  malloc,        // ptr(u64 bytes)
  free,          // void(ptr)
  runtime_call,  // i32(u32 operation, ptr arguments): the device runtime API, launches included. A kernel's address,
                 // taken in device code, is the runtime's handle for it.
};

// The declaration, added to the module if need be, with the attributes that keep the optimiser from breaking it.
llvm::Function* declare(llvm::Module& module, Primitive primitive);

// annotate-primitives: gives those attributes to the primitives that the source declared itself. It assumes that they
// have the signatures above, and leaves their calls with no `convergent` of their own.
void annotate_primitives(llvm::Module& module);

std::optional<Primitive> primitive_named(llvm::StringRef name);

// The primitive that `value` calls, if it is a call of one.
std::optional<Primitive> called_primitive(const llvm::Value& value);

}  // namespace cuferry::lowering
