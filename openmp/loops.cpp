// Work-sharing loops. clang numbers every loop's iterations from 0 in steps of 1, and its upper bounds are inclusive.
#include <algorithm>
#include <utility>

#include "openmp/libgomp.hpp"

namespace cuferry::openmp {
namespace {

enum Schedule : std::int32_t { static_chunked = 33, dynamic = 35, guided = 36, runtime = 37, simd_chunked = 45 };
constexpr std::int32_t ordered_offset = 32;
constexpr std::int32_t modifier_bits = 3 << 29;

template <class Index, class Step>
void share_statically(std::int32_t schedule, std::int32_t* has_last, Index* lower, Index* upper, Step* stride,
                      Step chunk) {
  const std::uint64_t threads = omp_get_num_threads();
  const std::uint64_t thread = omp_get_thread_num();
  const std::uint64_t count = *upper < *lower ? 0 : static_cast<std::uint64_t>(*upper) - *lower + 1;
  std::uint64_t first = thread * (count / threads) + std::min(thread, count % threads);
  std::uint64_t size = count / threads + (thread < count % threads ? 1 : 0);
  *has_last = size > 0 && first + size == count;
  *stride = static_cast<Step>(count);
  if (schedule &= ~modifier_bits; count > 0 && (schedule == static_chunked || schedule == simd_chunked)) {
    size = std::min<std::uint64_t>(std::max<Step>(chunk, 1), count);
    const std::uint64_t chunks = (count + size - 1) / size;
    first = std::min(thread * size, count);
    *has_last = (chunks - 1) % threads == thread;
    *stride = static_cast<Step>(std::min(threads, chunks) * size);
  }
  *lower += static_cast<Index>(first);
  *upper = *lower + static_cast<Index>(std::min(size, count - first)) - 1;
}

/// A loop whose chunks libgomp hands out.
struct Loop {
  long end;
  bool is_ordered;
  /// libgomp gives the first chunk at the start, and clang asks for it afterwards.
  bool has_started, has_chunk;
  long first, limit;
};

/// A loop's body may start a region with a loop of its own, on the same thread.
Loop& current_loop() {
  constexpr int deepest_nesting = 16;
  thread_local Loop loops[deepest_nesting];
  return loops[omp_get_level() % deepest_nesting];
}

void start_loop(std::int32_t schedule, long begin, long end, long chunk) {
  Loop& loop = current_loop();
  schedule &= ~modifier_bits;
  loop = {.end = end, .is_ordered = schedule >= static_chunked + ordered_offset};
  if (loop.is_ordered) schedule -= ordered_offset;
  if (schedule == runtime) {
    const auto start = loop.is_ordered ? GOMP_loop_ordered_runtime_start : GOMP_loop_runtime_start;
    loop.has_chunk = start(begin, end, 1, &loop.first, &loop.limit);
    return;
  }
  GompLoopStart* start = loop.is_ordered ? GOMP_loop_ordered_static_start : GOMP_loop_static_start;
  if (schedule == dynamic) start = loop.is_ordered ? GOMP_loop_ordered_dynamic_start : GOMP_loop_dynamic_start;
  if (schedule == guided) start = loop.is_ordered ? GOMP_loop_ordered_guided_start : GOMP_loop_guided_start;
  const bool has_chunk_size = schedule == static_chunked || schedule == dynamic || schedule == guided;
  loop.has_chunk = start(begin, end, 1, has_chunk_size ? std::max(chunk, 1L) : 0, &loop.first, &loop.limit);
}

template <class Index, class Step>
bool next_chunk(std::int32_t* has_last, Index* lower, Index* upper, Step* stride) {
  Loop& loop = current_loop();
  if (std::exchange(loop.has_started, true)) {
    loop.has_chunk =
        (loop.is_ordered ? GOMP_loop_ordered_runtime_next : GOMP_loop_runtime_next)(&loop.first, &loop.limit);
  }
  if (!loop.has_chunk) {
    GOMP_loop_end_nowait();
    return false;
  }
  *lower = static_cast<Index>(loop.first);
  *upper = static_cast<Index>(loop.limit - 1);
  *stride = 1;
  *has_last = loop.limit == loop.end;
  return true;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types.
#define CUFERRY_LOOP_CALLS(suffix, Index, Step)                                                                       \
  void __kmpc_for_static_init_##suffix(Location, Thread, std::int32_t schedule, std::int32_t* has_last, Index* lower, \
                                       Index* upper, Step* stride, Step, Step chunk) {                                \
    share_statically(schedule, has_last, lower, upper, stride, chunk);                                                \
  }                                                                                                                   \
  void __kmpc_dispatch_init_##suffix(Location, Thread, std::int32_t schedule, Index lower, Index upper, Step,         \
                                     Step chunk) {                                                                    \
    start_loop(schedule, static_cast<long>(lower), static_cast<long>(upper) + 1, chunk);                              \
  }                                                                                                                   \
  std::int32_t __kmpc_dispatch_next_##suffix(Location, Thread, std::int32_t* has_last, Index* lower, Index* upper,    \
                                             Step* stride) {                                                          \
    return next_chunk(has_last, lower, upper, stride);                                                                \
  }                                                                                                                   \
  void __kmpc_dispatch_fini_##suffix(Location, Thread) {}
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

CUFERRY_LOOP_CALLS(4, std::int32_t, std::int32_t)
CUFERRY_LOOP_CALLS(4u, std::uint32_t, std::int32_t)
CUFERRY_LOOP_CALLS(8, std::int64_t, std::int64_t)
CUFERRY_LOOP_CALLS(8u, std::uint64_t, std::int64_t)

void __kmpc_for_static_fini(Location, Thread) {}
void __kmpc_dispatch_deinit(Location, Thread) {}
void __kmpc_ordered(Location, Thread) { GOMP_ordered_start(); }
void __kmpc_end_ordered(Location, Thread) { GOMP_ordered_end(); }

}  // extern "C"

}  // namespace cuferry::openmp
