// Ends what as_clang.h began. From here on, source sees nvcc over the host compiler.
#pragma clang system_header

// CCCL has taken the compiler for clang, and looks up its version at each use.
#if defined(_CCCL_VERSION_INVALID)
#undef _CCCL_COMPILER_CLANG
#define _CCCL_COMPILER_CLANG() (__CUFERRY_CLANG_MAJOR__, __CUFERRY_CLANG_MINOR__)
#elif defined(_CCCL_COMPILER_MAKE_VERSION)
#undef _CCCL_COMPILER_CLANG
#define _CCCL_COMPILER_CLANG _CCCL_COMPILER_MAKE_VERSION(__CUFERRY_CLANG_MAJOR__, __CUFERRY_CLANG_MINOR__)
#endif

#pragma pop_macro("__GNUC__")
#pragma pop_macro("__GNUC_MINOR__")
#pragma pop_macro("__clang__")
#pragma pop_macro("__clang_major__")
#pragma pop_macro("__clang_minor__")

// These attributes change how arguments are passed. g++ ignores them, and so must we, or its objects would disagree.
#ifndef __clang__
#define trivial_abi __cuferry_trivial_abi
#define __trivial_abi__ __cuferry_trivial_abi
#define preserve_most __cuferry_preserve_most
#define __preserve_most__ __cuferry_preserve_most
#endif

// The device pass would refuse this attribute of host functions.
#ifdef __CUDA_ARCH__
#define target_clones(...) __cuferry_target_clones
#define __target_clones__(...) __cuferry_target_clones
#endif

#undef __CUDA__
#undef __NVPTX__
#undef __PTX__
