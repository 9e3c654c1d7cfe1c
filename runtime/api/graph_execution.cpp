// Executable graphs. A launch puts the nodes into its stream one after another: CUDA never promises that branches
// run side by side, and each kernel has every core already.
#include <algorithm>

#include "runtime/api/capture.hpp"
#include "runtime/api/event.hpp"
#include "runtime/api/graph_conditions.hpp"
#include "runtime/api/pool.hpp"

namespace cuferry::runtime {
namespace {

struct Executable final : Resource {
  using Handle = cudaGraphExec_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  std::shared_ptr<Graph> graph;
  unsigned long long flags = 0;
  std::shared_ptr<const Marker> last_launch;
};

// Calls `visit` for the nodes of the graph and of its children, and so also checks them for cycles.
void each_node(Graph& graph, const std::function<void(Node&)>& visit) {
  for (Node* node : in_order(graph)) {
    visit(*node);
    for (const ChildOperation& child : children_of(node->operation)) each_node(*child.graph, visit);
  }
}

std::shared_ptr<Graph> snapshot(cudaGraph_t graph) {
  auto copy = clone(*find<Graph>(graph));
  each_node(*copy, [](Node&) {});
  return copy;
}

// Queued launches have their own copies of most things, but not of a graph's memory, conditions or user objects.
void wait_if_in_use(const Executable& executable) {
  bool holds_resources = false;
  each_node(*executable.graph, [&](const Node& node) {
    holds_resources |= !node.graph->references.empty() || !node.graph->conditions.empty() ||
                       std::holds_alternative<AllocateOperation>(node.operation);
  });
  if (const auto launch = executable.last_launch; launch && holds_resources) wait_for(launch);
}

template <class Kind>
void replace(cudaGraphExec_t executable, cudaGraphNode_t node, Kind operation) {
  operation_of<Kind>(node_in(executable, node)) = std::move(operation);
}

// Nodes are paired in the order of their creation, and so must their dependencies be.
cudaGraphExecUpdateResultInfo compare(const Graph& old, const Graph& wanted) {
  if (old.nodes.size() != wanted.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  std::unordered_map<const Node*, Node*> old_of;
  auto next_old = old.nodes.begin();
  for (const auto& node : wanted.nodes) old_of[node.get()] = next_old++->get();
  for (const auto& node : wanted.nodes) {
    Node& twin = *old_of[node.get()];
    const auto paired = [&](const Node* a, const Node* b) { return old_of[a] == b; };
    if (!std::ranges::equal(node->dependencies, twin.dependencies, paired))
      return {cudaGraphExecUpdateErrorTopologyChanged, handle_of(*node)};
    if (node->operation.index() != twin.operation.index())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, handle_of(*node)};
    const auto children = children_of(node->operation), old_children = children_of(twin.operation);
    if (children.size() != old_children.size()) return {cudaGraphExecUpdateErrorParametersChanged, handle_of(*node)};
    for (std::size_t i = 0; i < children.size(); ++i) {
      const auto inner = compare(*old_children[i].graph, *children[i].graph);
      if (inner.result != cudaGraphExecUpdateSuccess) return inner;
    }
  }
  return {cudaGraphExecUpdateSuccess};
}

Node& switchable_node(cudaGraphExec_t executable, cudaGraphNode_t original) {
  Node& node = node_in(executable, original);
  require(type_of(node.operation) <= cudaGraphNodeTypeMemset);
  return node;
}

}  // namespace

// The program names a node by the one it was copied from.
Node& node_in(cudaGraphExec_t executable, cudaGraphNode_t original) {
  const auto& clones = find<Executable>(executable)->graph->clones;
  require(clones.contains(original));
  return *find<Node>(clones.at(original));
}

void api::cudaGraphInstantiate(cudaGraphExec_t* handle, cudaGraph_t graph, unsigned long long flags) {
  require(handle && flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
  require(!(flags & cudaGraphInstantiateFlagDeviceLaunch), cudaErrorNotSupported);
  const auto executable = std::make_shared<Executable>();
  executable->context = healthy_context().shared_from_this();
  executable->graph = snapshot(graph);
  executable->flags = flags;
  *handle = publish(executable);
}

void api::cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  api::cudaGraphInstantiate(executable, graph, flags);
}

void api::cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                         cudaGraphInstantiateParams* parameters) {
  given(parameters).errNode_out = nullptr;
  parameters->result_out = cudaGraphInstantiateError;
  if (parameters->flags & cudaGraphInstantiateFlagUpload) find_healthy_stream(parameters->uploadStream);
  api::cudaGraphInstantiate(executable, graph, parameters->flags);
  parameters->result_out = cudaGraphInstantiateSuccess;
}

void api::cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  given(flags) = find<Executable>(executable)->flags;
}

void api::cudaGraphExecDestroy(cudaGraphExec_t handle) {
  const auto executable = find<Executable>(handle);
  withdraw(*executable);
  wait_if_in_use(*executable);
}

// An executable graph is ready to run from the start.
void api::cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  find<Executable>(executable);
  find_healthy_stream(stream);
}

void api::cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle) {
  const auto executable = find<Executable>(handle);
  const auto stream = find_healthy_stream(stream_handle);
  forbid_waiting_for_capture(*stream);
  each_node(*executable->graph, [&](const Node& node) {
    const auto* allocate = std::get_if<AllocateOperation>(&node.operation);
    require(!allocate || !allocate->memory->allocated ||
            (executable->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch));
  });
  await(*stream, executable->last_launch);
  each_node(*executable->graph, [&](const Node& node) {
    if (const auto* conditional = std::get_if<ConditionalOperation>(&node.operation))
      reset_condition(*conditional->condition, *stream);
  });
  enqueue(*stream, ChildOperation{executable->graph});
  executable->last_launch = stream->queue->mark();
  limit_backlog(*stream);
}

void api::cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result) {
  given(result) = {cudaGraphExecUpdateError};
  const auto executable = find<Executable>(handle);
  wait_if_in_use(*executable);
  const auto wanted = snapshot(graph);
  *result = compare(*executable->graph, *find<Graph>(graph));
  require(result->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  auto source = wanted->nodes.begin();
  for (const auto& node : executable->graph->nodes) node->operation = std::move((*source++)->operation);
  executable->graph->references = wanted->references;
  executable->graph->conditions = wanted->conditions;
}

void api::cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                     cudaGraphNodeParams* description) {
  if (given(description).type == cudaGraphNodeTypeGraph)
    return api::cudaGraphExecChildGraphNodeSetParams(executable, node, description->graph.graph);
  redescribe(node_in(executable, node), *description);
}

void api::cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaKernelNodeParams* launch) {
  replace(executable, node, describe_launch(given(launch), &node_in(executable, node)));
}

void api::cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaMemcpy3DParms* copy) {
  replace(executable, node, describe_copy(given(copy)));
}

void api::cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                             const void* from, std::size_t size, cudaMemcpyKind kind) {
  replace(executable, node, describe_copy(to, from, size, kind));
}

void api::cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, const void* symbol,
                                                   const void* from, std::size_t size, std::size_t offset,
                                                   cudaMemcpyKind kind) {
  replace(executable, node, describe_copy_to_symbol(symbol, from, size, offset, kind));
}

void api::cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                                     const void* symbol, std::size_t size, std::size_t offset,
                                                     cudaMemcpyKind kind) {
  replace(executable, node, describe_copy_from_symbol(to, symbol, size, offset, kind));
}

void api::cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaMemsetParams* fill) {
  replace(executable, node, describe_fill(given(fill)));
}

void api::cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                         const cudaHostNodeParams* call) {
  replace(executable, node, describe_host_call(given(call)));
}

void api::cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t handle) {
  wait_if_in_use(*find<Executable>(executable));
  ChildOperation& child = operation_of<ChildOperation>(node_in(executable, node));
  const auto wanted = find<Graph>(handle);
  require(compare(*child.graph, *wanted).result == cudaGraphExecUpdateSuccess);
  child = describe_child(*wanted);
}

void api::cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  replace(executable, node, RecordOperation{find<Event>(event)});
}

void api::cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  replace(executable, node, WaitOperation{find<Event>(event)});
}

void api::cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled) {
  switchable_node(executable, node).enabled = enabled;
}

void api::cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* enabled) {
  given(enabled) = switchable_node(executable, node).enabled;
}

}  // namespace cuferry::runtime
