/* What the symbols that programs link with are made of. The build writes them from the table, in C. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* The function with this key: of this copy of the runtime if `is_local`, and else of the copy that serves. */
void* cuferry_bind(void** slot, const char* key, int is_local);
/* Returns the not-supported error. */
int cuferry_refuse(const char* function);

#ifdef __cplusplus
}
#else

#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#include <cuferry/api/compiler_calls.h>

#include "runtime/api/driver_functions.h"

#define CUFERRY_ENTRY_POINT(Result, entry, parameters, arguments, key, is_local) \
  static Result entry parameters {                                               \
    static void* slot;                                                           \
    return ((__typeof__(entry)*)cuferry_bind(&slot, key, is_local))arguments;    \
  }

/* It reads no argument, so it serves for any signature. */
#define CUFERRY_STUB(entry, function) \
  static int entry(void) { return cuferry_refuse(function); }

#define CUFERRY_EXPORT(entry, symbol) \
  extern __typeof__(entry) as_##symbol __asm__(#symbol) __attribute__((alias(#entry), visibility("default")));

#endif
