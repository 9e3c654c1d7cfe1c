// The keywords that the plugin implements. There is no guard: this is read again after NVIDIA's own definitions.
#pragma clang system_header

#undef __shared__
#define __shared__ __attribute__((cuferry_shared))

#undef __managed__
#define __managed__ __attribute__((device, section(".cuferry.managed")))

// clang drops these two. An annotation can carry a template's arguments to the plugin.
#undef __maxnreg__
#undef __cluster_dims__
#ifdef __CUDA_ARCH__
#define __maxnreg__(count) __attribute__((annotate("nvvm.maxnreg", count)))
#define __cluster_dims__(...) __attribute__((annotate("nvvm.cluster_dim", ##__VA_ARGS__)))
#else
#define __maxnreg__(count)
#define __cluster_dims__(...)
#endif

// clang would ignore it, and launch blocks of another size.
#undef __block_size__
#define __block_size__(...) \
  __attribute__((unavailable("__block_size__ is not supported: give the block size at the launch")))
