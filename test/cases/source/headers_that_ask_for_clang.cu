// nvcc:
// The compiler's own headers work, though source no longer sees clang.
#include <cstdio>
#ifdef __x86_64__
#include <cpuid.h>
#endif

int main() {
#ifdef __x86_64__
  int registers[4] = {};
  __cpuidex(registers, 0, 0);
  if (registers[0] == 0) return 1;
#endif
  puts("PASSED");
}
