// Stands before clang's header of this name, which must know the device pass: there `__cpuidex` is built in.
#pragma clang system_header

#ifdef __CUDA_ARCH__
#define __NVPTX__ 1
#endif
#include_next <cpuid.h>
#undef __NVPTX__
