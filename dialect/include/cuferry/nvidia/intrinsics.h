// Intrinsics that are built into nvcc, and that clang's prelude lacks or declares without a definition.
#pragma once
#pragma clang system_header

#define __CUFERRY_INTRINSIC __device__ __inline__ __attribute__((always_inline, nodebug))

// The registers of one load or store of up to 16 bytes.
struct __cuferry_words {
  unsigned long long __low, __high;
};

// Loads and stores with a cache hint. They are volatile, as with nvcc, so that a loop can poll with them.
#define __CUFERRY_LOAD(hint)                                                                                       \
  static __CUFERRY_INTRINSIC void __cuferry_ld##hint(void* __value, const void* __address, size_t __size) {        \
    __cuferry_words __words;                                                                                       \
    unsigned __word;                                                                                               \
    if (__size == 1) asm volatile("ld.global." #hint ".u8 %0, [%1];" : "=r"(__word) : "l"(__address) : "memory");  \
    if (__size == 2) asm volatile("ld.global." #hint ".u16 %0, [%1];" : "=r"(__word) : "l"(__address) : "memory"); \
    if (__size == 4) asm volatile("ld.global." #hint ".u32 %0, [%1];" : "=r"(__word) : "l"(__address) : "memory"); \
    if (__size == 8)                                                                                               \
      asm volatile("ld.global." #hint ".u64 %0, [%1];" : "=l"(__words.__low) : "l"(__address) : "memory");         \
    if (__size == 16)                                                                                              \
      asm volatile("ld.global." #hint ".v2.u64 {%0, %1}, [%2];"                                                    \
                   : "=l"(__words.__low), "=l"(__words.__high)                                                     \
                   : "l"(__address)                                                                                \
                   : "memory");                                                                                    \
    __builtin_memcpy(__value, __size <= 4 ? (void*)&__word : (void*)&__words, __size);                             \
  }                                                                                                                \
  __CUFERRY_HINTED_TYPES(__CUFERRY_TYPED_LOAD, hint)
#define __CUFERRY_TYPED_LOAD(hint, Type)                              \
  static __CUFERRY_INTRINSIC Type __ld##hint(const Type* __address) { \
    Type __value;                                                     \
    __cuferry_ld##hint(&__value, __address, sizeof(Type));            \
    return __value;                                                   \
  }

#define __CUFERRY_STORE(hint)                                                                                      \
  static __CUFERRY_INTRINSIC void __cuferry_st##hint(void* __address, const void* __value, size_t __size) {        \
    __cuferry_words __words = {0, 0};                                                                              \
    __builtin_memcpy(&__words, __value, __size);                                                                   \
    const unsigned __word = (unsigned)__words.__low;                                                               \
    if (__size == 1) asm volatile("st.global." #hint ".u8 [%0], %1;" : : "l"(__address), "r"(__word) : "memory");  \
    if (__size == 2) asm volatile("st.global." #hint ".u16 [%0], %1;" : : "l"(__address), "r"(__word) : "memory"); \
    if (__size == 4) asm volatile("st.global." #hint ".u32 [%0], %1;" : : "l"(__address), "r"(__word) : "memory"); \
    if (__size == 8)                                                                                               \
      asm volatile("st.global." #hint ".u64 [%0], %1;" : : "l"(__address), "l"(__words.__low) : "memory");         \
    if (__size == 16)                                                                                              \
      asm volatile("st.global." #hint ".v2.u64 [%0], {%1, %2};"                                                    \
                   :                                                                                               \
                   : "l"(__address), "l"(__words.__low), "l"(__words.__high)                                       \
                   : "memory");                                                                                    \
  }                                                                                                                \
  __CUFERRY_HINTED_TYPES(__CUFERRY_TYPED_STORE, hint)
#define __CUFERRY_TYPED_STORE(hint, Type)                                     \
  static __CUFERRY_INTRINSIC void __st##hint(Type* __address, Type __value) { \
    __cuferry_st##hint(__address, &__value, sizeof(Type));                    \
  }

// These are overloads and no template, since projects add a template for their other types.
// clang-format off
#define __CUFERRY_HINTED_TYPES(each, hint)                                                                      \
  each(hint, char) each(hint, signed char) each(hint, char2) each(hint, char4)                                  \
  each(hint, unsigned char) each(hint, uchar2) each(hint, uchar4)                                               \
  each(hint, short) each(hint, short2) each(hint, short4)                                                       \
  each(hint, unsigned short) each(hint, ushort2) each(hint, ushort4)                                            \
  each(hint, int) each(hint, int2) each(hint, int4) each(hint, unsigned) each(hint, uint2) each(hint, uint4)    \
  each(hint, long) each(hint, long long) each(hint, longlong2)                                                  \
  each(hint, unsigned long) each(hint, unsigned long long) each(hint, ulonglong2)                               \
  each(hint, float) each(hint, float2) each(hint, float4) each(hint, double) each(hint, double2)
// clang-format on

__CUFERRY_LOAD(ca)
__CUFERRY_LOAD(cg)
__CUFERRY_LOAD(cs)
__CUFERRY_LOAD(cv)
__CUFERRY_LOAD(lu)
__CUFERRY_STORE(cg)
__CUFERRY_STORE(cs)
__CUFERRY_STORE(wb)
__CUFERRY_STORE(wt)

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
static __CUFERRY_INTRINSIC int __reduce_add_sync(unsigned __mask, int __value) {
  return __reduce_add_sync(__mask, (unsigned)__value);
}
#endif

extern "C" {
__CUFERRY_INTRINSIC unsigned __nv_isGridConstant_impl(const void* __address) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__result) : "l"(__address));
  return __result;
}
__CUFERRY_INTRINSIC unsigned short __nv_bswap16_impl(unsigned short __x) { return __builtin_bswap16(__x); }
__CUFERRY_INTRINSIC unsigned __nv_bswap32_impl(unsigned __x) { return __builtin_bswap32(__x); }
__CUFERRY_INTRINSIC unsigned long long __nv_bswap64_impl(unsigned long long __x) { return __builtin_bswap64(__x); }
}

extern "C" __device__ void* __cuda_syscall_aligned_malloc(size_t, size_t);
static __CUFERRY_INTRINSIC void* __nv_aligned_device_malloc(size_t __size, size_t __alignment) {
  return __cuda_syscall_aligned_malloc(__size, __alignment);
}

static __CUFERRY_INTRINSIC double nan(const char* __tag) { return __nv_nan((const signed char*)__tag); }
static __CUFERRY_INTRINSIC float nanf(const char* __tag) { return __nv_nanf((const signed char*)__tag); }
static __CUFERRY_INTRINSIC int __signbit(double __x) { return __nv_signbitd(__x); }
#if CUDART_VERSION >= 12080
extern "C" __device__ float __nv_fast_tanhf(float);
static __CUFERRY_INTRINSIC float __tanhf(float __x) { return __nv_fast_tanhf(__x); }
#endif

// clang's prelude has these without their default rounding.
static __device__ double dadd(double, double, cudaRoundMode = cudaRoundNearest);
static __device__ double dsub(double, double, cudaRoundMode = cudaRoundNearest);
static __device__ double dmul(double, double, cudaRoundMode = cudaRoundNearest);
static __device__ int double2int(double, cudaRoundMode = cudaRoundZero);
static __device__ unsigned double2uint(double, cudaRoundMode = cudaRoundZero);
static __device__ long long double2ll(double, cudaRoundMode = cudaRoundZero);
static __device__ unsigned long long double2ull(double, cudaRoundMode = cudaRoundZero);
static __device__ double int2double(int, cudaRoundMode = cudaRoundNearest);
static __device__ double uint2double(unsigned, cudaRoundMode = cudaRoundNearest);
static __device__ double ll2double(long long, cudaRoundMode = cudaRoundNearest);
static __device__ double ull2double(unsigned long long, cudaRoundMode = cudaRoundNearest);
static __device__ double float2double(float, cudaRoundMode = cudaRoundNearest);

#define __prof_trigger(counter) asm volatile("pmevent %0;" : : "n"(counter))

#if __cplusplus >= 201103L && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
template <class _Type, bool = sizeof(_Type) == 16 && alignof(_Type) >= 16>
struct __cuferry_wide_atomic {};
template <class _Type>
struct __cuferry_wide_atomic<_Type, true> {
  typedef _Type __type;
};

#define __CUFERRY_WIDE_ATOMICS(suffix, scope)                                                                   \
  template <class _Type>                                                                                        \
  static __CUFERRY_INTRINSIC typename __cuferry_wide_atomic<_Type>::__type atomicCAS##suffix(                   \
      _Type* __address, _Type __expected, _Type __value) {                                                      \
    unsigned __int128 __old;                                                                                    \
    asm volatile("atom." #scope ".cas.b128 %0, [%1], %2, %3;"                                                   \
                 : "=q"(__old)                                                                                  \
                 : "l"(__address), "q"(__builtin_bit_cast(unsigned __int128, __expected)),                      \
                   "q"(__builtin_bit_cast(unsigned __int128, __value))                                          \
                 : "memory");                                                                                   \
    return __builtin_bit_cast(_Type, __old);                                                                    \
  }                                                                                                             \
  template <class _Type>                                                                                        \
  static __CUFERRY_INTRINSIC typename __cuferry_wide_atomic<_Type>::__type atomicExch##suffix(_Type* __address, \
                                                                                              _Type __value) {  \
    unsigned __int128 __old;                                                                                    \
    asm volatile("atom." #scope ".exch.b128 %0, [%1], %2;"                                                      \
                 : "=q"(__old)                                                                                  \
                 : "l"(__address), "q"(__builtin_bit_cast(unsigned __int128, __value))                          \
                 : "memory");                                                                                   \
    return __builtin_bit_cast(_Type, __old);                                                                    \
  }
__CUFERRY_WIDE_ATOMICS(, gpu)
__CUFERRY_WIDE_ATOMICS(_block, cta)
__CUFERRY_WIDE_ATOMICS(_system, sys)
#undef __CUFERRY_WIDE_ATOMICS
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 1000
#define __CUFERRY_PAIRED_ARITHMETIC(mode)                                                       \
  static __CUFERRY_INTRINSIC float2 __fadd2_##mode(float2 __a, float2 __b) {                    \
    return make_float2(__fadd_##mode(__a.x, __b.x), __fadd_##mode(__a.y, __b.y));               \
  }                                                                                             \
  static __CUFERRY_INTRINSIC float2 __fmul2_##mode(float2 __a, float2 __b) {                    \
    return make_float2(__fmul_##mode(__a.x, __b.x), __fmul_##mode(__a.y, __b.y));               \
  }                                                                                             \
  static __CUFERRY_INTRINSIC float2 __ffma2_##mode(float2 __a, float2 __b, float2 __c) {        \
    return make_float2(__fmaf_##mode(__a.x, __b.x, __c.x), __fmaf_##mode(__a.y, __b.y, __c.y)); \
  }
__CUFERRY_PAIRED_ARITHMETIC(rn)
__CUFERRY_PAIRED_ARITHMETIC(rz)
__CUFERRY_PAIRED_ARITHMETIC(rd)
__CUFERRY_PAIRED_ARITHMETIC(ru)
#undef __CUFERRY_PAIRED_ARITHMETIC
#endif

// The device runtime declares these, and leaves their bodies to nvcc.
#if defined(__CUDA_ARCH__) && defined(__CUDACC_RDC__)
template <typename T>
static __inline__ __device__ cudaError_t cudaMalloc(T** __pointer, size_t __size) {
  return cudaMalloc((void**)__pointer, __size);
}
template <typename T>
static __inline__ __device__ cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* __attributes, T* __kernel) {
  return cudaFuncGetAttributes(__attributes, (const void*)__kernel);
}
template <typename T>
static __inline__ __device__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* __blocks, T __kernel,
                                                                                       int __threads, size_t __shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, (const void*)__kernel, __threads, __shared);
}
template <typename T>
static __inline__ __device__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* __blocks, T __kernel, int __threads, size_t __shared, unsigned __flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(__blocks, (const void*)__kernel, __threads, __shared,
                                                                __flags);
}
#endif

#undef __CUFERRY_HINTED_TYPES
#undef __CUFERRY_TYPED_STORE
#undef __CUFERRY_TYPED_LOAD
#undef __CUFERRY_STORE
#undef __CUFERRY_LOAD
#undef __CUFERRY_INTRINSIC
