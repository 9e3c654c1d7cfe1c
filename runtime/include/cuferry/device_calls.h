/* What a kernel may ask of the runtime, through __cuferry_runtime_call(operation, &call), which returns a cudaError_t.
   Compiled programs depend on these values and layouts: add operations at the end.

   The work that a grid asks for starts when that grid has ended, or when one of its threads synchronizes. It runs in
   the order of the requests, tail launches last. That satisfies every stream and event of the device runtime. */
#pragma once

/* The value of cudaStreamTailLaunch. No other stream needs telling apart. */
#define __CUFERRY_TAIL_STREAM 3

enum __cuferry_device_operation {
  __cuferry_get_last_error,
  __cuferry_peek_last_error,
  __cuferry_synchronize,
  __cuferry_get_parameter_buffer, /* __query: __value is the size, and becomes the buffer's address */
  __cuferry_launch_device,        /* __launch: takes over the buffer */
  __cuferry_copy,                 /* __transfer */
  __cuferry_fill,                 /* __transfer: __from is unused */
  __cuferry_get_attribute,        /* __query: __which is a cudaDeviceAttr, and __value is at first the device */
  __cuferry_get_limit,            /* __query: __which is a cudaLimit */
  __cuferry_get_device,           /* __query */
  __cuferry_get_device_count,     /* __query */
  __cuferry_get_occupancy, /* __query: __which is a block's threads, and __value at first its dynamic shared bytes */
  __cuferry_set_last_error /* __query: __which is a cudaError_t below 256, which the call also returns */
};

struct __cuferry_device_call {
  unsigned long long __block_rank; /* the caller's linear indices: errors are kept for each thread */
  unsigned int __thread_rank;
  void* __stream;
  union {
    struct {
      const void* __kernel;
      void* __parameters;
      unsigned int __grid[3], __block[3], __shared_bytes;
    } __launch;
    struct {
      void* __to;
      const void* __from;
      unsigned long long __to_pitch, __from_pitch, __width, __height;
      int __byte;
    } __transfer;
    struct {
      int __which;
      unsigned long long __value;
      const void* __kernel;
    } __query;
  };
};
