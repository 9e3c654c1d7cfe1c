// Stands before clang's header of this name. Its atomicAdd for float2 and float4, which alone use this spelling of
// asm, are not marked as having an effect, and vanish when their result is unused.
#pragma clang system_header

#include <stdint.h>

#define __asm__(...) __asm__ volatile(__VA_ARGS__)
#include_next <__clang_cuda_intrinsics.h>
#undef __asm__
