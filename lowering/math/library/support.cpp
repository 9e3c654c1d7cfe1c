// What NVIDIA's driver and the C++ ABI provide to device code, and the instructions that need loops.
#include "lowering/math/library/format.hpp"

namespace cuferry::library {
namespace {

// The 64 bits of an mbarrier. The PTX manual leaves the layout open.
struct Barrier {
  u64 pending : 21;   // arrivals still to come in this phase
  u64 expected : 21;  // arrivals in each phase
  i64 bytes : 21;     // of asynchronous copies still to come
  u64 parity : 1;     // of the phase
};

Barrier unpack(u64 state) { return __builtin_bit_cast(Barrier, state); }
u64 pack(Barrier barrier) { return __builtin_bit_cast(u64, barrier); }

}  // namespace

extern "C" {

// The primitives of lowering/primitives.hpp.
int __cuferry_printf(const char* format, void* arguments);
[[noreturn]] void __cuferry_assert_fail(const char* condition, const char* file, u32 line, const char* function);
[[noreturn]] void __cuferry_trap();
void* __cuferry_malloc(u64 size);
void __cuferry_free(void* memory);
void __cuferry_sleep(u32 nanoseconds);
void __cuferry_grid_sync();

// An undefined NAME is served by __cuferry_NAME.
int __cuferry_vprintf(const char* format, void* arguments) { return __cuferry_printf(format, arguments); }
void __cuferry___assertfail(const char* condition, const char* file, u32 line, const char* function,
                            u64 /*char_size*/) {
  __cuferry_assert_fail(condition, file, line, function);
}
void __cuferry___cxa_pure_virtual() { __cuferry_trap(); }
void __cuferry___cxa_deleted_virtual() { __cuferry_trap(); }

// What NVIDIA's cudadevrt has for cooperative groups. Only a grid's handle is ever asked for.
u64 __cuferry_cudaCGGetIntrinsicHandle(u32 scope) { return scope; }
int __cuferry_cudaCGSynchronize(u64 /*handle*/, u32 /*flags*/) {
  __cuferry_grid_sync();
  return 0;
}

// The operators new and delete.
void* __cuferry__Znwm(u64 size) { return __cuferry_malloc(size == 0 ? 1 : size); }
void* __cuferry__Znam(u64 size) { return __cuferry__Znwm(size); }
void __cuferry__ZdlPv(void* memory) { __cuferry_free(memory); }
void __cuferry__ZdaPv(void* memory) { __cuferry_free(memory); }
void __cuferry__ZdlPvm(void* memory, u64 /*size*/) { __cuferry_free(memory); }
void __cuferry__ZdaPvm(void* memory, u64 /*size*/) { __cuferry_free(memory); }

void* __cuferry_memcpy(void* to, const void* from, u64 size) { return __builtin_memcpy(to, from, size); }
void* __cuferry_memmove(void* to, const void* from, u64 size) { return __builtin_memmove(to, from, size); }
void* __cuferry_memset(void* to, int byte, u64 size) { return __builtin_memset(to, byte, size); }

float __cuferry_rsqrtf(float x) { return 1 / __builtin_sqrtf(x); }
double __cuferry_rsqrt(double x) { return 1 / __builtin_sqrt(x); }

u32 __cuferry_ptx_find_nth_set(u32 mask, u32 base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if ((mask >> position & 1) == 0) continue;
    offset -= step;
    if (offset == 0) return position;
  }
  return ~0U;
}

void __cuferry_ptx_copy_and_fill(u32* to, const u32* from, u32 size, u32 available) {
  for (u32 word = 0; word < size / 4; ++word) {
    u32 value = 0;
    if (4 * word + 4 <= available) {
      value = from[word];
    } else {
      for (u32 at = 4 * word; at < available; ++at)
        value |= u32{reinterpret_cast<const unsigned char*>(from)[at]} << at % 4 * 8;
    }
    to[word] = value;
  }
}

void __cuferry_ptx_mbarrier_init(u64* barrier, u32 count) { *barrier = pack({count, count, 0, 0}); }

u64 __cuferry_ptx_mbarrier_update(u64* barrier, int pending, int expected, int bytes) {
  u64 before = __atomic_load_n(barrier, __ATOMIC_RELAXED);
  Barrier after{};
  do {
    after = unpack(before);
    after.pending += pending;
    after.expected += expected;
    after.bytes += bytes;
    if (after.pending == 0 && after.bytes == 0) {
      after.pending = after.expected;
      after.parity ^= 1;
    }
  } while (!__atomic_compare_exchange_n(barrier, &before, pack(after), false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
  return before;
}

u32 __cuferry_ptx_mbarrier_parity(u64 state) { return unpack(state).parity; }
u32 __cuferry_ptx_mbarrier_pending(u64 state) { return unpack(state).pending; }

// Whether the phase of that parity is over. If not, the threads that it waits for get a turn.
u32 __cuferry_ptx_mbarrier_test(const u64* barrier, u32 parity) {
  if (unpack(__atomic_load_n(barrier, __ATOMIC_ACQUIRE)).parity != (parity & 1)) return 1;
  __cuferry_sleep(0);
  return 0;
}

}  // extern "C"

}  // namespace cuferry::library
