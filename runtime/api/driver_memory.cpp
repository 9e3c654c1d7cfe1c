// The driver API's functions for memory, arrays and textures, in terms of the runtime API's.
#include <algorithm>

#include "runtime/api/allocations.hpp"
#include "runtime/api/array.hpp"
#include "runtime/api/transfer.hpp"

namespace cuferry::runtime {
namespace {

using std::size_t;

CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

cudaArray_t array_of(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }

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

CopyOperation copy_2d(const CUDA_MEMCPY2D& c) {
  return copy_3d(
      {c.srcXInBytes,  c.srcY,   0, 0, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, nullptr, c.srcPitch, 0,
       c.dstXInBytes,  c.dstY,   0, 0, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, nullptr, c.dstPitch, 0,
       c.WidthInBytes, c.Height, 1});
}

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
  int bits = format == CU_AD_FORMAT_HALF ? 16 : 32;
  cudaChannelFormatKind kind = cudaChannelFormatKindFloat;
  if (format >= CU_AD_FORMAT_UNSIGNED_INT8 && format <= CU_AD_FORMAT_UNSIGNED_INT32) {
    bits = 8 << (format - CU_AD_FORMAT_UNSIGNED_INT8);
    kind = cudaChannelFormatKindUnsigned;
  } else if (format >= CU_AD_FORMAT_SIGNED_INT8 && format <= CU_AD_FORMAT_SIGNED_INT32) {
    bits = 8 << (format - CU_AD_FORMAT_SIGNED_INT8);
    kind = cudaChannelFormatKindSigned;
  } else {
    require(format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT);
  }
  require(count >= 1 && count <= 4);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

// Also gives the format of the resource's texels.
std::pair<cudaResourceDesc, cudaChannelFormatDesc> resource_of(const CUDA_RESOURCE_DESC& described) {
  cudaResourceDesc resource{static_cast<cudaResourceType>(described.resType)};
  if (described.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& linear = described.res.linear;
    resource.res.linear = {pointer_of(linear.devPtr), channels_of(linear.format, linear.numChannels),
                           linear.sizeInBytes};
    return {resource, resource.res.linear.desc};
  }
  if (described.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& plane = described.res.pitch2D;
    resource.res.pitch2D = {pointer_of(plane.devPtr), channels_of(plane.format, plane.numChannels), plane.width,
                            plane.height, plane.pitchInBytes};
    return {resource, resource.res.pitch2D.desc};
  }
  if (described.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    const auto mipmap = find<Mipmap>(described.res.mipmap.hMipmappedArray);
    resource.res.mipmap.mipmap = handle_of(*mipmap);
    return {resource, mipmap->levels.front()->format.described};
  }
  resource.res.array.array = array_of(described.res.array.hArray);
  return {resource, find<Array>(resource.res.array.array)->format.described};
}

// Of an address that the device does not know, each attribute is zero.
void get_pointer_attribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  const Allocation* found = allocation_at(pointer_of(address));
  const auto store = [&](auto result) { given(static_cast<decltype(result)*>(value)) = result; };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store(found && found->context ? handle_of(*found->context) : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store(found ? unsigned{found->on_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE} : 0U);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return store(found ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return store(found && (found->on_host() || found->managed()) ? address : 0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return store(found ? found->id : 0);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return store(unsigned{found && found->managed()});
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store(found ? found->ordinal : int{CU_DEVICE_INVALID});
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return store(found ? found->begin : nullptr);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return store(found ? found->size : 0);
    default:
      fail(cudaErrorInvalidValue);
  }
}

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

void api::cuMemFree(CUdeviceptr address) { api::cudaFree(pointer_of(address)); }

void api::cuMemAllocAsync(CUdeviceptr* address, size_t size, CUstream stream) {
  receive(address, api::cudaMallocAsync, size, stream);
}

void api::cuMemFreeAsync(CUdeviceptr address, CUstream stream) { api::cudaFreeAsync(pointer_of(address), stream); }

void api::cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t size, CUmemoryPool pool, CUstream stream) {
  receive(address, api::cudaMallocFromPoolAsync, size, pool, stream);
}

void api::cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice ordinal) {
  api::cudaDeviceGetDefaultMemPool(pool, ordinal);
}

void api::cuMemPoolTrimTo(CUmemoryPool pool, size_t keep) { api::cudaMemPoolTrimTo(pool, keep); }

void api::cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  api::cudaMemPoolGetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value);
}

void api::cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  api::cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value);
}

void api::cuMemAllocHost(void** pointer, size_t size) { api::cudaMallocHost(pointer, size); }

void api::cuMemHostAlloc(void** pointer, size_t size, unsigned flags) { api::cudaHostAlloc(pointer, size, flags); }

void api::cuMemFreeHost(void* pointer) { api::cudaFreeHost(pointer); }

void api::cuMemHostRegister(void* pointer, size_t size, unsigned flags) { api::cudaHostRegister(pointer, size, flags); }

void api::cuMemHostUnregister(void* pointer) { api::cudaHostUnregister(pointer); }

void api::cuMemHostGetDevicePointer(CUdeviceptr* on_device, void* on_host, unsigned flags) {
  receive(on_device, api::cudaHostGetDevicePointer, on_host, flags);
}

void api::cuMemHostGetFlags(unsigned* flags, void* pointer) { api::cudaHostGetFlags(flags, pointer); }

void api::cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  const Allocation* found = allocation_at(pointer_of(address));
  require(found != nullptr, cudaErrorSymbolNotFound);
  if (base) *base = address_of(found->begin);
  if (size) *size = found->size;
}

void api::cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice ordinal, CUstream stream) {
  api::cudaMemPrefetchAsync(pointer_of(address), size, ordinal, stream);
}

void api::cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  const Allocation* found = allocation_at(pointer_of(address));
  require(found && (attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || found->on_host() || found->managed()));
  get_pointer_attribute(value, attribute, address);
}

void api::cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
  require(attributes && values);
  for (unsigned i = 0; i < count; ++i) get_pointer_attribute(values[i], attributes[i], address);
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
  api::cudaMemcpyToArray(array_of(to), offset, 0, from, size, cudaMemcpyHostToDevice);
}

void api::cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t size) {
  api::cudaMemcpyFromArray(to, array_of(from), offset, 0, size, cudaMemcpyDeviceToHost);
}

void api::cuMemcpy2D(const CUDA_MEMCPY2D* described) { transfer(copy_2d(given(described))); }

void api::cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* described) { api::cuMemcpy2D(described); }

void api::cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size) {
  api::cuMemcpyDtoD(to, from, size);
}

void api::cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size, CUstream stream) {
  api::cuMemcpyDtoDAsync(to, from, size, stream);
}

void api::cuMemcpy2DAsync(const CUDA_MEMCPY2D* described, CUstream stream) {
  transfer(copy_2d(given(described)), stream);
}

void api::cuMemcpy3D(const CUDA_MEMCPY3D* described) { transfer(copy_3d(given(described))); }

void api::cuMemcpy3DAsync(const CUDA_MEMCPY3D* described, CUstream stream) {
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

void api::cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  require(array && shape);
  const cudaChannelFormatDesc format = channels_of(shape->Format, shape->NumChannels);
  cudaArray_t made = nullptr;
  api::cudaMalloc3DArray(&made, &format, {shape->Width, shape->Height, shape->Depth}, shape->Flags);
  *array = reinterpret_cast<CUarray>(made);
}

void api::cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  const CUDA_ARRAY3D_DESCRIPTOR flat{given(shape).Width, shape->Height, 0, shape->Format, shape->NumChannels, 0};
  api::cuArray3DCreate(array, &flat);
}

void api::cuArrayDestroy(CUarray array) { api::cudaFreeArray(array_of(array)); }

void api::cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* described,
                            const CUDA_TEXTURE_DESC* settings, const CUDA_RESOURCE_VIEW_DESC* view) {
  require(view == nullptr, cudaErrorNotSupported);
  const auto [resource, format] = resource_of(given(described));
  const CUDA_TEXTURE_DESC& s = given(settings);
  const bool promoted = !(s.flags & CU_TRSF_READ_AS_INTEGER) && format.f != cudaChannelFormatKindFloat && format.x < 32;
  cudaTextureDesc sampling{};
  std::ranges::transform(s.addressMode, sampling.addressMode,
                         [](int mode) { return static_cast<cudaTextureAddressMode>(mode); });
  sampling.filterMode = static_cast<cudaTextureFilterMode>(s.filterMode);
  sampling.readMode = promoted ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.sRGB = (s.flags & CU_TRSF_SRGB) != 0;
  std::ranges::copy(s.borderColor, sampling.borderColor);
  sampling.normalizedCoords = (s.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  sampling.mipmapFilterMode = static_cast<cudaTextureFilterMode>(s.mipmapFilterMode);
  sampling.mipmapLevelBias = s.mipmapLevelBias;
  sampling.minMipmapLevelClamp = s.minMipmapLevelClamp;
  sampling.maxMipmapLevelClamp = s.maxMipmapLevelClamp;
  api::cudaCreateTextureObject(texture, &resource, &sampling, nullptr);
}

void api::cuTexObjectDestroy(CUtexObject texture) { api::cudaDestroyTextureObject(texture); }

void api::cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* described) {
  const cudaResourceDesc resource = resource_of(given(described)).first;
  api::cudaCreateSurfaceObject(surface, &resource);
}

void api::cuSurfObjectDestroy(CUsurfObject surface) { api::cudaDestroySurfaceObject(surface); }

}  // namespace cuferry::runtime
