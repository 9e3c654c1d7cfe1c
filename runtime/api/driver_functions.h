/* The functions that cuGetProcAddress serves. The build writes the rows, in C. */
#pragma once

struct cuferry_driver_function {
  const char* name; /* null after the last row */
  int since, per_thread_since;
  void *address, *per_thread_address;
};

#ifdef __cplusplus
extern "C"
#else
extern
#endif
    const struct cuferry_driver_function cuferry_driver_functions[];
