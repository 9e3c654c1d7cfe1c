// The parts of the C library that device code may call, and the standard headers that nvcc includes by itself.
#pragma once

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

#include "libm.h"
#include "primitives.h"

// These come before the standard headers, whose using-declarations then bring them into std. clang's wrapper of
// <new> builds the device's operator new and delete on malloc and free.
extern "C" {
__device__ void* malloc(size_t) noexcept __attribute__((malloc));
__device__ void free(void*) noexcept;
// clang turns a call of printf into one of vprintf, with the arguments packed in a buffer.
__device__ int printf(const char*, ...);
__device__ int vprintf(const char*, const char*);
}

__CUFERRY_DEVICE void* memcpy(void* __to, const void* __from, size_t __size) noexcept {
  return __builtin_memcpy(__to, __from, __size);
}
__CUFERRY_DEVICE void* memset(void* __to, int __byte, size_t __size) noexcept {
  return __builtin_memset(__to, __byte, __size);
}
__CUFERRY_DEVICE long clock() noexcept { return long(__cuferry_clock()); }
__CUFERRY_INTRINSIC long long clock64() { return (long long)__cuferry_clock(); }

// What glibc's assert macro calls.
__CUFERRY_DEVICE __attribute__((noreturn)) void __assert_fail(const char* __condition, const char* __file,
                                                              unsigned __line, const char* __function) noexcept {
  __cuferry_assert_fail(__condition, __file, __line, __function);
}

#ifdef __CUDACC_RTC__
#include "../rtc/library.h"
#else
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#endif
#endif
