/* Occupancy, computed from a description of the device and the kernel. The units and the limits for each compute
   capability are those of the CUDA programming guide. */
#ifndef __cuda_occupancy_h__
#define __cuda_occupancy_h__

#include <limits.h>
#include <stddef.h>
#include <string.h>

#ifdef __CUDACC__
#define __OCC_INLINE __inline__ __host__ __device__
#else
#define __OCC_INLINE __inline__
#endif

typedef enum cudaOccError_enum {
  CUDA_OCC_SUCCESS,
  CUDA_OCC_ERROR_INVALID_INPUT,
  CUDA_OCC_ERROR_UNKNOWN_DEVICE
} cudaOccError;
typedef enum cudaOccPartitionedGCConfig_enum {
  PARTITIONED_GC_OFF,
  PARTITIONED_GC_ON,
  PARTITIONED_GC_ON_STRICT
} cudaOccPartitionedGCConfig;
typedef enum cudaOccFuncShmemConfig_enum { FUNC_SHMEM_LIMIT_DEFAULT, FUNC_SHMEM_LIMIT_OPTIN } cudaOccFuncShmemConfig;
typedef enum cudaOccCacheConfig_enum {
  CACHE_PREFER_NONE,
  CACHE_PREFER_SHARED,
  CACHE_PREFER_L1,
  CACHE_PREFER_EQUAL
} cudaOccCacheConfig;
typedef enum cudaOccCarveoutConfig_enum {
  SHAREDMEM_CARVEOUT_DEFAULT = -1,
  SHAREDMEM_CARVEOUT_MAX_L1 = 0,
  SHAREDMEM_CARVEOUT_HALF = 50,
  SHAREDMEM_CARVEOUT_MAX_SHARED = 100
} cudaOccCarveoutConfig;
typedef enum cudaOccLimitingFactor_enum {
  OCC_LIMIT_WARPS = 1,
  OCC_LIMIT_REGISTERS = 2,
  OCC_LIMIT_SHARED_MEMORY = 4,
  OCC_LIMIT_BLOCKS = 8,
  OCC_LIMIT_BARRIERS = 16
} cudaOccLimitingFactor;

typedef struct cudaOccDeviceProp {
  int computeMajor, computeMinor, maxThreadsPerBlock, maxThreadsPerMultiprocessor, regsPerBlock, regsPerMultiprocessor,
      warpSize;
  size_t sharedMemPerBlock, sharedMemPerMultiprocessor;
  int numSms;
  size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock;
#ifdef __cplusplus
  __OCC_INLINE cudaOccDeviceProp() { memset((void*)this, 0, sizeof *this); }
  template <class DeviceProp>
  __OCC_INLINE cudaOccDeviceProp(const DeviceProp& from)
      : computeMajor(from.major),
        computeMinor(from.minor),
        maxThreadsPerBlock(from.maxThreadsPerBlock),
        maxThreadsPerMultiprocessor(from.maxThreadsPerMultiProcessor),
        regsPerBlock(from.regsPerBlock),
        regsPerMultiprocessor(from.regsPerMultiprocessor),
        warpSize(from.warpSize),
        sharedMemPerBlock(from.sharedMemPerBlock),
        sharedMemPerMultiprocessor(from.sharedMemPerMultiprocessor),
        numSms(from.multiProcessorCount),
        sharedMemPerBlockOptin(from.sharedMemPerBlockOptin),
        reservedSharedMemPerBlock(from.reservedSharedMemPerBlock) {}
#endif
} cudaOccDeviceProp;

typedef struct cudaOccFuncAttributes {
  int maxThreadsPerBlock, numRegs;
  size_t sharedSizeBytes;
  cudaOccPartitionedGCConfig partitionedGCConfig;
  cudaOccFuncShmemConfig shmemLimitConfig;
  size_t maxDynamicSharedSizeBytes;
  int numBlockBarriers;
#ifdef __cplusplus
  __OCC_INLINE cudaOccFuncAttributes() { memset((void*)this, 0, sizeof *this); }
  template <class FuncAttributes>
  __OCC_INLINE cudaOccFuncAttributes(const FuncAttributes& from)
      : maxThreadsPerBlock(from.maxThreadsPerBlock),
        numRegs(from.numRegs),
        sharedSizeBytes(from.sharedSizeBytes),
        partitionedGCConfig(PARTITIONED_GC_OFF),
        shmemLimitConfig(FUNC_SHMEM_LIMIT_OPTIN),
        maxDynamicSharedSizeBytes(from.maxDynamicSharedSizeBytes),
        numBlockBarriers(1) {}
#endif
} cudaOccFuncAttributes;

typedef struct cudaOccDeviceState {
  cudaOccCacheConfig cacheConfig;
  int carveoutConfig;
#ifdef __cplusplus
  __OCC_INLINE cudaOccDeviceState() : cacheConfig(CACHE_PREFER_NONE), carveoutConfig(SHAREDMEM_CARVEOUT_DEFAULT) {}
#endif
} cudaOccDeviceState;

typedef struct cudaOccResult {
  int activeBlocksPerMultiprocessor;
  unsigned int limitingFactors;
  int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks, blockLimitBarriers,
      allocatedRegistersPerBlock;
  size_t allocatedSharedMemPerBlock;
  cudaOccPartitionedGCConfig partitionedGCConfig;
} cudaOccResult;

static __OCC_INLINE size_t __cuferry_occ_round(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static __OCC_INLINE size_t __cuferry_occ_shared_unit(const cudaOccDeviceProp* device) {
  return device->computeMajor < 8 ? 256 : 128;
}

static __OCC_INLINE int __cuferry_occ_most_blocks(const cudaOccDeviceProp* device) {
  const int capability = device->computeMajor * 10 + device->computeMinor;
  if (capability < 50 || capability == 75 || capability == 86 || capability == 87) return 16;
  return capability == 89 || capability > 100 ? 24 : 32;
}

static __OCC_INLINE void __cuferry_occ_limit(cudaOccResult* result, int blocks, cudaOccLimitingFactor factor) {
  if (blocks > result->activeBlocksPerMultiprocessor) return;
  if (blocks < result->activeBlocksPerMultiprocessor) result->limitingFactors = 0;
  result->activeBlocksPerMultiprocessor = blocks;
  result->limitingFactors |= factor;
}

/* No target trades shared memory for a cache, so the state changes nothing. */
static __OCC_INLINE cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(cudaOccResult* result,
                                                                         const cudaOccDeviceProp* device,
                                                                         const cudaOccFuncAttributes* kernel,
                                                                         const cudaOccDeviceState* state, int blockSize,
                                                                         size_t dynamicSmemSize) {
  int warps, partitions, registersPerWarp, fitsRegisters, optsIn, fitsShared;
  size_t shared;
  if (!result || !device || !kernel || !state || blockSize <= 0 || device->maxThreadsPerBlock <= 0 ||
      device->maxThreadsPerMultiprocessor <= 0 || device->regsPerBlock <= 0 || device->regsPerMultiprocessor <= 0 ||
      device->warpSize <= 0 || !device->sharedMemPerBlock || !device->sharedMemPerMultiprocessor ||
      device->numSms <= 0 || kernel->maxThreadsPerBlock <= 0 || kernel->numRegs < 0)
    return CUDA_OCC_ERROR_INVALID_INPUT;
  if (device->computeMajor < 3) return CUDA_OCC_ERROR_UNKNOWN_DEVICE;

  warps = (blockSize - 1) / device->warpSize + 1;
  result->blockLimitWarps =
      blockSize > device->maxThreadsPerBlock ? 0 : device->maxThreadsPerMultiprocessor / device->warpSize / warps;

  /* Each partition of a multiprocessor has registers of its own, which it gives to whole warps. */
  partitions = device->computeMajor == 6 && device->computeMinor == 0 ? 2 : 4;
  registersPerWarp = (int)__cuferry_occ_round((size_t)kernel->numRegs * device->warpSize, 256);
  fitsRegisters =
      kernel->numRegs <= 256 && registersPerWarp * __cuferry_occ_round(warps, 4) <= (size_t)device->regsPerBlock;
  result->allocatedRegistersPerBlock = registersPerWarp * warps;
  result->blockLimitRegs = !fitsRegisters ? 0
                           : registersPerWarp
                               ? device->regsPerMultiprocessor / partitions / registersPerWarp * partitions / warps
                               : INT_MAX;

  optsIn = kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN && device->computeMajor >= 7;
  shared = kernel->sharedSizeBytes + dynamicSmemSize;
  fitsShared = optsIn ? shared <= device->sharedMemPerBlockOptin && dynamicSmemSize <= kernel->maxDynamicSharedSizeBytes
                      : shared <= device->sharedMemPerBlock;
  shared = __cuferry_occ_round(shared + device->reservedSharedMemPerBlock, __cuferry_occ_shared_unit(device));
  result->allocatedSharedMemPerBlock = shared;
  result->blockLimitSharedMem = !fitsShared ? 0 : shared ? (int)(device->sharedMemPerMultiprocessor / shared) : INT_MAX;

  result->blockLimitBlocks = __cuferry_occ_most_blocks(device);
  result->blockLimitBarriers = device->computeMajor >= 9 && kernel->numBlockBarriers > 0
                                   ? 2 * result->blockLimitBlocks / kernel->numBlockBarriers
                                   : INT_MAX;
  result->partitionedGCConfig = PARTITIONED_GC_OFF;
  result->activeBlocksPerMultiprocessor = INT_MAX;
  result->limitingFactors = 0;
  __cuferry_occ_limit(result, result->blockLimitWarps, OCC_LIMIT_WARPS);
  __cuferry_occ_limit(result, result->blockLimitRegs, OCC_LIMIT_REGISTERS);
  __cuferry_occ_limit(result, result->blockLimitSharedMem, OCC_LIMIT_SHARED_MEMORY);
  __cuferry_occ_limit(result, result->blockLimitBlocks, OCC_LIMIT_BLOCKS);
  __cuferry_occ_limit(result, result->blockLimitBarriers, OCC_LIMIT_BARRIERS);
  return CUDA_OCC_SUCCESS;
}

static __OCC_INLINE cudaOccError cudaOccAvailableDynamicSMemPerBlock(size_t* dynamicSmemSize,
                                                                     const cudaOccDeviceProp* device,
                                                                     const cudaOccFuncAttributes* kernel,
                                                                     const cudaOccDeviceState* state, int numBlocks,
                                                                     int blockSize) {
  cudaOccResult result;
  size_t unit, most;
  const cudaOccError status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, blockSize, 0);
  if (status) return status;
  if (!dynamicSmemSize || numBlocks <= 0 || numBlocks > result.activeBlocksPerMultiprocessor)
    return CUDA_OCC_ERROR_INVALID_INPUT;
  unit = __cuferry_occ_shared_unit(device);
  most = device->sharedMemPerMultiprocessor / numBlocks / unit * unit - device->reservedSharedMemPerBlock -
         kernel->sharedSizeBytes;
  *dynamicSmemSize = most < kernel->maxDynamicSharedSizeBytes ? most : kernel->maxDynamicSharedSizeBytes;
  return CUDA_OCC_SUCCESS;
}

/* The body of a search for the largest of the block sizes that keep the most threads resident. */
#define __CUFERRY_OCC_SEARCH(sharedBytesOfSize)                                                                \
  cudaOccResult result;                                                                                        \
  int size, bestThreads = 0;                                                                                   \
  cudaOccError status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, 1, 0);         \
  if (status || !minGridSize || !blockSize) return status ? status : CUDA_OCC_ERROR_INVALID_INPUT;             \
  *minGridSize = *blockSize = 0;                                                                               \
  size = kernel->maxThreadsPerBlock < device->maxThreadsPerBlock ? kernel->maxThreadsPerBlock                  \
                                                                 : device->maxThreadsPerBlock;                 \
  for (; size > 0 && !status; size = (size - 1) / device->warpSize * device->warpSize) {                       \
    status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, size, sharedBytesOfSize); \
    if (result.activeBlocksPerMultiprocessor * size <= bestThreads) continue;                                  \
    bestThreads = result.activeBlocksPerMultiprocessor * size;                                                 \
    *minGridSize = result.activeBlocksPerMultiprocessor * device->numSms;                                      \
    *blockSize = size;                                                                                         \
  }                                                                                                            \
  return status

static __OCC_INLINE cudaOccError cudaOccMaxPotentialOccupancyBlockSize(
    int* minGridSize, int* blockSize, const cudaOccDeviceProp* device, const cudaOccFuncAttributes* kernel,
    const cudaOccDeviceState* state, size_t (*sharedBytesOf)(int), size_t dynamicSmemSize) {
  __CUFERRY_OCC_SEARCH(sharedBytesOf ? sharedBytesOf(size) : dynamicSmemSize);
}

#ifdef __cplusplus
static __OCC_INLINE cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int* minGridSize, int* blockSize,
                                                                       const cudaOccDeviceProp* device,
                                                                       const cudaOccFuncAttributes* kernel,
                                                                       const cudaOccDeviceState* state,
                                                                       size_t dynamicSmemSize = 0) {
  return cudaOccMaxPotentialOccupancyBlockSize(minGridSize, blockSize, device, kernel, state, NULL, dynamicSmemSize);
}

template <class SharedBytesOf>
static __OCC_INLINE cudaOccError cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(int* minGridSize, int* blockSize,
                                                                                   const cudaOccDeviceProp* device,
                                                                                   const cudaOccFuncAttributes* kernel,
                                                                                   const cudaOccDeviceState* state,
                                                                                   SharedBytesOf sharedBytesOf) {
  __CUFERRY_OCC_SEARCH(sharedBytesOf(size));
}
#endif

#undef __CUFERRY_OCC_SEARCH

#endif
