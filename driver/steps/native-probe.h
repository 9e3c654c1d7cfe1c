// Included in the program by which CMake learns what the architecture "native" is: see driver/toolkit/native_probe.hpp.
#include <stdio.h>
#include <stdlib.h>

// It runs before the runtime starts, which may fail where there is no GPU.
__attribute__((constructor(101))) static void __cuferry_print_native_architecture() {
  printf("%d", __CUFERRY_NATIVE_CAPABILITY);
  _Exit(fflush(stdout));
}
