// Stands before clang's header of this name, which all others of SSE and AVX include. It adds the spellings that only
// g++ has, since source that sees g++'s macros may use them.
#pragma clang system_header

#include_next <mmintrin.h>

#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64
#define _mm_cvtsi64_si64x _mm_cvtm64_si64
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi64x_si64 _mm_cvtsi64_m64
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64
#define _mm_cvttss_si64x _mm_cvttss_si64
#define _mm_set_pi64x _mm_cvtsi64_m64
#define _mm512_undefined_si512 _mm512_undefined_epi32
#define _kunpackb_mask16 _mm512_kunpackb
#define _kunpackw_mask32 _mm512_kunpackw
#define _kunpackd_mask64 _mm512_kunpackd
#define _rdtscp(processor) __rdtscp(processor)
#define __pause() __builtin_ia32_pause()
