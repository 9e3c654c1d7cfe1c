// What every CUDA source file sees before its first line when it is compiled against NVIDIA's toolkit.
#pragma once
#pragma clang system_header

#ifdef __CUDA__

#ifndef __CUDACC_VER_MAJOR__
#error "the toolkit's version must be given as __CUDACC_VER_MAJOR__ and __CUDACC_VER_MINOR__"
#endif

#define __CUDACC__ 1
#include <cuferry/dialect.h>
#undef __CUDACC__

#ifdef __CUFERRY_FAST_MATH__
#define __CLANG_GPU_APPROX_TRANSCENDENTALS__ 1
#endif

#undef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#include "wrapper/clang_prelude.h"
#undef CUDA_VERSION
#undef cuuint32_t
#undef __CUDACC__
#define __CUDACC__ 1

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include <new>
#include <utility>

#endif
