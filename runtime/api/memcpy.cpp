// The runtime API's many forms of copy and fill.
#include <algorithm>

#include "runtime/api/array.hpp"
#include "runtime/api/transfer.hpp"

namespace cuferry::runtime {
namespace {

using std::size_t;

Place rows(const void* pointer, size_t pitch, size_t width, size_t height) {
  require(width <= pitch || height == 0, height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
  return linear_place({const_cast<void*>(pointer), pitch, width, height}, {}, {width, height, 1});
}

CopyOperation copy_2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                      cudaMemcpyKind kind) {
  return describe_copy(rows(to, to_pitch, width, height), rows(from, from_pitch, width, height), {width, height, 1},
                       kind);
}

CopyOperation copy_2d_to_array(cudaArray_t to, cudaPos at, const void* from, size_t pitch, cudaExtent extent,
                               cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost, cudaErrorInvalidMemcpyDirection);
  return describe_copy(array_place(to, at, extent), rows(from, pitch, extent.width, extent.height), extent, kind);
}

CopyOperation copy_2d_from_array(void* to, size_t pitch, cudaArray_const_t from, cudaPos at, cudaExtent extent,
                                 cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice, cudaErrorInvalidMemcpyDirection);
  return describe_copy(rows(to, pitch, extent.width, extent.height), array_place(from, at, extent), extent, kind);
}

CopyOperation copy_between_peers(const cudaMemcpy3DPeerParms& c) {
  require_device(c.dstDevice);
  require_device(c.srcDevice);
  return describe_copy(cudaMemcpy3DParms{c.srcArray, c.srcPos, c.srcPtr, c.dstArray, c.dstPos, c.dstPtr, c.extent,
                                         cudaMemcpyDeviceToDevice});
}

CopyOperation copy_between_peers(void* to, int to_device, const void* from, int from_device, size_t size) {
  require_device(to_device);
  require_device(from_device);
  return describe_copy(to, from, size, cudaMemcpyDeviceToDevice);
}

// An array's rows have no gaps, so a run of bytes may go on from one into the next.
char* run_at(cudaArray_const_t array, size_t x, size_t y) { return array_place(array, {x, y, 0}, {0, 1, 1}).address; }

Fill fill_3d(const cudaPitchedPtr& to, int value, cudaExtent extent) {
  require(extent.depth <= 1 || extent.height <= to.ysize);
  return describe_fill({static_cast<char*>(to.ptr), to.pitch, to.pitch * to.ysize}, extent,
                       static_cast<std::uint8_t>(value), 1);
}

Fill fill_2d(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_3d({to, pitch, width, height}, value, {width, height, 1});
}

// With an array on either side, lengths count its texels.
CopyOperation copy_in_batch(const cudaMemcpy3DBatchOp& copy) {
  const auto array_in = [](const cudaMemcpy3DOperand& side) {
    require(side.type == cudaMemcpyOperandTypePointer || side.type == cudaMemcpyOperandTypeArray);
    return side.type == cudaMemcpyOperandTypeArray ? side.op.array.array : nullptr;
  };
  cudaMemcpy3DParms box{
      .srcArray = array_in(copy.src), .dstArray = array_in(copy.dst), .extent = copy.extent, .kind = cudaMemcpyDefault};
  const auto array = box.srcArray ? box.srcArray : box.dstArray;
  const size_t unit = array ? find<Array>(array)->format.bytes() : 1;
  const auto place = [&](const cudaMemcpy3DOperand& side, cudaPos& at, cudaPitchedPtr& memory) {
    if (array_in(side)) {
      at = {side.op.array.offset.x, side.op.array.offset.y, side.op.array.offset.z};
      return;
    }
    const size_t row = side.op.ptr.rowLength, rows = side.op.ptr.layerHeight;
    memory = {side.op.ptr.ptr, checked_product(row ? row : copy.extent.width, unit), 0,
              rows ? rows : copy.extent.height};
  };
  require(copy.extent.width && copy.extent.height && copy.extent.depth);
  place(copy.src, box.srcPos, box.srcPtr);
  place(copy.dst, box.dstPos, box.dstPtr);
  return describe_copy(box);
}

// Nothing is copied unless every copy is valid. `describe` gives one, and when its source may be read.
template <class Describe>
void transfer_batch(size_t count, size_t* failed, cudaStream_t handle, const Describe& describe) {
  const auto stream = find_healthy_stream(handle);
  require(count > 0 && !stream->is_legacy());
  std::vector<CopyOperation> copies;
  bool reads_now = false;
  for (size_t i = 0; i < count; ++i) {
    if (failed) *failed = i;
    auto [copy, order] = describe(i);
    require(order >= cudaMemcpySrcAccessOrderStream && order <= cudaMemcpySrcAccessOrderAny);
    // Pageable memory is always read before the call returns.
    reads_now |= order == cudaMemcpySrcAccessOrderDuringApiCall && !copy.copy.pageable;
    copies.push_back(std::move(copy));
  }
  if (failed) *failed = SIZE_MAX;
  for (CopyOperation& copy : copies) transfer(std::move(copy), handle);
  if (reads_now) synchronize(*stream);
}

}  // namespace

void api::cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  transfer(describe_copy(to, from, size, kind));
}

void api::cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  transfer(describe_copy(to, from, size, kind), stream);
}

void api::cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t size) {
  transfer(copy_between_peers(to, to_device, from, from_device, size));
}

void api::cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t size,
                              cudaStream_t stream) {
  transfer(copy_between_peers(to, to_device, from, from_device, size), stream);
}

void api::cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       cudaMemcpyKind kind) {
  transfer(copy_2d(to, to_pitch, from, from_pitch, width, height, kind));
}

void api::cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  transfer(copy_2d(to, to_pitch, from, from_pitch, width, height, kind), stream);
}

void api::cudaMemcpy3D(const cudaMemcpy3DParms* copy) { transfer(describe_copy(given(copy))); }

void api::cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  transfer(describe_copy(given(copy)), stream);
}

void api::cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) { transfer(copy_between_peers(given(copy))); }

void api::cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  transfer(copy_between_peers(given(copy)), stream);
}

void api::cudaMemcpyBatchAsync(void** to, void** from, size_t* sizes, size_t count, cudaMemcpyAttributes* attributes,
                               size_t* starts, size_t kinds, size_t* failed, cudaStream_t stream) {
  if (failed) *failed = SIZE_MAX;
  require(to && from && sizes && attributes && starts && kinds > 0 && kinds <= count);
  require(starts[0] == 0 && std::is_sorted(starts, starts + kinds));
  transfer_batch(count, failed, stream, [&](size_t i) {
    const auto kind = std::upper_bound(starts, starts + kinds, i) - starts - 1;
    return std::pair(describe_copy(to[i], from[i], sizes[i], cudaMemcpyDefault), attributes[kind].srcAccessOrder);
  });
}

void api::cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies, size_t* failed, unsigned long long flags,
                                 cudaStream_t stream) {
  if (failed) *failed = SIZE_MAX;
  require(copies && flags == 0);
  transfer_batch(count, failed, stream,
                 [&](size_t i) { return std::pair(copy_in_batch(copies[i]), copies[i].srcAccessOrder); });
}

void api::cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind) {
  transfer(describe_copy_to_symbol(symbol, from, size, offset, kind));
}

void api::cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind,
                                  cudaStream_t stream) {
  transfer(describe_copy_to_symbol(symbol, from, size, offset, kind), stream);
}

void api::cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  transfer(describe_copy_from_symbol(to, symbol, size, offset, kind));
}

void api::cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                    cudaStream_t stream) {
  transfer(describe_copy_from_symbol(to, symbol, size, offset, kind), stream);
}

void api::cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                              size_t height, cudaMemcpyKind kind) {
  transfer(copy_2d_to_array(to, {x, y, 0}, from, pitch, {width, height, 1}, kind));
}

void api::cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                   size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  transfer(copy_2d_to_array(to, {x, y, 0}, from, pitch, {width, height, 1}, kind), stream);
}

void api::cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  transfer(copy_2d_from_array(to, pitch, from, {x, y, 0}, {width, height, 1}, kind));
}

void api::cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  transfer(copy_2d_from_array(to, pitch, from, {x, y, 0}, {width, height, 1}, kind), stream);
}

void api::cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  const cudaExtent extent{width, height, 1};
  transfer(describe_copy(array_place(to, {to_x, to_y, 0}, extent), array_place(from, {from_x, from_y, 0}, extent),
                         extent, kind));
}

void api::cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size, cudaMemcpyKind kind) {
  api::cudaMemcpy(run_at(to, x, y), from, size, kind);
}

void api::cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t size, cudaMemcpyKind kind,
                                 cudaStream_t stream) {
  api::cudaMemcpyAsync(run_at(to, x, y), from, size, kind, stream);
}

void api::cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size, cudaMemcpyKind kind) {
  api::cudaMemcpy(to, run_at(from, x, y), size, kind);
}

void api::cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  api::cudaMemcpyAsync(to, run_at(from, x, y), size, kind, stream);
}

void api::cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                 size_t from_y, size_t size, cudaMemcpyKind kind) {
  api::cudaMemcpy(run_at(to, to_x, to_y), run_at(from, from_x, from_y), size, kind);
}

void api::cudaMemset(void* to, int value, size_t size) { transfer(fill_2d(to, size, value, size, 1)); }

void api::cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  transfer(fill_2d(to, size, value, size, 1), stream);
}

void api::cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  transfer(fill_2d(to, pitch, value, width, height));
}

void api::cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  transfer(fill_2d(to, pitch, value, width, height), stream);
}

void api::cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) { transfer(fill_3d(to, value, extent)); }

void api::cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  transfer(fill_3d(to, value, extent), stream);
}

}  // namespace cuferry::runtime
