// clang compiles OpenMP into calls of LLVM's library, and g++ into calls of libgomp. A program with both has two
// sets of threads that do not know each other, and wrong results. The files here define the calls that clang makes
// in terms of libgomp's, declared below. A construct whose call is not defined fails to link.
#pragma once

#include <cstdint>

extern "C" {
int omp_get_thread_num();
int omp_get_num_threads();
int omp_get_level();

void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned binding);
void GOMP_parallel_start(void (*body)(void*), void* data, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
bool GOMP_single_start();
void* GOMP_single_copy_start();
void GOMP_single_copy_end(void* data);
void GOMP_critical_start();
void GOMP_critical_end();
void GOMP_critical_name_start(void** lock);
void GOMP_critical_name_end(void** lock);
void GOMP_atomic_start();
void GOMP_atomic_end();

using GompLoopStart = bool(long begin, long end, long step, long chunk, long* first, long* limit);
GompLoopStart GOMP_loop_dynamic_start, GOMP_loop_guided_start, GOMP_loop_static_start;
GompLoopStart GOMP_loop_ordered_dynamic_start, GOMP_loop_ordered_guided_start, GOMP_loop_ordered_static_start;
bool GOMP_loop_runtime_start(long begin, long end, long step, long* first, long* limit);
bool GOMP_loop_ordered_runtime_start(long begin, long end, long step, long* first, long* limit);
/// These two serve a loop of any schedule.
bool GOMP_loop_runtime_next(long* first, long* limit);
bool GOMP_loop_ordered_runtime_next(long* first, long* limit);
void GOMP_loop_end_nowait();
void GOMP_ordered_start();
void GOMP_ordered_end();

void GOMP_task(void (*body)(void*), void* data, void (*copy)(void*, void*), long size, long alignment, bool deferred,
               unsigned flags, void** dependences, int priority, void* detach);
void GOMP_taskwait();
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
}

namespace cuferry::openmp {

/// The source location and thread number that begin every call of clang's. Neither is needed here.
using Location = const void*;
using Thread = std::int32_t;

}  // namespace cuferry::openmp
