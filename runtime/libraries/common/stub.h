/* What a library exports for a function that it does not implement. The build writes the stubs, in C. */
#pragma once

#include <stdio.h>

__attribute__((unused, noinline)) static int refuse(const char* function, char* is_said) {
  if (!__atomic_test_and_set(is_said, __ATOMIC_RELAXED))
    fprintf(stderr, "cuferry: %s is not implemented on this target, and returns " CUFERRY_STATUS_NAME ".\n", function);
  return CUFERRY_STATUS;
}

/* It reads no argument, so it serves for any signature. */
#define CUFERRY_STUB(symbol, function) \
  int symbol(void) {                   \
    static char is_said;               \
    return refuse(function, &is_said); \
  }
