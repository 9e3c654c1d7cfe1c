// The driver API's functions for graphs whose descriptions are not laid out as the runtime API's.
#include <bit>

#include "runtime/api/allocations.hpp"
#include "runtime/api/driver_arrays.hpp"
#include "runtime/api/graph.hpp"
#include "runtime/api/registry.hpp"

namespace cuferry::runtime {
namespace {

using std::size_t;
using DriverNodes = const CUgraphNode*;

template <class Launch>
cudaKernelNodeParams runtime_launch(const Launch& l) {
  return {l.func ? static_cast<void*>(l.func) : l.kern,
          {l.gridDimX, l.gridDimY, l.gridDimZ},
          {l.blockDimX, l.blockDimY, l.blockDimZ},
          l.sharedMemBytes,
          l.kernelParams,
          l.extra};
}

// Where the driver counts bytes, the runtime counts the texels of an array.
size_t texel_bytes(cudaArray_t array) { return array ? find<Array>(array)->format.bytes() : 1; }

size_t in_texels(size_t bytes, cudaArray_t array) {
  require(bytes % texel_bytes(array) == 0);
  return bytes / texel_bytes(array);
}

cudaMemcpy3DParms runtime_copy(const CUDA_MEMCPY3D& c) {
  cudaMemcpy3DParms copy{};
  const auto side = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, size_t pitch,
                        size_t height) -> std::pair<cudaArray_t, cudaPitchedPtr> {
    require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
    if (type == CU_MEMORYTYPE_ARRAY) return {array_of(array), {}};
    void* memory = type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointer_of(device);
    return {nullptr, {memory, pitch ? pitch : c.WidthInBytes, c.WidthInBytes, height ? height : c.Height}};
  };
  std::tie(copy.srcArray, copy.srcPtr) =
      side(c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch, c.srcHeight);
  std::tie(copy.dstArray, copy.dstPtr) =
      side(c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch, c.dstHeight);
  copy.srcPos = {in_texels(c.srcXInBytes, copy.srcArray), c.srcY, c.srcZ};
  copy.dstPos = {in_texels(c.dstXInBytes, copy.dstArray), c.dstY, c.dstZ};
  copy.extent = {in_texels(c.WidthInBytes, copy.srcArray ? copy.srcArray : copy.dstArray), c.Height, c.Depth};
  const bool from_host = c.srcMemoryType == CU_MEMORYTYPE_HOST, to_host = c.dstMemoryType == CU_MEMORYTYPE_HOST;
  copy.kind = from_host ? (to_host ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice)
                        : (to_host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice);
  if (c.srcMemoryType == CU_MEMORYTYPE_UNIFIED || c.dstMemoryType == CU_MEMORYTYPE_UNIFIED)
    copy.kind = cudaMemcpyDefault;
  return copy;
}

CUDA_MEMCPY3D driver_copy(const cudaMemcpy3DParms& copy) {
  const auto type = [&](cudaArray_t array, cudaMemcpyKind with_host_here) {
    if (array) return CU_MEMORYTYPE_ARRAY;
    if (copy.kind == cudaMemcpyDefault) return CU_MEMORYTYPE_UNIFIED;
    return copy.kind == cudaMemcpyHostToHost || copy.kind == with_host_here ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  };
  const CUmemorytype from = type(copy.srcArray, cudaMemcpyHostToDevice),
                     to = type(copy.dstArray, cudaMemcpyDeviceToHost);
  return {.srcXInBytes = copy.srcPos.x * texel_bytes(copy.srcArray),
          .srcY = copy.srcPos.y,
          .srcZ = copy.srcPos.z,
          .srcMemoryType = from,
          .srcHost = from == CU_MEMORYTYPE_HOST ? copy.srcPtr.ptr : nullptr,
          .srcDevice = from == CU_MEMORYTYPE_HOST ? 0 : address_of(copy.srcPtr.ptr),
          .srcArray = reinterpret_cast<CUarray>(copy.srcArray),
          .srcPitch = copy.srcPtr.pitch,
          .srcHeight = copy.srcPtr.ysize,
          .dstXInBytes = copy.dstPos.x * texel_bytes(copy.dstArray),
          .dstY = copy.dstPos.y,
          .dstZ = copy.dstPos.z,
          .dstMemoryType = to,
          .dstHost = to == CU_MEMORYTYPE_HOST ? copy.dstPtr.ptr : nullptr,
          .dstDevice = to == CU_MEMORYTYPE_HOST ? 0 : address_of(copy.dstPtr.ptr),
          .dstArray = reinterpret_cast<CUarray>(copy.dstArray),
          .dstPitch = copy.dstPtr.pitch,
          .dstHeight = copy.dstPtr.ysize,
          .WidthInBytes = copy.extent.width * texel_bytes(copy.srcArray ? copy.srcArray : copy.dstArray),
          .Height = copy.extent.height,
          .Depth = copy.extent.depth};
}

// The other kinds start with the runtime API's layout.
cudaGraphNodeParams runtime_node(const CUgraphNodeParams& description) {
  auto node = std::bit_cast<cudaGraphNodeParams>(description);
  if (description.type == CU_GRAPH_NODE_TYPE_KERNEL) node.kernel.func = runtime_launch(description.kernel).func;
  if (description.type == CU_GRAPH_NODE_TYPE_MEMCPY)
    node.memcpy.copyParams = runtime_copy(description.memcpy.copyParams);
  return node;
}

// Null unless the node is a batch of memory operations, which the runtime API lacks.
std::optional<CUDA_BATCH_MEM_OP_NODE_PARAMS> batch_in(const CUgraphNodeParams& description) {
  if (description.type != CU_GRAPH_NODE_TYPE_BATCH_MEM_OP) return std::nullopt;
  return std::bit_cast<CUDA_BATCH_MEM_OP_NODE_PARAMS>(description.memOp);
}

// A node runs in the context of the stream that its graph is launched in.
void require_context(CUcontext context) { context ? void(find<Context>(context)) : void(current_context()); }

}  // namespace

void api::cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, DriverNodes after, size_t count,
                               const CUDA_KERNEL_NODE_PARAMS* described) {
  const cudaKernelNodeParams launch = runtime_launch(given(described));
  api::cudaGraphAddKernelNode(node, graph, after, count, &launch);
}

void api::cuGraphKernelNodeGetParams_v1(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1* described) {
  cudaKernelNodeParams launch{};
  api::cudaGraphKernelNodeGetParams(node, &launch);
  // A launch that was captured may name its kernel by the host's stub.
  launch.func = handle_of(*find_kernel(launch.func));
  given(described) = std::bit_cast<CUDA_KERNEL_NODE_PARAMS_v1>(launch);
}

void api::cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* described) {
  CUDA_KERNEL_NODE_PARAMS_v1 l{};
  api::cuGraphKernelNodeGetParams_v1(node, &l);
  given(described) = {l.func,         l.gridDimX,  l.gridDimY,  l.gridDimZ,
                      l.blockDimX,    l.blockDimY, l.blockDimZ, l.sharedMemBytes,
                      l.kernelParams, l.extra,     nullptr,     handle_of(current_context())};
}

void api::cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* described) {
  const cudaKernelNodeParams launch = runtime_launch(given(described));
  api::cudaGraphKernelNodeSetParams(node, &launch);
}

void api::cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                         const CUDA_KERNEL_NODE_PARAMS* described) {
  const cudaKernelNodeParams launch = runtime_launch(given(described));
  api::cudaGraphExecKernelNodeSetParams(executable, node, &launch);
}

void api::cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, DriverNodes after, size_t count,
                               const CUDA_MEMCPY3D* described, CUcontext context) {
  require_context(context);
  const cudaMemcpy3DParms copy = runtime_copy(given(described));
  api::cudaGraphAddMemcpyNode(node, graph, after, count, &copy);
}

void api::cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* described) {
  given(described) = driver_copy(operation_of<CopyOperation>(*find<Node>(node)).described);
}

void api::cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* described) {
  const cudaMemcpy3DParms copy = runtime_copy(given(described));
  api::cudaGraphMemcpyNodeSetParams(node, &copy);
}

void api::cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D* described,
                                         CUcontext context) {
  require_context(context);
  const cudaMemcpy3DParms copy = runtime_copy(given(described));
  api::cudaGraphExecMemcpyNodeSetParams(executable, node, &copy);
}

void api::cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, DriverNodes after, size_t count,
                               const CUDA_MEMSET_NODE_PARAMS* described, CUcontext context) {
  require_context(context);
  const auto fill = std::bit_cast<cudaMemsetParams>(given(described));
  api::cudaGraphAddMemsetNode(node, graph, after, count, &fill);
}

void api::cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                         const CUDA_MEMSET_NODE_PARAMS* described, CUcontext context) {
  require_context(context);
  const auto fill = std::bit_cast<cudaMemsetParams>(given(described));
  api::cudaGraphExecMemsetNodeSetParams(executable, node, &fill);
}

void api::cuGraphAddNode(CUgraphNode* node, CUgraph graph, DriverNodes after, size_t count,
                         CUgraphNodeParams* description) {
  if (const auto batch = batch_in(given(description)))
    return api::cuGraphAddBatchMemOpNode(node, graph, after, count, &*batch);
  cudaGraphNodeParams added = runtime_node(*description);
  api::cudaGraphAddNode(node, graph, after, count, &added);
  if (added.type == cudaGraphNodeTypeMemAlloc) description->alloc.dptr = address_of(added.alloc.dptr);
  if (added.type == cudaGraphNodeTypeConditional) description->conditional.phGraph_out = added.conditional.phGraph_out;
}

void api::cuGraphAddNode_v2(CUgraphNode* node, CUgraph graph, DriverNodes after, const CUgraphEdgeData*, size_t count,
                            CUgraphNodeParams* description) {
  api::cuGraphAddNode(node, graph, after, count, description);
}

void api::cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* description) {
  if (const auto batch = batch_in(given(description))) return api::cuGraphBatchMemOpNodeSetParams(node, &*batch);
  redescribe(*find<Node>(node), runtime_node(*description));
}

void api::cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* description) {
  if (const auto batch = batch_in(given(description)))
    return api::cuGraphExecBatchMemOpNodeSetParams(executable, node, &*batch);
  cudaGraphNodeParams changed = runtime_node(*description);
  api::cudaGraphExecNodeSetParams(executable, node, &changed);
}

void api::cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph, CUcontext context,
                                         unsigned initial, unsigned flags) {
  require_context(context);
  cudaGraphConditionalHandle made = 0;
  require(handle != nullptr);
  api::cudaGraphConditionalHandleCreate(&made, graph, initial, flags);
  *handle = made;
}

void api::cuGraphExecUpdate_v1(CUgraphExec executable, CUgraph graph, CUgraphNode* error_node,
                               CUgraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo outcome{};
  const auto report = [&] {
    if (error_node) *error_node = outcome.errorNode;
    if (result) *result = static_cast<CUgraphExecUpdateResult>(outcome.result);
  };
  try {
    api::cudaGraphExecUpdate(executable, graph, &outcome);
  } catch (const Error&) {
    report();
    throw;
  }
  report();
}

}  // namespace cuferry::runtime
