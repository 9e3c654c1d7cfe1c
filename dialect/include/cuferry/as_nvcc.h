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

#undef __CUDA__
#undef __NVPTX__
#undef __PTX__
