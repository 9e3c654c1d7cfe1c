// What every CUDA source file sees before its first line: the declarations that nvcc makes by itself.
#pragma once
#pragma clang system_header

// The host passes of C and C++ files may share the configuration that forces this header in.
#ifdef __CUDA__

#ifdef __CUDACC_RTC__
#include "rtc/macros.h"
#endif

#include <cuferry/as_clang.h>

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __CUFERRY_WARP_SIZE__
#define __CUFERRY_WARP_SIZE__ 32
#endif
#ifndef __CUFERRY_MASK_BITS__
#define __CUFERRY_MASK_BITS__ 32
#endif

#include <cuferry/dialect.h>

#include <cuferry/atomic_builtins.h>

#include "../host_defines.h"

#ifdef __CUDACC_RTC__
#include "rtc/types.h"
#endif
#include "device/c_library.h"

#include "../cuda_device_runtime_api.h"
#include "../cuda_runtime.h"
#include "../device_launch_parameters.h"
#include "device/arithmetic.h"
#include "device/atomics.h"
#include "device/complex_arithmetic.h"
#include "device/control.h"
#include "device/cuda_math.h"
#include "device/integer.h"
#include "device/memory.h"
#include "device/references.h"
#include "device/simd_in_word.h"
#include "device/surfaces.h"
#include "device/textures.h"
#include "device/undocumented.h"
#include "device/warp.h"

#include <cuferry/as_nvcc.h>

#endif
