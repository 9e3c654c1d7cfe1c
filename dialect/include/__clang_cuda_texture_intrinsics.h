// Stands before clang's header of this name. Its surface reads are not volatile, so a read after a write could be
// answered with an earlier read's value.
#pragma clang system_header

// That header takes a third of the prelude's time, and few files need it. A pass that does fails here, and the driver
// runs it again without this macro.
#if defined(__CUFERRY_LEAN_PRELUDE__) && __CUDACC_VER_MAJOR__ >= 12
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#define __nv_tex_surf_handler(operation, pointer, ...) static_assert(sizeof(pointer) == 0 * sizeof(*pointer), "")
#endif

#define asm(...) asm volatile(__VA_ARGS__)
#include_next <__clang_cuda_texture_intrinsics.h>
#undef asm
