// malloc and free. A bitmap says which units of the heap are taken, so freed neighbours join by themselves, and a
// heap of zeros is an empty one. Nothing is locked: the lanes of a wave could not wait for each other.
#include "lowering/amd/library/wave.hpp"

namespace cuferry::amd {
namespace {

constexpr u64 unit_bytes = 32, word_bits = 32;
// The count of units stands before each allocation, which stays aligned to 16.
constexpr u64 header_bytes = 16;

// The heap holds a cursor, the bitmap and the units, in that order.
class Heap {
 public:
  Heap() {
    constexpr u64 cursor_bytes = 128, padding = unit_bytes;
    const u64 bytes = __cuferry_services.heap_bytes, overhead = cursor_bytes + padding;
    const u64 words = bytes < overhead ? 0 : (bytes - overhead) / (word_bits * unit_bytes + sizeof(u32));
    units_ = words * word_bits;
    cursor_ = reinterpret_cast<u64*>(__cuferry_services.heap);
    bitmap_ = reinterpret_cast<u32*>(__cuferry_services.heap + cursor_bytes);
    first_unit_ = __cuferry_services.heap + ((overhead + words * sizeof(u32)) & -unit_bytes);
  }

  void* allocate(u64 bytes) {
    if (bytes >= units_ * unit_bytes) return nullptr;
    const u64 count = (bytes + header_bytes + unit_bytes - 1) / unit_bytes;
    // Threads that ask at once start at places that do not overlap. A large request starts at the front, so as not to
    // cut the free space in two.
    u64 start = count > units_ / 64 ? 0 : fetch_add<device_scope>(cursor_, count) % units_;
    for (u64 passed = 0; passed < units_;) {
      const u64 next = start + count > units_ ? units_ : claim(start, start + count);
      if (next == start) {
        char* memory = first_unit_ + start * unit_bytes;
        *reinterpret_cast<u64*>(memory) = count;
        return memory + header_bytes;
      }
      passed += next - start;
      start = next == units_ ? 0 : next;
    }
    return nullptr;
  }

  void release(void* memory) {
    const char* header = static_cast<char*>(memory) - header_bytes;
    const u64 start = (header - first_unit_) / unit_bytes;
    clear(start, start + *reinterpret_cast<const u64*>(header));
  }

 private:
  static u64 next_word(u64 unit) { return (unit | (word_bits - 1)) + 1; }

  // The bits from `unit` to `end`, within the word of `unit`.
  static u32 bits_between(u64 unit, u64 end) {
    const u32 from = ~0U << unit % word_bits;
    return end >= next_word(unit) ? from : from & ~(~0U << end % word_bits);
  }

  // Returns `start` if the units are now ours, and otherwise the first place behind the one that was in the way.
  u64 claim(u64 start, u64 end) {
    for (u64 unit = start; unit < end; unit = next_word(unit)) {
      u32* word = &bitmap_[unit / word_bits];
      const u32 wanted = bits_between(unit, end);
      u32 taken = load<device_scope>(word);
      while ((taken & wanted) == 0 && !try_replace<device_scope>(word, taken, taken | wanted)) {
      }
      if ((taken & wanted) == 0) continue;
      clear(start, unit);
      const u32 free_behind = ~taken & ~1U << (word_bits - 1 - __builtin_clz(taken & wanted));
      return free_behind == 0 ? next_word(unit) : (unit & -word_bits) + __builtin_ctz(free_behind);
    }
    __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, device_scope);
    return start;
  }

  // The bits are set, so a subtraction clears them, and that is an instruction on every kind of memory.
  void clear(u64 start, u64 end) {
    if (start != end) __scoped_atomic_thread_fence(__ATOMIC_RELEASE, device_scope);
    for (u64 unit = start; unit < end; unit = next_word(unit)) {
      fetch_add<device_scope>(&bitmap_[unit / word_bits], -bits_between(unit, end));
    }
  }

  u64 units_;
  u64* cursor_;
  u32* bitmap_;
  char* first_unit_;
};

}  // namespace

extern "C" {

__attribute__((noinline)) void* __cuferry_malloc(u64 bytes) { return Heap().allocate(bytes); }

__attribute__((noinline)) void __cuferry_free(void* memory) {
  if (memory) Heap().release(memory);
}

}  // extern "C"

}  // namespace cuferry::amd
