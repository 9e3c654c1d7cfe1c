// What every CUDA source file sees before its first line when it is compiled against NVIDIA's toolkit.
#pragma once
#pragma clang system_header

#ifdef __CUDA__

#ifndef __CUDACC_VER_MAJOR__
#error "the toolkit's version must be given as __CUDACC_VER_MAJOR__ and __CUDACC_VER_MINOR__"
#endif

#include <cuferry/as_clang.h>

#define __CUDACC__ 1
#include <cuferry/dialect.h>
#undef __CUDACC__

// The functions that --use_fast_math replaces. clang's own switch covers the sines, cosines, logf and log2f.
#ifdef __CUFERRY_FAST_MATH__
#define __CLANG_GPU_APPROX_TRANSCENDENTALS__ 1
#define __nv_expf __nv_fast_expf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_log10f __nv_fast_log10f
#define __nv_powf __nv_fast_powf
#define __nv_tanf __nv_fast_tanf
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define __nv_tanhf __nv_fast_tanhf
#endif
#endif

// clang's versions lack some types, and the optimiser may hoist them out of a loop. intrinsics.h has others.
#define __ldcg __clang_ldcg
#define __ldcs __clang_ldcs
#define __ldcv __clang_ldcv
#define __stwt __clang_stwt

// clang's counts in an int, which wraps within a second or two. nvcc's has 64 bits.
#include <time.h>
#define clock() __clang_clock()

#include "scoped_atomics.h"

#undef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#include "wrapper/clang_prelude.h"

#undef __ldcg
#undef __ldcs
#undef __ldcv
#undef __stwt
#undef clock
#undef CUDA_VERSION
#undef cuuint32_t
#undef __CUDACC__
#define __CUDACC__ 1

// What nvcc's headers include.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include <new>
#include <utility>

#include "ordered_atomics.h"

#include "../atomic_builtins.h"
#include "../keywords.h"
#include "intrinsics.h"
#include "older_runtime.h"
#include "overloads.h"

#include <cuferry/as_nvcc.h>

#endif
