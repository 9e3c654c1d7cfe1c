// Stands in for the driver API's header, which nvcc does not include. This is all that clang's prelude needs of it.
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#define cuuint32_t unsigned int
#include <stdint.h>

// With libstdc++ 13, the runtime's header is the first to include <new>, whose device operators must find these.
extern "C" {
__attribute__((device, nothrow, malloc)) void* malloc(__SIZE_TYPE__);
__attribute__((device, nothrow)) void free(void*);
}
