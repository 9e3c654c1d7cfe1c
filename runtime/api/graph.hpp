// Graphs: operations, and the edges that order them.
#pragma once

#include <list>
#include <span>

#include "runtime/api/operation.hpp"

namespace cuferry::runtime {

struct UserObject;

struct Node final : Resource {
  using Handle = cudaGraphNode_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  Graph* graph = nullptr;
  std::list<std::shared_ptr<Node>>::iterator position;
  Operation operation;
  std::vector<Node*> dependencies, dependents;
  LaunchAttributes attributes;
  std::vector<void*> arguments;  // what cudaGraphKernelNodeGetParams points at
  bool enabled = true;
};

struct Graph final : Resource {
  using Handle = cudaGraph_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  ~Graph() override;

  std::list<std::shared_ptr<Node>> nodes;
  std::unordered_map<const void*, cudaGraphNode_t> clones;  // of the nodes of the graph that this is a copy of
  std::multimap<const void*, std::shared_ptr<UserObject>> references;  // by handle
  std::vector<std::shared_ptr<Condition>> conditions;
  bool is_child = false;
  std::vector<Node*> order;  // empty when it must be worked out again
};

cudaGraphNodeType type_of(const Operation& operation);

// The graphs inside a child node or a conditional one.
std::span<ChildOperation> children_of(Operation& operation);

Node& add_node(Graph& graph, Operation operation, std::span<const cudaGraphNode_t> after);

// A deep copy, which has no handle yet.
std::shared_ptr<Graph> clone(const Graph& graph);
ChildOperation describe_child(const Graph& graph);

// Each node after its dependencies, and otherwise in the order of creation. Throws if there is a cycle.
const std::vector<Node*>& in_order(Graph& graph);

std::span<const cudaGraphNode_t> node_list(const cudaGraphNode_t* nodes, std::size_t count);

KernelOperation describe_launch(const cudaKernelNodeParams& launch, const Node* replaced = nullptr);
HostOperation describe_host_call(const cudaHostNodeParams& call);

// The executable graph's copy of a node.
Node& node_in(cudaGraphExec_t executable, cudaGraphNode_t original);

// Gives the node the new description, which must be of its kind. Nodes that own memory or a condition cannot change.
void redescribe(Node& node, const cudaGraphNodeParams& description);

// The node's operation, which must be of this kind.
template <class Kind>
Kind& operation_of(Node& node) {
  return given(std::get_if<Kind>(&node.operation));
}

}  // namespace cuferry::runtime
