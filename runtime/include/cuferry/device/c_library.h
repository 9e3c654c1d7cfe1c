// The parts of the C library that device code may call, and the standard headers that nvcc includes by itself.
#pragma once

#include <stddef.h>

// These come first: clang's wrapper of <new> builds the device's operator new and delete on them.
extern "C" {
__device__ void* malloc(size_t) noexcept __attribute__((malloc));
__device__ void free(void*) noexcept;
}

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

extern "C" {
// clang turns a call of printf into one of vprintf, with the arguments packed in a buffer.
__device__ int printf(const char*, ...);
__device__ int vprintf(const char*, const char*);
__device__ void __assertfail(const char* __condition, const char* __file, unsigned __line, const char* __function,
                             size_t __character_size) __attribute__((noreturn));
}

// What glibc's assert macro calls.
__CUFERRY_DEVICE __attribute__((noreturn)) void __assert_fail(const char* __condition, const char* __file,
                                                              unsigned __line, const char* __function) {
  __assertfail(__condition, __file, __line, __function, sizeof(char));
}

__CUFERRY_DEVICE void* memcpy(void* __to, const void* __from, size_t __size) {
  return __builtin_memcpy(__to, __from, __size);
}
__CUFERRY_DEVICE void* memset(void* __to, int __byte, size_t __size) { return __builtin_memset(__to, __byte, __size); }
