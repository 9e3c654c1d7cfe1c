// The structure of graphs, and the runtime API's functions for it.
#include "runtime/api/graph.hpp"

#include <algorithm>
#include <queue>

namespace cuferry::runtime {

// The count includes the references of graphs.
struct UserObject final : Resource {
  using Handle = cudaUserObject_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  cudaHostNodeParams destructor{};
  unsigned long references = 0;
};

namespace {

void connect(Node& from, Node& to) {
  from.dependents.push_back(&to);
  to.dependencies.push_back(&from);
  to.graph->order.clear();
}

bool connected(const Node& from, const Node& to) {
  const bool from_is_shorter = from.dependents.size() < to.dependencies.size();
  return from_is_shorter ? std::ranges::count(from.dependents, &to) : std::ranges::count(to.dependencies, &from);
}

Node& own_node(const Graph& graph, cudaGraphNode_t handle) {
  Node& node = *find<Node>(handle);
  require(node.graph == &graph);
  return node;
}

// With no array, gives the count. Otherwise fills the array, with nulls after the last node.
void list_nodes(const std::vector<Node*>& nodes, cudaGraphNode_t* handles, std::size_t* count) {
  require(count != nullptr);
  for (std::size_t i = 0; handles && i < *count; ++i) handles[i] = i < nodes.size() ? handle_of(*nodes[i]) : nullptr;
  *count = handles ? std::min(*count, nodes.size()) : nodes.size();
}

void release(UserObject& object, unsigned long count) {
  object.references -= count;
  if (object.references > 0) return;
  object.destructor.fn(object.destructor.userData);
  withdraw(object);
}

// One reference, for as long as any graph that has inherited it exists.
std::shared_ptr<UserObject> graph_reference(const std::shared_ptr<UserObject>& object) {
  return {object.get(), [object](UserObject*) { release(*object, 1); }};
}

const char* label_of(const Node& node) {
  constexpr const char* kinds[] = {"",          "MEMCPY",   "MEMSET",       "HOST",
                                   "GRAPH",     "EMPTY",    "EVENT_WAIT",   "EVENT_RECORD",
                                   "MEM_ALLOC", "MEM_FREE", "BATCH_MEM_OP", "CONDITIONAL"};
  const auto* kernel = std::get_if<KernelOperation>(&node.operation);
  return kernel ? kernel->launch.kernel->name.c_str() : kinds[node.operation.index()];
}

}  // namespace

Graph::~Graph() {
  for (const auto& node : nodes) withdraw(*node);
}

cudaGraphNodeType type_of(const Operation& operation) {
  if (std::holds_alternative<AllocateOperation>(operation)) return cudaGraphNodeTypeMemAlloc;
  if (std::holds_alternative<FreeOperation>(operation)) return cudaGraphNodeTypeMemFree;
  if (std::holds_alternative<ValueOperation>(operation))
    return static_cast<cudaGraphNodeType>(CU_GRAPH_NODE_TYPE_BATCH_MEM_OP);
  if (std::holds_alternative<ConditionalOperation>(operation)) return cudaGraphNodeTypeConditional;
  return static_cast<cudaGraphNodeType>(operation.index());
}

std::span<ChildOperation> children_of(Operation& operation) {
  if (auto* child = std::get_if<ChildOperation>(&operation)) return {child, 1};
  if (auto* conditional = std::get_if<ConditionalOperation>(&operation)) return conditional->bodies;
  return {};
}

std::span<const cudaGraphNode_t> node_list(const cudaGraphNode_t* nodes, std::size_t count) {
  require(nodes || count == 0);
  return {nodes, count};
}

Node& add_node(Graph& graph, Operation operation, std::span<const cudaGraphNode_t> after) {
  std::vector<Node*> dependencies;
  for (cudaGraphNode_t handle : after) dependencies.push_back(&own_node(graph, handle));
  require(std::set(after.begin(), after.end()).size() == after.size());

  const auto node = std::make_shared<Node>();
  node->graph = &graph;
  node->position = graph.nodes.insert(graph.nodes.end(), node);
  node->operation = std::move(operation);
  for (Node* dependency : dependencies) connect(*dependency, *node);
  graph.order.clear();
  publish(node);
  return *node;
}

std::shared_ptr<Graph> clone(const Graph& graph) {
  auto copy = std::make_shared<Graph>();
  copy->references = graph.references;
  copy->conditions = graph.conditions;
  for (const auto& node : graph.nodes) {
    Node& twin = add_node(*copy, node->operation, {});
    for (ChildOperation& child : children_of(twin.operation)) child = describe_child(*child.graph);
    twin.attributes = node->attributes;
    copy->clones[node->handle] = handle_of(twin);
  }
  const auto twin_of = [&](const Node& node) -> Node& { return *find<Node>(copy->clones[node.handle]); };
  for (const auto& node : graph.nodes) {
    for (const Node* dependency : node->dependencies) connect(twin_of(*dependency), twin_of(*node));
  }
  return copy;
}

// The program gets the child's handle from its node, and that ends with the node.
ChildOperation describe_child(const Graph& graph) {
  const auto child = clone(graph);
  child->is_child = true;
  publish(child);
  return {{child.get(), [](Graph* released) { withdraw(*released); }}};
}

const std::vector<Node*>& in_order(Graph& graph) {
  if (graph.order.size() == graph.nodes.size()) return graph.order;
  // Handles rise in the order of creation.
  const auto later = [](const Node* a, const Node* b) { return a->handle > b->handle; };
  std::priority_queue<Node*, std::vector<Node*>, decltype(later)> ready;
  std::unordered_map<const Node*, std::size_t> done_dependencies;
  for (const auto& node : graph.nodes) {
    if (node->dependencies.empty()) ready.push(node.get());
  }
  graph.order.clear();
  while (!ready.empty()) {
    const Node* node = graph.order.emplace_back(ready.top());
    ready.pop();
    for (Node* dependent : node->dependents) {
      if (++done_dependencies[dependent] == dependent->dependencies.size()) ready.push(dependent);
    }
  }
  require(graph.order.size() == graph.nodes.size());
  return graph.order;
}

void api::cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  require(graph && flags == 0);
  *graph = publish(std::make_shared<Graph>());
}

void api::cudaGraphDestroy(cudaGraph_t handle) {
  const auto graph = find<Graph>(handle);
  require(!graph->is_child);
  withdraw(*graph);
}

void api::cudaGraphClone(cudaGraph_t* copy, cudaGraph_t graph) {
  require(copy != nullptr);
  *copy = publish(clone(*find<Graph>(graph)));
}

void api::cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t handle) {
  const auto copy = find<Graph>(handle);
  require(copy->clones.contains(original));
  given(found) = handle_of(*find<Node>(copy->clones[original]));
}

void api::cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* handles, std::size_t* count) {
  std::vector<Node*> nodes;
  for (const auto& node : find<Graph>(graph)->nodes) nodes.push_back(node.get());
  list_nodes(nodes, handles, count);
}

void api::cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* handles, std::size_t* count) {
  std::vector<Node*> roots;
  for (const auto& node : find<Graph>(graph)->nodes) {
    if (node->dependencies.empty()) roots.push_back(node.get());
  }
  list_nodes(roots, handles, count);
}

void api::cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, std::size_t* count) {
  require(!from == !to);
  std::vector<Node*> tails, heads;
  for (const auto& node : find<Graph>(graph)->nodes) {
    tails.insert(tails.end(), node->dependencies.begin(), node->dependencies.end());
    heads.resize(tails.size(), node.get());
  }
  std::size_t capacity = given(count);
  list_nodes(tails, from, &capacity);
  list_nodes(heads, to, count);
}

void api::cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                   std::size_t count) {
  const auto graph = find<Graph>(handle);
  for (std::size_t i = 0; i < count; ++i) {
    Node &tail = own_node(*graph, node_list(from, count)[i]), &head = own_node(*graph, node_list(to, count)[i]);
    require(&tail != &head && !connected(tail, head));
    connect(tail, head);
  }
}

void api::cudaGraphRemoveDependencies(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                      std::size_t count) {
  const auto graph = find<Graph>(handle);
  for (std::size_t i = 0; i < count; ++i) {
    Node &tail = own_node(*graph, node_list(from, count)[i]), &head = own_node(*graph, node_list(to, count)[i]);
    require(std::erase(tail.dependents, &head) && std::erase(head.dependencies, &tail));
  }
}

void api::cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, std::size_t* count) {
  list_nodes(find<Node>(node)->dependencies, nodes, count);
}

void api::cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, std::size_t* count) {
  list_nodes(find<Node>(node)->dependents, nodes, count);
}

void api::cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  given(type) = type_of(find<Node>(node)->operation);
}

void api::cudaGraphDestroyNode(cudaGraphNode_t handle) {
  const auto node = find<Node>(handle);
  for (Node* dependency : node->dependencies) std::erase(dependency->dependents, node.get());
  for (Node* dependent : node->dependents) std::erase(dependent->dependencies, node.get());
  node->graph->nodes.erase(node->position);
  node->graph->order.clear();
  withdraw(*node);
}

void api::cudaGraphDebugDotPrint(cudaGraph_t handle, const char* path, unsigned) {
  const auto graph = find<Graph>(handle);
  std::FILE* file = std::fopen(&given(path), "we");
  require(file != nullptr, cudaErrorOperatingSystem);
  std::fputs("digraph dot {\n", file);
  for (const auto& node : graph->nodes) {
    std::fprintf(file, "\"%p\" [label=\"%s\"];\n", node->handle, label_of(*node));
    for (const Node* dependency : node->dependencies)
      std::fprintf(file, "\"%p\" -> \"%p\";\n", dependency->handle, node->handle);
  }
  std::fputs("}\n", file);
  require(std::fclose(file) == 0, cudaErrorOperatingSystem);
}

void api::cudaUserObjectCreate(cudaUserObject_t* handle, void* pointer, cudaHostFn_t destroy, unsigned references,
                               unsigned flags) {
  require(handle && destroy && references > 0 && references <= INT_MAX && flags == cudaUserObjectNoDestructorSync);
  const auto object = std::make_shared<UserObject>();
  object->destructor = {destroy, pointer};
  object->references = references;
  *handle = publish(object);
}

void api::cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  find<UserObject>(object)->references += count;
}

void api::cudaUserObjectRelease(cudaUserObject_t handle, unsigned count) {
  const auto object = find<UserObject>(handle);
  require(count > 0 && count <= object->references);
  release(*object, count);
}

void api::cudaGraphRetainUserObject(cudaGraph_t graph_handle, cudaUserObject_t handle, unsigned count, unsigned flags) {
  const auto graph = find<Graph>(graph_handle);
  const auto object = find<UserObject>(handle);
  require(count > 0 && (flags == 0 || (flags == cudaGraphUserObjectMove && count <= object->references)));
  if (flags == 0) object->references += count;
  while (count--) graph->references.emplace(handle, graph_reference(object));
}

void api::cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  auto& references = find<Graph>(graph)->references;
  require(count > 0 && count <= references.count(object));
  while (count--) references.erase(references.find(object));
}

}  // namespace cuferry::runtime
