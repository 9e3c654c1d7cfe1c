// The driver API's functions for memory, copies and fills, in terms of the runtime API's.
#include <bit>

#include "runtime/api/allocations.hpp"
#include "runtime/api/driver_arrays.hpp"
#include "runtime/api/transfer.hpp"

namespace cuferry::runtime {
namespace {

using std::size_t;

// Calls a function whose first parameter receives a pointer.
template <class Function, class... Arguments>
void receive(CUdeviceptr* address, Function function, Arguments... arguments) {
  require(address != nullptr);
  void* pointer = nullptr;
  function(&pointer, arguments...);
  *address = address_of(pointer);
}

void copy(void* to, const void* from, size_t size, cudaMemcpyKind kind, std::optional<CUstream> stream = std::nullopt) {
  current_context();
  transfer(describe_copy(to, from, size, kind), stream);
}

template <class Value>
Fill fill(CUdeviceptr to, Value value, size_t width, size_t height = 1, size_t pitch = 0) {
  current_context();
  return describe_fill({pointer_of(to), pitch, value, sizeof value, width, height});
}

CopyOperation copy_3d(const CUDA_MEMCPY3D& c) {
  const cudaExtent extent{c.WidthInBytes, c.Height, c.Depth};
  const auto place = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, size_t pitch,
                         size_t height, cudaPos at) {
    require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
    if (type == CU_MEMORYTYPE_ARRAY) return array_place(array_of(array), at, extent);
    require(type != CU_MEMORYTYPE_DEVICE || allocation_at(pointer_of(device)));
    void* memory = type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointer_of(device);
    return linear_place({memory, pitch ? pitch : extent.width, extent.width, height ? height : extent.height}, at,
                        extent);
  };
  return describe_copy(place(c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch, c.dstHeight,
                             {c.dstXInBytes, c.dstY, c.dstZ}),
                       place(c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch, c.srcHeight,
                             {c.srcXInBytes, c.srcY, c.srcZ}),
                       extent, cudaMemcpyDefault);
}

CopyOperation copy_of_2d(const CUDA_MEMCPY2D& c) {
  return copy_3d(
      {c.srcXInBytes,  c.srcY,   0, 0, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, nullptr, c.srcPitch, 0,
       c.dstXInBytes,  c.dstY,   0, 0, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, nullptr, c.dstPitch, 0,
       c.WidthInBytes, c.Height, 1});
}

// Its contexts lie in the other record's unused fields. The memory itself tells whose it is.
CopyOperation copy_3d(const CUDA_MEMCPY3D_PEER& copy) { return copy_3d(std::bit_cast<CUDA_MEMCPY3D>(copy)); }

char* run_in(CUarray array, size_t offset) { return array_place(array_of(array), {offset, 0, 0}, {0, 1, 1}).address; }

}  // namespace

void api::cuMemGetInfo(size_t* free, size_t* total) { api::cudaMemGetInfo(free, total); }

void api::cuMemAlloc(CUdeviceptr* address, size_t size) {
  receive(address, api::cudaMalloc, size);
  require(size > 0);
}

void api::cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned element_size) {
  require(width > 0 && height > 0 && (element_size == 4 || element_size == 8 || element_size == 16));
  receive(address, api::cudaMallocPitch, pitch, width, height);
}

void api::cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  require(size > 0);
  receive(address, api::cudaMallocManaged, size, flags);
}

void api::cuMemAllocAsync(CUdeviceptr* address, size_t size, CUstream stream) {
  receive(address, api::cudaMallocAsync, size, stream);
}

void api::cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t size, CUmemoryPool pool, CUstream stream) {
  receive(address, api::cudaMallocFromPoolAsync, size, pool, stream);
}

void api::cuMemHostGetDevicePointer(CUdeviceptr* on_device, void* on_host, unsigned flags) {
  receive(on_device, api::cudaHostGetDevicePointer, on_host, flags);
}

void api::cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  const Allocation* found = allocation_at(pointer_of(address));
  require(found != nullptr, cudaErrorSymbolNotFound);
  if (base) *base = address_of(found->begin);
  if (size) *size = found->size;
}

void api::cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  copy(pointer_of(to), pointer_of(from), size, cudaMemcpyDefault);
}

void api::cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  copy(pointer_of(to), from, size, cudaMemcpyHostToDevice);
}

void api::cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  copy(to, pointer_of(from), size, cudaMemcpyDeviceToHost);
}

void api::cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
  copy(pointer_of(to), pointer_of(from), size, cudaMemcpyDeviceToDevice);
}

void api::cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  copy(pointer_of(to), pointer_of(from), size, cudaMemcpyDefault, stream);
}

void api::cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  copy(pointer_of(to), from, size, cudaMemcpyHostToDevice, stream);
}

void api::cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream stream) {
  copy(to, pointer_of(from), size, cudaMemcpyDeviceToHost, stream);
}

void api::cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  copy(pointer_of(to), pointer_of(from), size, cudaMemcpyDeviceToDevice, stream);
}

void api::cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t size) {
  copy(run_in(to, offset), from, size, cudaMemcpyHostToDevice);
}

void api::cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t size) {
  copy(to, run_in(from, offset), size, cudaMemcpyDeviceToHost);
}

void api::cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t size, CUstream stream) {
  copy(run_in(to, offset), from, size, cudaMemcpyHostToDevice, stream);
}

void api::cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t size, CUstream stream) {
  copy(to, run_in(from, offset), size, cudaMemcpyDeviceToHost, stream);
}

void api::cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t size) {
  copy(run_in(to, offset), pointer_of(from), size, cudaMemcpyDeviceToDevice);
}

void api::cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t size) {
  copy(pointer_of(to), run_in(from, offset), size, cudaMemcpyDeviceToDevice);
}

void api::cuMemcpyAtoA(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t size) {
  copy(run_in(to, to_offset), run_in(from, from_offset), size, cudaMemcpyDeviceToDevice);
}

void api::cuMemcpy2D(const CUDA_MEMCPY2D* described) { transfer(copy_of_2d(given(described))); }

void api::cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* described) { api::cuMemcpy2D(described); }

void api::cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size) {
  api::cuMemcpyDtoD(to, from, size);
}

void api::cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size, CUstream stream) {
  api::cuMemcpyDtoDAsync(to, from, size, stream);
}

void api::cuMemcpy2DAsync(const CUDA_MEMCPY2D* described, CUstream stream) {
  transfer(copy_of_2d(given(described)), stream);
}

void api::cuMemcpy3D(const CUDA_MEMCPY3D* described) { transfer(copy_3d(given(described))); }

void api::cuMemcpy3DAsync(const CUDA_MEMCPY3D* described, CUstream stream) {
  transfer(copy_3d(given(described)), stream);
}

void api::cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* described) { transfer(copy_3d(given(described))); }

void api::cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* described, CUstream stream) {
  transfer(copy_3d(given(described)), stream);
}

void api::cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) { transfer(fill(to, value, count)); }

void api::cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) { transfer(fill(to, value, count)); }

void api::cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) { transfer(fill(to, value, count)); }

void api::cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  transfer(fill(to, value, count), stream);
}

void api::cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  transfer(fill(to, value, count), stream);
}

void api::cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  transfer(fill(to, value, count), stream);
}

void api::cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
  transfer(fill(to, value, width, height, pitch));
}

void api::cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
  transfer(fill(to, value, width, height, pitch));
}

void api::cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
  transfer(fill(to, value, width, height, pitch));
}

void api::cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                            CUstream stream) {
  transfer(fill(to, value, width, height, pitch), stream);
}

void api::cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                             CUstream stream) {
  transfer(fill(to, value, width, height, pitch), stream);
}

void api::cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                             CUstream stream) {
  transfer(fill(to, value, width, height, pitch), stream);
}

}  // namespace cuferry::runtime
