// NVRTC names no compiler, system or processor, and source chooses its path by that.
#pragma once

#undef __NVCC__
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#undef __GNUG__
#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __llvm__
#undef __linux__
#undef __linux
#undef __gnu_linux__
#undef __unix__
#undef __unix
#undef __ELF__
#undef __x86_64__
#undef __x86_64
#undef __amd64__
#undef __amd64
#undef __MMX__
#undef __SSE__
#undef __SSE2__
#undef _GNU_SOURCE
#undef CUDA_DOUBLE_MATH_FUNCTIONS
