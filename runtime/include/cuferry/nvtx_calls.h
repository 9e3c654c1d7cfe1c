/* How NVTX's functions reach the recorder. `cuferry profile` names it in the environment; without that, each call
   is one test of a variable. This is C89, as NVTX's users may be. */
#ifndef __CUFERRY_NVTX_CALLS_H
#define __CUFERRY_NVTX_CALLS_H

#include <stddef.h>
#include <stdint.h>

#ifndef __CUFERRY_NVTX_FUNCTION
#define __CUFERRY_NVTX_FUNCTION static __inline__ __attribute__((__unused__))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Under names of our own, so that the program sees nothing more of the C library than it asked for. */
char* __cuferry_secure_getenv(const char*) __asm__("secure_getenv");
void* __cuferry_dlopen(const char*, int) __asm__("dlopen");
void* __cuferry_dlsym(void*, const char*) __asm__("dlsym");

/* `__kind` is a letter of the profile's log, or 'S' to keep a text and return its address. */
typedef int64_t (*__cuferry_nvtx_recorder)(char __kind, const char* __domain, const char* __text, const wchar_t* __wide,
                                           uint64_t __number);

/* Returns `__otherwise` when no profile is being taken. */
static __inline__ int64_t __cuferry_nvtx_call(char __kind, const void* __domain, const char* __text,
                                              const wchar_t* __wide, uint64_t __number, int64_t __otherwise) {
#ifdef NVTX_DISABLE
  (void)__kind, (void)__domain, (void)__text, (void)__wide, (void)__number;
  return __otherwise;
#else
  enum { __unknown, __absent, __bind_now = 2 };
  static uintptr_t __known;
  uintptr_t __recorder = __atomic_load_n(&__known, __ATOMIC_ACQUIRE);
  if (__recorder == __unknown) {
    const char* __path = __cuferry_secure_getenv("CUFERRY_PROFILE_NVTX");
    void* __library = __path ? __cuferry_dlopen(__path, __bind_now) : NULL;
    if (__library) __recorder = (uintptr_t)__cuferry_dlsym(__library, "__cuferry_nvtx_1");
    if (__recorder == __unknown) __recorder = __absent;
    __atomic_store_n(&__known, __recorder, __ATOMIC_RELEASE);
  }
  if (__recorder == __absent) return __otherwise;
  return ((__cuferry_nvtx_recorder)__recorder)(__kind, (const char*)__domain, __text, __wide, __number);
#endif
}

#ifdef __cplusplus
}
#endif

#endif
