// What every part of the device library uses: the wave, and atomics by scope.
// The library defines the primitives of lowering/primitives.hpp under their own names.
#pragma once

#include "abi/amd_bundle.h"

extern "C" {
// The back end defines these three.
extern const unsigned __cuferry_wave_size;
extern const int __oclc_ISA_version;  // 9402 for gfx942
extern cuferry::amd::Services __cuferry_services;

unsigned __cuferry_thread_index(unsigned axis);
unsigned __cuferry_block_index(unsigned axis);
unsigned __cuferry_block_size(unsigned axis);
unsigned __cuferry_grid_size(unsigned axis);
}

#define CUFERRY_SHARED __attribute__((address_space(3), loader_uninitialized))

namespace cuferry::amd {

using u32 = unsigned;
using u64 = unsigned long long;

// Clang's builtin needs the architecture, which is not known yet.
u64 ballot(bool predicate) __asm__("llvm.amdgcn.ballot.i64");

inline u32 lane_in_wave() {
  const u32 low = __builtin_amdgcn_mbcnt_lo(~0U, 0);
  const u32 lane = __cuferry_wave_size == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0U, low);
  __builtin_assume(lane < __cuferry_wave_size);
  return lane;
}

inline void pause() { __builtin_amdgcn_s_sleep(2); }

enum Scope {
  block_scope = __MEMORY_SCOPE_WRKGRP,
  device_scope = __MEMORY_SCOPE_DEVICE,
  host_scope = __MEMORY_SCOPE_SYSTEM
};

template <Scope scope, int order = __ATOMIC_RELAXED>
auto load(const auto* address) {
  return __scoped_atomic_load_n(address, order, scope);
}

template <Scope scope, int order = __ATOMIC_RELAXED>
void store(auto* address, auto value) {
  __scoped_atomic_store_n(address, value, order, scope);
}

template <Scope scope, int order = __ATOMIC_RELAXED>
auto fetch_add(auto* address, auto value) {
  return __scoped_atomic_fetch_add(address, value, order, scope);
}

// On failure, `expected` becomes the value that is there.
template <Scope scope, int order = __ATOMIC_RELAXED>
bool try_replace(auto* address, auto& expected, auto desired) {
  return __scoped_atomic_compare_exchange_n(address, &expected, desired, false, order, __ATOMIC_RELAXED, scope);
}

}  // namespace cuferry::amd
