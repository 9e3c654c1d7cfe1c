/* Stands in for NVIDIA's runtime, and prints what a program registers with it. */
#include <stdio.h>
#include <stdlib.h>

struct wrapper { int magic, version; const unsigned* image; };

void** __cudaRegisterFatBinary(const struct wrapper* wrapper) {
  if (*wrapper->image != 0xba55ed50) puts("not a fat binary"), exit(1);
  return malloc(sizeof(void*));
}
void __cudaRegisterFunction(void** handle, const char* stub, char* name) { printf("kernel %s\n", name); }
void __cudaRegisterFatBinaryEnd(void) {}
void __cudaUnregisterFatBinary(void) {}
void __cudaRegisterVar(void) {}
