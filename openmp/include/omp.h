/* CUDA files run on g++'s OpenMP library, so they need its header: LLVM's has locks of other sizes. */
#pragma once
#pragma clang system_header

#if __has_include(__CUFERRY_GCC_OMP_H__)
#include __CUFERRY_GCC_OMP_H__
#else
#include_next <omp.h>
#endif
