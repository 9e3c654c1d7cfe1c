// What a thread asks by itself: its place, the time, address spaces and the device runtime.
#include "lowering/amd/library/requests.hpp"
#include "lowering/amd/library/wave.hpp"

namespace cuferry::amd {
namespace {

using FlatPointer = __attribute__((address_space(0))) const void*;
using SharedPointer = __attribute__((address_space(3))) const void*;
using ConstantWords = __attribute__((address_space(4))) const u64*;
using Quad __attribute__((vector_size(16))) = u32;

// How the hidden arguments of a kernel begin, in code objects of version 5.
struct HiddenArguments {
  u32 grid_size[3];
  unsigned short block_size[3];
};

auto* hidden_arguments() {
  return static_cast<__attribute__((address_space(4))) const HiddenArguments*>(__builtin_amdgcn_implicitarg_ptr());
}

constexpr u32 usual_wall_clock_khz = 100'000;

u32 locks[256];

}  // namespace

extern "C" {

// The back end writes this one.
bool __cuferry_in_constant_space(const void* address);

// Every thread stores the same address before it reads it, so no barrier is needed.
Requests* CUFERRY_SHARED __cuferry_requests;
CUFERRY_SHARED Status __cuferry_last_errors[1024];

u32 __cuferry_thread_index(u32 axis) {
  return axis == 0   ? __builtin_amdgcn_workitem_id_x()
         : axis == 1 ? __builtin_amdgcn_workitem_id_y()
                     : __builtin_amdgcn_workitem_id_z();
}

u32 __cuferry_block_index(u32 axis) {
  return axis == 0   ? __builtin_amdgcn_workgroup_id_x()
         : axis == 1 ? __builtin_amdgcn_workgroup_id_y()
                     : __builtin_amdgcn_workgroup_id_z();
}

u32 __cuferry_block_size(u32 axis) { return hidden_arguments()->block_size[axis]; }
u32 __cuferry_grid_size(u32 axis) { return hidden_arguments()->grid_size[axis]; }
// The last of the kernel's own parameters, as needs_launch_kind says.
u32 __cuferry_is_cooperative() { return static_cast<ConstantWords>(__builtin_amdgcn_implicitarg_ptr())[-1]; }
u32 __cuferry_processor_count() { return __cuferry_services.processor_count; }

// The hardware's own numbers have gaps, and programs index arrays with this one.
u32 __cuferry_processor_index() {
  const u32 row = __cuferry_block_index(2) * __cuferry_grid_size(1) + __cuferry_block_index(1);
  return (row * __cuferry_grid_size(0) + __cuferry_block_index(0)) % __cuferry_processor_count();
}

u64 __cuferry_nanoseconds() {
  const u64 ticks = __builtin_readsteadycounter();
  const u32 khz = __cuferry_services.wall_clock_khz ? __cuferry_services.wall_clock_khz : usual_wall_clock_khz;
  return ticks / khz * 1'000'000 + ticks % khz * 1'000'000 / khz;
}

// On gfx11 the counter of cycles has only 20 bits, so the wall clock stands in for it, scaled to 2 GHz.
u64 __cuferry_clock() {
  if (__oclc_ISA_version / 1000 != 11) return __builtin_readcyclecounter();
  return __builtin_readsteadycounter() * (2'000'000 / usual_wall_clock_khz);
}

void __cuferry_sleep(u32 nanoseconds) {
  constexpr u32 longest = 1'000'000, each_pause = 64;
  for (u32 left = (nanoseconds < longest ? nanoseconds : longest) / each_pause + 1; left > 0; --left) pause();
}

u32 __cuferry_address_space(const void* address) {
  if (__builtin_amdgcn_is_shared((FlatPointer)address)) return 3;
  if (__builtin_amdgcn_is_private((FlatPointer)address)) return 5;
  return __cuferry_in_constant_space(address) ? 4 : 1;
}

// A kernel's own parameters end where the hidden ones begin.
u32 __cuferry_is_parameter(const void* address) {
  constexpr u32 kernarg_address = 5;  // its place among the words of HSA's dispatch packet
  const u64 first = static_cast<ConstantWords>(__builtin_amdgcn_dispatch_ptr())[kernarg_address];
  return reinterpret_cast<u64>(address) - first < reinterpret_cast<u64>(hidden_arguments()) - first;
}

u32 __cuferry_to_shared(const void* address) { return (unsigned long)(SharedPointer)address; }
const void* __cuferry_from_shared(u32 offset) { return (const void*)(SharedPointer)(unsigned long)offset; }

void __cuferry_begin_requests(Requests* requests) {
  store<block_scope>(&__cuferry_requests, requests);
  const u32 row = __cuferry_thread_index(2) * __cuferry_block_size(1) + __cuferry_thread_index(1);
  __cuferry_last_errors[row * __cuferry_block_size(0) + __cuferry_thread_index(0)] = success;
}

int __cuferry_runtime_call(u32 operation, void* arguments) {
  auto& call = *static_cast<__cuferry_device_call*>(arguments);
  return serve(*load<block_scope>(&__cuferry_requests), operation, call,
               *(Status*)&__cuferry_last_errors[call.__thread_rank]);
}

// The hardware has no atomics of 16 bytes. Lanes take the lock one by one, since they cannot wait for each other.
unsigned __int128 __cuferry_exchange_wide(volatile Quad* address, unsigned __int128 expected, unsigned __int128 desired,
                                          bool always) {
  u32* lock = &locks[reinterpret_cast<unsigned long>(address) / sizeof(Quad) % (sizeof locks / sizeof *locks)];
  unsigned __int128 found = 0;
  for (u64 lanes = ballot(true); lanes != 0; lanes &= lanes - 1) {
    if (lane_in_wave() == static_cast<u32>(__builtin_ctzll(lanes))) {
      for (u32 open = 0; !try_replace<device_scope, __ATOMIC_ACQUIRE>(lock, open, 1U); open = 0) pause();
      const Quad old = *address;
      found = __builtin_bit_cast(unsigned __int128, old);
      if (always || found == expected) *address = __builtin_bit_cast(Quad, desired);
      store<device_scope, __ATOMIC_RELEASE>(lock, 0U);
    }
    __builtin_amdgcn_wave_barrier();
  }
  return found;
}

}  // extern "C"

}  // namespace cuferry::amd
