// Parallel regions, and the constructs by which a team's threads take turns.
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "openmp/libgomp.hpp"

namespace cuferry::openmp {

/// clang's lock for a critical section with no name.
extern void* unnamed_lock asm(".gomp_critical_user_.var") __attribute__((weak));

namespace {

constexpr std::size_t most_shared_variables = 256;

struct Region {
  void (*body)();
  std::size_t count;
  /// The body takes each shared variable as a parameter of its own.
  std::array<void*, most_shared_variables> shared;
};

template <std::size_t... index>
void call(const Region& region, std::index_sequence<index...>) {
  Thread thread = omp_get_thread_num();
  // The caller removes the arguments, so spare ones do no harm.
  reinterpret_cast<void (*)(Thread*, Thread*, decltype(static_cast<void>(index), static_cast<void*>(nullptr))...)>(
      region.body)(&thread, &thread, region.shared[index]...);
}

void run_region(void* data) {
  const auto& region = *static_cast<const Region*>(data);
  if (region.count <= 16) {
    call(region, std::make_index_sequence<16>());
  } else {
    call(region, std::make_index_sequence<most_shared_variables>());
  }
}

/// The clauses of the region that this thread starts next.
thread_local unsigned next_threads = 0;
thread_local unsigned next_binding = 0;

}  // namespace

extern "C" {

Thread __kmpc_global_thread_num(Location) { return omp_get_thread_num(); }
void __kmpc_push_num_threads(Location, Thread, std::int32_t threads) { next_threads = threads; }
void __kmpc_push_proc_bind(Location, Thread, std::int32_t binding) { next_binding = binding; }

void __kmpc_fork_call(Location, std::int32_t count, void (*body)(), ...) {
  Region region{body, static_cast<std::size_t>(count), {}};
  if (region.count > most_shared_variables) {
    std::fputs("cuferry: an OpenMP region in a CUDA file shares more than 256 variables\n", stderr);
    std::abort();
  }
  va_list variables;
  va_start(variables, body);
  for (std::size_t i = 0; i < region.count; ++i) region.shared[i] = va_arg(variables, void*);
  va_end(variables);
  GOMP_parallel(run_region, &region, std::exchange(next_threads, 0), std::exchange(next_binding, 0));
}

/// A region whose if clause is false: clang calls the body itself, in a team of one.
void __kmpc_serialized_parallel(Location, Thread) {
  next_threads = next_binding = 0;
  GOMP_parallel_start(nullptr, nullptr, 1);
}
void __kmpc_end_serialized_parallel(Location, Thread) { GOMP_parallel_end(); }

void __kmpc_barrier(Location, Thread) { GOMP_barrier(); }
void __kmpc_flush(Location) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

std::int32_t __kmpc_master(Location, Thread) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(Location, Thread) {}
std::int32_t __kmpc_masked(Location, Thread, std::int32_t chosen) { return omp_get_thread_num() == chosen; }
void __kmpc_end_masked(Location, Thread) {}
std::int32_t __kmpc_single(Location, Thread) { return GOMP_single_start(); }
void __kmpc_end_single(Location, Thread) {}

void __kmpc_copyprivate(Location, Thread, std::size_t, void* mine, void (*copy)(void*, void*), std::int32_t is_source) {
  // libgomp picks which thread broadcasts, so that one only lends a slot for the source to fill.
  void* lent = nullptr;
  auto** slot = static_cast<void**>(GOMP_single_copy_start());
  if (!slot) GOMP_single_copy_end(static_cast<void*>(slot = &lent));
  if (is_source) *slot = mine;
  GOMP_barrier();
  if (!is_source) copy(mine, *slot);
  GOMP_barrier();
}

void __kmpc_critical(Location, Thread, void** lock) {
  lock == &unnamed_lock ? GOMP_critical_start() : GOMP_critical_name_start(lock);
}
void __kmpc_critical_with_hint(Location at, Thread thread, void** lock, std::uint32_t) {
  __kmpc_critical(at, thread, lock);
}
void __kmpc_end_critical(Location, Thread, void** lock) {
  lock == &unnamed_lock ? GOMP_critical_end() : GOMP_critical_name_end(lock);
}

/// The answer 1 makes each thread add its own part to the result, and then call the end function.
std::int32_t __kmpc_reduce_nowait(Location, Thread, std::int32_t, std::size_t, void*, void*, void**) {
  GOMP_atomic_start();
  return 1;
}
void __kmpc_end_reduce_nowait(Location, Thread, void**) { GOMP_atomic_end(); }
std::int32_t __kmpc_reduce(Location, Thread, std::int32_t, std::size_t, void*, void*, void**) {
  GOMP_atomic_start();
  return 1;
}
void __kmpc_end_reduce(Location, Thread, void**) {
  GOMP_atomic_end();
  GOMP_barrier();
}

}  // extern "C"

}  // namespace cuferry::openmp
