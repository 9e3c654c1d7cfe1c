// Stands in for the driver API's header, which nvcc does not include. This is all that clang's prelude needs of it.
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#define cuuint32_t unsigned int
#include <stdint.h>
