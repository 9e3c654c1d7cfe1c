// The runtime API's functions that add each kind of node, and read and change its parameters.
#include <bit>

#include "runtime/api/event.hpp"
#include "runtime/api/graph_conditions.hpp"
#include "runtime/api/pool.hpp"
#include "runtime/api/registry.hpp"

namespace cuferry::runtime {
namespace {

using std::size_t;
using Nodes = const cudaGraphNode_t*;

void add(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count, Operation operation) {
  require(node != nullptr);
  *node = handle_of(add_node(*find<Graph>(graph), std::move(operation), node_list(after, count)));
}

template <class Kind>
Kind& operation_at(cudaGraphNode_t node) {
  return operation_of<Kind>(*find<Node>(node));
}

// For the kinds of node whose description has nothing to be filled in. The V2 types have their first layout.
Operation describe_node(const cudaGraphNodeParams& description, const Node* replaced = nullptr) {
  switch (description.type) {
    case cudaGraphNodeTypeKernel:
      return describe_launch(std::bit_cast<cudaKernelNodeParams>(description.kernel), replaced);
    case cudaGraphNodeTypeMemcpy:
      return describe_copy(description.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return describe_fill(std::bit_cast<cudaMemsetParams>(description.memset));
    case cudaGraphNodeTypeHost:
      return describe_host_call(std::bit_cast<cudaHostNodeParams>(description.host));
    case cudaGraphNodeTypeGraph:
      return describe_child(*find<Graph>(description.graph.graph));
    case cudaGraphNodeTypeEmpty:
      return EmptyOperation{};
    case cudaGraphNodeTypeWaitEvent:
      return WaitOperation{find<Event>(description.eventWait.event)};
    case cudaGraphNodeTypeEventRecord:
      return RecordOperation{find<Event>(description.eventRecord.event)};
    default:
      fail(cudaErrorInvalidValue);
  }
}

}  // namespace

KernelOperation describe_launch(const cudaKernelNodeParams& launch, const Node* replaced) {
  Geometry geometry{launch.gridDim, launch.blockDim, launch.sharedMemBytes};
  if (const auto* old = replaced ? std::get_if<KernelOperation>(&replaced->operation) : nullptr) {
    geometry.cooperative = old->launch.geometry.cooperative;
    if (old->launch.kernel == find_kernel(launch.func)->kernel) geometry.cluster = old->launch.geometry.cluster;
  }
  return describe_launch(launch.func, geometry, launch.kernelParams, launch.extra);
}

HostOperation describe_host_call(const cudaHostNodeParams& call) {
  require(call.fn != nullptr);
  return {call};
}

void redescribe(Node& node, const cudaGraphNodeParams& description) {
  require(description.type == type_of(node.operation));
  node.operation = describe_node(description, &node);
}

void api::cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                           cudaGraphNodeParams* description) {
  switch (given(description).type) {
    case cudaGraphNodeTypeMemAlloc: {
      auto allocation = std::bit_cast<cudaMemAllocNodeParams>(description->alloc);
      api::cudaGraphAddMemAllocNode(node, graph, after, count, &allocation);
      description->alloc.dptr = allocation.dptr;
      return;
    }
    case cudaGraphNodeTypeMemFree:
      return api::cudaGraphAddMemFreeNode(node, graph, after, count, description->free.dptr);
    case cudaGraphNodeTypeConditional:
      add(node, graph, after, count, describe_conditional(description->conditional));
      operation_at<ConditionalOperation>(*node).condition->has_node = true;
      return;
    default:
      add(node, graph, after, count, describe_node(*description));
  }
}

void api::cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* description) {
  redescribe(*find<Node>(node), given(description));
}

void api::cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count) {
  add(node, graph, after, count, EmptyOperation{});
}

void api::cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                 const cudaKernelNodeParams* launch) {
  add(node, graph, after, count, describe_launch(given(launch)));
}

void api::cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* parameters) {
  const auto node = find<Node>(handle);
  auto& [launch, function, bindings] = operation_of<KernelOperation>(*node);
  node->arguments.clear();
  for (const auto& parameter : launch.kernel->parameters)
    node->arguments.push_back(launch.parameters.data() + parameter.offset);
  const Geometry& geometry = launch.geometry;
  given(parameters) = {
      const_cast<void*>(function), geometry.grid, geometry.block, static_cast<unsigned>(geometry.shared_bytes),
      node->arguments.data(),      nullptr};
}

void api::cudaGraphKernelNodeSetParams(cudaGraphNode_t handle, const cudaKernelNodeParams* launch) {
  const auto node = find<Node>(handle);
  const KernelOperation described = describe_launch(given(launch), node.get());
  // Copying keeps the old buffer, into which the program may still hold pointers.
  operation_of<KernelOperation>(*node) = described;
}

void api::cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle, cudaLaunchAttributeID id,
                                          cudaLaunchAttributeValue* value) {
  const auto node = find<Node>(handle);
  const Geometry& geometry = operation_of<KernelOperation>(*node).launch.geometry;
  given(value) = attribute_value(node->attributes, id);
  if (id == cudaLaunchAttributeCooperative) value->cooperative = geometry.cooperative;
  if (id == cudaLaunchAttributeClusterDimension)
    value->clusterDim = {geometry.cluster.x, geometry.cluster.y, geometry.cluster.z};
}

void api::cudaGraphKernelNodeSetAttribute(cudaGraphNode_t handle, cudaLaunchAttributeID id,
                                          const cudaLaunchAttributeValue* value) {
  require(value && static_cast<unsigned>(id) <= cudaLaunchAttributePreferredSharedMemoryCarveout);
  require(id != cudaLaunchAttributeDeviceUpdatableKernelNode, cudaErrorNotSupported);
  const auto node = find<Node>(handle);
  Launch& launch = operation_of<KernelOperation>(*node).launch;
  Geometry geometry = launch.geometry;
  if (id == cudaLaunchAttributeCooperative) geometry.cooperative = value->cooperative;
  if (id == cudaLaunchAttributeClusterDimension)
    geometry.cluster = {value->clusterDim.x, value->clusterDim.y, value->clusterDim.z};
  device().admit(geometry, launch.kernel->bounds, launch.kernel->name.c_str(), geometry.shared_bytes);
  launch.geometry = geometry;
  node->attributes[id] = *value;
}

// CUDA 12.8's header has the names of these two the other way round.
void api::cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  operation_at<KernelOperation>(to);
  LaunchAttributes attributes = find<Node>(from)->attributes;
  api::cudaGraphKernelNodeGetAttribute(from, cudaLaunchAttributeCooperative,
                                       &attributes[cudaLaunchAttributeCooperative]);
  find<Node>(to)->attributes.clear();
  for (const auto& [id, value] : attributes) api::cudaGraphKernelNodeSetAttribute(to, id, &value);
}

void api::cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                 const cudaMemcpy3DParms* copy) {
  add(node, graph, after, count, describe_copy(given(copy)));
}

void api::cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count, void* to,
                                   const void* from, size_t size, cudaMemcpyKind kind) {
  add(node, graph, after, count, describe_copy(to, from, size, kind));
}

void api::cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                         const void* symbol, const void* from, size_t size, size_t offset,
                                         cudaMemcpyKind kind) {
  add(node, graph, after, count, describe_copy_to_symbol(symbol, from, size, offset, kind));
}

void api::cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                           void* to, const void* symbol, size_t size, size_t offset,
                                           cudaMemcpyKind kind) {
  add(node, graph, after, count, describe_copy_from_symbol(to, symbol, size, offset, kind));
}

void api::cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* copy) {
  given(copy) = operation_at<CopyOperation>(node).described;
}

void api::cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  operation_at<CopyOperation>(node) = describe_copy(given(copy));
}

void api::cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t size,
                                         cudaMemcpyKind kind) {
  operation_at<CopyOperation>(node) = describe_copy(to, from, size, kind);
}

void api::cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from, size_t size,
                                               size_t offset, cudaMemcpyKind kind) {
  operation_at<CopyOperation>(node) = describe_copy_to_symbol(symbol, from, size, offset, kind);
}

void api::cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol, size_t size,
                                                 size_t offset, cudaMemcpyKind kind) {
  operation_at<CopyOperation>(node) = describe_copy_from_symbol(to, symbol, size, offset, kind);
}

void api::cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                 const cudaMemsetParams* fill) {
  add(node, graph, after, count, describe_fill(given(fill)));
}

void api::cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  const Fill& fill = operation_at<Fill>(node);
  given(parameters) = {fill.to.address,
                       fill.to.row_pitch,
                       static_cast<unsigned>(fill.value),
                       fill.value_bytes,
                       fill.extent.width / fill.value_bytes,
                       fill.extent.height};
}

void api::cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  operation_at<Fill>(node) = describe_fill(given(fill));
}

void api::cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                               const cudaHostNodeParams* call) {
  add(node, graph, after, count, describe_host_call(given(call)));
}

void api::cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* call) {
  given(call) = operation_at<HostOperation>(node).call;
}

void api::cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call) {
  operation_at<HostOperation>(node) = describe_host_call(given(call));
}

void api::cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                     cudaGraph_t child) {
  add(node, graph, after, count, describe_child(*find<Graph>(child)));
}

void api::cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  given(child) = handle_of(*operation_at<ChildOperation>(node).graph);
}

void api::cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                      cudaEvent_t event) {
  add(node, graph, after, count, RecordOperation{find<Event>(event)});
}

void api::cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  given(event) = handle_of(*operation_at<RecordOperation>(node).event);
}

void api::cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  operation_at<RecordOperation>(node).event = find<Event>(event);
}

void api::cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                    cudaEvent_t event) {
  add(node, graph, after, count, WaitOperation{find<Event>(event)});
}

void api::cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  given(event) = handle_of(*operation_at<WaitOperation>(node).event);
}

void api::cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  operation_at<WaitOperation>(node).event = find<Event>(event);
}

void api::cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count,
                                   cudaMemAllocNodeParams* allocation) {
  require(given(allocation).bytesize > 0 && allocation->poolProps.allocType == cudaMemAllocationTypePinned);
  require_device(allocation->poolProps.location.id);
  const auto memory = make_graph_memory(allocation->bytesize, allocation->poolProps.location.id);
  add(node, graph, after, count, AllocateOperation{memory, allocation->bytesize});
  allocation->dptr = memory->address;
}

void api::cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* allocation) {
  const auto& [memory, size] = operation_at<AllocateOperation>(node);
  given(allocation) = {{cudaMemAllocationTypePinned,
                        cudaMemHandleTypeNone,
                        {cudaMemLocationTypeDevice, allocation_at(memory->address)->ordinal}},
                       nullptr,
                       0,
                       size,
                       memory->address};
}

void api::cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t count, void* pointer) {
  add(node, graph, after, count, describe_free(pointer));
}

void api::cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  given(static_cast<void**>(pointer)) = operation_at<FreeOperation>(node).pointer;
}

}  // namespace cuferry::runtime
