// The keywords that the plugin implements. There is no guard: this is read again after NVIDIA's own definitions.
#pragma clang system_header

#undef __shared__
#define __shared__ __attribute__((cuferry_shared))

#undef __managed__
#define __managed__ __attribute__((device, section(".cuferry.managed")))

// clang would ignore it, and launch blocks of another size.
#undef __block_size__
#define __block_size__(...) \
  __attribute__((unavailable("__block_size__ is not supported: give the block size at the launch")))
