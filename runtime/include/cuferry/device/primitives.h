// The calls that every back end implements. lowering/primitives.hpp says what each means.
#pragma once

#include "../../host_defines.h"

extern "C" {
__device__ unsigned __cuferry_cluster_size(unsigned __axis);
__device__ unsigned __cuferry_is_cooperative();
__device__ unsigned __cuferry_lane_index();
__device__ unsigned __cuferry_shuffle(unsigned long long __members, unsigned __value, unsigned __source_lane);
__device__ unsigned long long __cuferry_ballot(unsigned long long __members, unsigned __predicate);
__device__ unsigned long long __cuferry_match(unsigned long long __members, unsigned long long __value);
__device__ unsigned long long __cuferry_active_mask();
__device__ void __cuferry_warp_sync(unsigned long long __members);
__device__ void __cuferry_barrier(unsigned __id, unsigned __threads);
__device__ unsigned __cuferry_barrier_count(unsigned __id, unsigned __threads, unsigned __predicate);
__device__ void __cuferry_grid_sync();
__device__ void __cuferry_sleep(unsigned __nanoseconds);
__device__ void __cuferry_trap() __attribute__((noreturn));
__device__ unsigned long long __cuferry_clock();
__device__ unsigned __cuferry_address_space(const void* __address);
__device__ unsigned __cuferry_is_parameter(const void* __address);
__device__ unsigned __cuferry_to_shared(const void* __address);
__device__ void* __cuferry_from_shared(unsigned __offset);
__device__ void __cuferry_assert_fail(const char* __condition, const char* __file, unsigned __line,
                                      const char* __function) __attribute__((noreturn));
__device__ int __cuferry_runtime_call(unsigned __operation, void* __arguments);
}
