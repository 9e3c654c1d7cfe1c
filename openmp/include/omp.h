/* CUDA files run on g++'s OpenMP library, so they need its header: LLVM's has locks of other sizes. */
#pragma once
#pragma clang system_header

#if __has_include(__CUFERRY_GCC_OMP_H__)
/* Before version 21, clang refuses this attribute when it names the function that frees. */
#pragma push_macro("__malloc__")
#define __malloc__(...) __malloc__
#include __CUFERRY_GCC_OMP_H__
#pragma pop_macro("__malloc__")
#else
#include_next <omp.h>
#endif
