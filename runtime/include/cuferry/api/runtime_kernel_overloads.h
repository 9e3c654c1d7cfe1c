// Part of cuda_runtime.h: overloads that take a kernel by its name.
#pragma once

template <class T>
static inline cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes = 0,
                                           cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class T>
static inline cudaError_t cudaLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                                      size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return ::cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class T>
static inline cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void*)kernel, config);
}
template <class T>
static inline cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void*)kernel, config);
}

// Occupancy

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel, int blockSize,
                                                                        size_t sharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, blockSize, sharedBytes);
}
template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T kernel, int blockSize,
                                                                                 size_t sharedBytes,
                                                                                 unsigned int flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel, blockSize, sharedBytes,
                                                                  flags);
}

// The largest of the block sizes that keep the most threads resident. A limit of 0 is none.
template <class ResidentBlocks>
static inline int __cuferry_best_block_size(ResidentBlocks& residentBlocks, int most, int limit, int lanes) {
  int best = 0, bestThreads = 0;
  for (int size = limit > 0 && limit < most ? limit : most; size > 0; size = (size - 1) / lanes * lanes) {
    const int threads = residentBlocks(size) * size;
    if (threads <= bestThreads) continue;
    best = size;
    bestThreads = threads;
  }
  return best;
}

template <class SharedBytesOf>
struct __cuferry_resident_blocks {
  const void* kernel;
  SharedBytesOf& sharedBytesOf;
  unsigned int flags;
  cudaError_t status;

  int operator()(int size) {
    int blocks = 0;
    if (!status)
      status =
          ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kernel, size, sharedBytesOf(size), flags);
    return blocks;
  }
};

template <class SharedBytesOf, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* minGridSize, int* blockSize,
                                                                                  T kernel, SharedBytesOf sharedBytesOf,
                                                                                  int blockSizeLimit = 0,
                                                                                  unsigned int flags = 0) {
  if (!minGridSize || !blockSize) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  int device = 0, processors = 0, lanes = 0;
  cudaError_t status = ::cudaFuncGetAttributes(&attributes, (const void*)kernel);
  if (!status) status = ::cudaGetDevice(&device);
  if (!status) status = ::cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  if (!status) status = ::cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, device);
  if (status) return status;

  __cuferry_resident_blocks<SharedBytesOf> resident = {(const void*)kernel, sharedBytesOf, flags, cudaSuccess};
  *blockSize = ::__cuferry_best_block_size(resident, attributes.maxThreadsPerBlock, blockSizeLimit, lanes);
  *minGridSize = *blockSize ? resident(*blockSize) * processors : 0;
  return resident.status;
}

template <class SharedBytesOf, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* minGridSize, int* blockSize, T kernel,
                                                                         SharedBytesOf sharedBytesOf,
                                                                         int blockSizeLimit = 0) {
  return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel, sharedBytesOf,
                                                                   blockSizeLimit);
}

struct __cuferry_fixed_shared_bytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* minGridSize, int* blockSize, T kernel,
                                                                      size_t sharedBytes = 0, int blockSizeLimit = 0,
                                                                      unsigned int flags = 0) {
  const __cuferry_fixed_shared_bytes fixed = {sharedBytes};
  return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel, fixed,
                                                                   blockSizeLimit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize, T kernel,
                                                             size_t sharedBytes = 0, int blockSizeLimit = 0) {
  return ::cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, kernel, sharedBytes, blockSizeLimit);
}
