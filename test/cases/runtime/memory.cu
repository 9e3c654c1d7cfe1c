// nvcc:
// Every kind of memory, and the copies, fills and symbols that reach it.
#include <cstdint>
#include <cstring>
#include <numeric>

#include "../topics.h"
#include "expect.h"

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor = 3;
__managed__ int total = 10;

__global__ void scale(int* values) { values[threadIdx.x] *= factor; }
__global__ void accumulate() { total += table[0] + table[3]; }

static cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

static void device_memory() {
  char* empty = reinterpret_cast<char*>(1);
  OK(cudaMalloc(&empty, 0));
  CHECK(empty == nullptr);
  FAILS(cudaMalloc(nullptr, 8), cudaErrorInvalidValue);
  FAILS(cudaMalloc(&empty, SIZE_MAX), cudaErrorMemoryAllocation);

  for (size_t size : {1, 513, 300000, 5 << 20}) {
    char* block = device_array<char>(size);
    EXPECT(reinterpret_cast<uintptr_t>(block) % 256, 0);
    OK(cudaMemset(block + size - 1, 0x141, 1));
    EXPECT(fetch(block + size - 1), 0x41);
    EXPECT(type_of(block + size - 1), cudaMemoryTypeDevice);
    if (size > 1) FAILS(cudaFree(block + 1), cudaErrorInvalidValue);
    FAILS(cudaFreeHost(block), cudaErrorInvalidValue);
    OK(cudaFree(block));
  }

  size_t available, all;
  OK(cudaMemGetInfo(&available, &all));
  CHECK(available > 0 && available <= all);
}

static void large_copies() {
  std::vector<int> source((5 << 20) + 3), back(source.size());
  std::iota(source.begin(), source.end(), 0);
  const size_t bytes = source.size() * sizeof(int);
  int* device = device_array<int>(source.size());
  OK(cudaMemcpy(device, source.data(), bytes, cudaMemcpyHostToDevice));
  OK(cudaMemset(device + 1, 0xff, bytes / 2 + 2));
  OK(cudaMemcpy(back.data(), device, bytes, cudaMemcpyDeviceToHost));
  memset(source.data() + 1, 0xff, bytes / 2 + 2);
  CHECK(back == source);
  OK(cudaFree(device));
}

static void bad_copies() {
  int host[256] = {}, other[256];
  int* device = device_array<int>(128);
  FAILS(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device + 127, 8, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(other, host, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(other, host, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  OK(cudaMemcpy(device, device + 1, 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(device, device + 1, 4, cudaMemcpyDeviceToHost));
  OK(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  OK(cudaMemset(nullptr, 0, 0));
  FAILS(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
  FAILS(cudaMemset(device, 0, sizeof host), cudaErrorInvalidValue);
  FAILS(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice), cudaErrorInvalidPitchValue);
  FAILS(cudaMemcpy2D(device, 256, host, 16, 16, 3, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemset2D(device, 8, 0, 16, 2), cudaErrorInvalidValue);
  OK(cudaFree(device));
}

static void host_memory() {
  int *pinned, *mapped;
  unsigned flags;
  OK(cudaMallocHost(&pinned, 64));
  EXPECT(type_of(pinned + 3), cudaMemoryTypeHost);
  OK(cudaHostGetFlags(&flags, pinned));
  EXPECT(flags, cudaHostAllocMapped);
  OK(cudaMemset(pinned, 1, 64));
  EXPECT(pinned[15], 0x01010101);
  FAILS(cudaFree(pinned), cudaErrorInvalidValue);
  FAILS(cudaHostRegister(pinned, 64, 0), cudaErrorInvalidValue);
  OK(cudaFreeHost(pinned));

  std::vector<int> values(4096, 2);
  EXPECT(type_of(values.data()), cudaMemoryTypeUnregistered);
  FAILS(cudaHostGetDevicePointer(&mapped, values.data(), 0), cudaErrorInvalidValue);
  FAILS(cudaHostUnregister(values.data()), cudaErrorHostMemoryNotRegistered);
  OK(cudaHostRegister(values.data(), 4096, cudaHostRegisterMapped));
  FAILS(cudaHostRegister(values.data() + 8, 4096, 0), cudaErrorHostMemoryAlreadyRegistered);
  OK(cudaHostGetDevicePointer(&mapped, values.data() + 1, 0));
  scale<<<1, 2>>>(mapped);
  OK(cudaDeviceSynchronize());
  EXPECT(values[0] * 100 + values[2] * 10 + values[3], 262);
  OK(cudaHostUnregister(values.data()));
}

static void managed_memory() {
  int* shared;
  FAILS(cudaMallocManaged(&shared, 8, 0), cudaErrorInvalidValue);
  OK(cudaMallocManaged(&shared, 0));
  OK(cudaMallocManaged(&shared, 1024));
  EXPECT(type_of(shared), cudaMemoryTypeManaged);
  shared[0] = 5;
  const cudaMemLocation on_device{cudaMemLocationTypeDevice, 0};
  OK(cudaMemAdvise(shared, 1024, cudaMemAdviseSetPreferredLocation, on_device));
  OK(cudaMemPrefetchAsync(shared, 1024, on_device, 0));
  scale<<<1, 1>>>(shared);
  OK(cudaDeviceSynchronize());
  EXPECT(shared[0], 15);
  OK(cudaFree(shared));
}

static void symbols() {
  int value = 7, *address;
  size_t size;
  OK(cudaGetSymbolSize(&size, table));
  EXPECT(size, 16);
  OK(cudaMemcpyToSymbol(table, &value, 4, 12));
  OK(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), table));
  EXPECT(fetch(address + 3), 7);
  EXPECT(type_of(address), cudaMemoryTypeDevice);
  FAILS(cudaFree(address), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(table, &value, 4, 13), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(value, &value, 4), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyToSymbol("table", &value, 4), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyToSymbol(table, &value, 4, 0, cudaMemcpyDeviceToHost), cudaErrorInvalidMemcpyDirection);
  accumulate<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&value, total, 4));
  EXPECT(value, 18);
  EXPECT(total, 18);
  EXPECT(type_of(&total), cudaMemoryTypeManaged);
}

static void arrays() {
  const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>(), three = {8, 8, 8, 0, cudaChannelFormatKindSigned};
  int source[4][3][5], back[2][2][2];
  std::iota(&source[0][0][0], &source[0][0][0] + 60, 0);
  cudaArray_t array;
  FAILS(cudaMallocArray(&array, &three, 4, 4), cudaErrorInvalidChannelDescriptor);
  FAILS(cudaMallocArray(&array, &ints, 1 << 20, 4), cudaErrorInvalidValue);
  FAILS(cudaMalloc3DArray(&array, &ints, make_cudaExtent(4, 4, 5), cudaArrayCubemap), cudaErrorInvalidValue);

  OK(cudaMalloc3DArray(&array, &ints, make_cudaExtent(5, 3, 4)));
  cudaMemcpy3DParms in{}, out{};
  in.srcPtr = make_cudaPitchedPtr(source, 20, 5, 3);
  in.dstArray = out.srcArray = array;
  in.extent = make_cudaExtent(5, 3, 4);
  in.kind = out.kind = cudaMemcpyDefault;
  OK(cudaMemcpy3D(&in));
  out.srcPos = make_cudaPos(3, 1, 2);
  out.dstPtr = make_cudaPitchedPtr(back, 8, 2, 2);
  out.extent = make_cudaExtent(2, 2, 2);
  OK(cudaMemcpy3D(&out));
  EXPECT(back[0][0][0], source[2][1][3]);
  EXPECT(back[1][1][1], source[3][2][4]);
  out.srcPos.x = 4;
  FAILS(cudaMemcpy3D(&out), cudaErrorInvalidValue);
  OK(cudaFreeArray(array));

  OK(cudaMallocArray(&array, &ints, 5, 3));
  OK(cudaMemcpy2DToArray(array, 0, 0, source, 20, 20, 3, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2DFromArray(back, 8, array, 4, 1, 8, 2, cudaMemcpyDeviceToHost));
  EXPECT(back[0][1][1], source[0][2][2]);
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  cudaTextureDesc sampling{};
  cudaTextureObject_t texture;
  sampling.filterMode = cudaFilterModeLinear;
  FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaErrorInvalidFilterSetting);
  sampling.filterMode = cudaFilterModePoint;
  sampling.readMode = cudaReadModeNormalizedFloat;
  FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaErrorInvalidNormSetting);
  OK(cudaFreeArray(array));

  cudaMipmappedArray_t mipmap;
  cudaExtent extent;
  OK(cudaMallocMipmappedArray(&mipmap, &ints, make_cudaExtent(21, 3, 0), 99));
  OK(cudaGetMipmappedArrayLevel(&array, mipmap, 2));
  OK(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
  EXPECT(extent.width * 100 + extent.height * 10 + extent.depth, 510);
  FAILS(cudaGetMipmappedArrayLevel(&array, mipmap, 5), cudaErrorInvalidValue);
  OK(cudaFreeMipmappedArray(mipmap));
}

static void linear_textures() {
  char* bytes = device_array<char>(8192);
  const auto create = [](cudaResourceDesc resource, cudaTextureDesc sampling = {}) {
    cudaTextureObject_t texture = 0;
    const cudaError_t status = cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    OK(cudaDestroyTextureObject(texture));
    return status;
  };
  const auto line = [](void* start, cudaChannelFormatDesc format) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {start, format, 1024};
    return resource;
  };
  const auto plane = [](void* start, size_t pitch) {
    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {start, cudaCreateChannelDesc<float>(), 8, 8, pitch};
    return resource;
  };
  cudaTextureDesc normalized{};
  normalized.readMode = cudaReadModeNormalizedFloat;
  OK(create(line(bytes + 512, cudaCreateChannelDesc<float>())));
  FAILS(create(line(bytes + 4, cudaCreateChannelDesc<float>())), cudaErrorInvalidValue);
  FAILS(create(line(bytes + 256, cudaCreateChannelDesc<float>())), cudaErrorInvalidValue);
  FAILS(create(line(bytes, cudaCreateChannelDesc<float>()), normalized), cudaErrorInvalidNormSetting);
  FAILS(create(line(bytes, cudaCreateChannelDescHalf()), normalized), cudaErrorInvalidNormSetting);
  OK(create(plane(bytes, 32)));
  FAILS(create(plane(bytes, 36)), cudaErrorInvalidValue);
  FAILS(create(plane(bytes + 32, 32)), cudaErrorInvalidValue);
  OK(cudaFree(bytes));
}

static void pools() {
  cudaStream_t stream;
  cudaMemPool_t pool;
  cudaMemPoolProps properties{cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
  OK(cudaStreamCreate(&stream));
  OK(cudaMemPoolCreate(&pool, &properties));
  const auto amount = [&](cudaMemPoolAttr attribute) {
    uint64_t bytes = 1;
    OK(cudaMemPoolGetAttribute(pool, attribute, &bytes));
    return bytes;
  };
  int* results = device_array<int>(300);
  for (int round = 0; round < 300; ++round) {
    int* block;
    OK(cudaMallocAsync(&block, 32 << 20, pool, stream));
    OK(cudaMemcpyAsync(block, &round, 4, cudaMemcpyHostToDevice, stream));
    scale<<<1, 1, 0, stream>>>(block);
    OK(cudaMemcpyAsync(results + round, block, 4, cudaMemcpyDeviceToDevice, stream));
    OK(cudaFreeAsync(block, stream));
  }
  OK(cudaStreamSynchronize(stream));
  for (int round = 0; round < 300; ++round) EXPECT(fetch(results + round), 3 * round);
  EXPECT(amount(cudaMemPoolAttrUsedMemCurrent), 0);
  EXPECT(amount(cudaMemPoolAttrReservedMemCurrent), 0);
  EXPECT(amount(cudaMemPoolAttrReservedMemHigh), 32 << 20);
  OK(cudaMemPoolDestroy(pool));
  OK(cudaFreeAsync(results, stream));

  OK(cudaMallocAsync(&results, 100, stream));
  OK(cudaFree(results));
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  FAILS(cudaMemPoolDestroy(pool), cudaErrorInvalidValue);
}

static void reset() {
  int* lost = device_array<int>(1);
  OK(cudaDeviceReset());
  FAILS(cudaFree(lost), cudaErrorInvalidValue);
  int values[4];
  OK(cudaMemcpyFromSymbol(values, table, sizeof values));
  EXPECT(values[3], 4);
}

// Most of the block has never been touched.
static void clearing_a_pool() {
  const size_t size = (1 << 30) + 100, marks[] = {0, 1, 5 << 20, (9 << 20) + 8192, size - 2, size - 1};
  char* pool;
  OK(cudaMalloc(&pool, size));
  for (size_t at : marks) OK(cudaMemset(pool + at, 7, 1));
  OK(cudaMemset(pool + 1, 0, size - 2));
  for (size_t at : marks) EXPECT(fetch(pool + at), at == 0 || at == size - 1 ? 7 : 0);
  OK(cudaFree(pool));
}

int main() {
  TOPIC(clearing_a_pool) clearing_a_pool();
  TOPIC(device_memory) device_memory();
  TOPIC(large_copies) large_copies();
  TOPIC(bad_copies) bad_copies();
  TOPIC(host_memory) host_memory();
  TOPIC(managed_memory) managed_memory();
  TOPIC(symbols) symbols();
  TOPIC(arrays) arrays();
  TOPIC(linear_textures) linear_textures();
  TOPIC(pools) pools();
  TOPIC(reset) reset();
  return verdict();
}
