// Stands before clang's header of this name. Its surface reads are not volatile, so a read after a write could be
// answered with an earlier read's value.
#pragma clang system_header

#define asm(...) asm volatile(__VA_ARGS__)
#include_next <__clang_cuda_texture_intrinsics.h>
#undef asm
