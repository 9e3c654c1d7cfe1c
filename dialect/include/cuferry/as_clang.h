// The driver gives both passes the host compiler's macros. But the C and C++ libraries, CCCL and clang's own headers
// choose their built-in functions by the compiler's name, so a prelude reads them between this header and as_nvcc.h.
#pragma clang system_header

#pragma push_macro("__GNUC__")
#pragma push_macro("__GNUC_MINOR__")
#pragma push_macro("__clang__")
#pragma push_macro("__clang_major__")
#pragma push_macro("__clang_minor__")
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __clang__
#undef __clang_major__
#undef __clang_minor__

// The one release of clang that loads the plugin.
#define __CUFERRY_CLANG_MAJOR__ 22
#define __CUFERRY_CLANG_MINOR__ 1

#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __clang__ 1
#define __clang_major__ __CUFERRY_CLANG_MAJOR__
#define __clang_minor__ __CUFERRY_CLANG_MINOR__
