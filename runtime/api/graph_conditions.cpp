// The launching thread reads each condition and queues the body that it selects, so platforms know nothing of them.
#include "runtime/api/graph_conditions.hpp"

#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

using Conditions = std::unordered_map<cudaGraphConditionalHandle, std::weak_ptr<Condition>>;

cudaGraphConditionalHandle address_of(const Condition& condition) {
  return reinterpret_cast<std::uintptr_t>(condition.word.get());
}

unsigned& value_of(const Condition& condition) { return *static_cast<unsigned*>(condition.word.get()); }

bool has_valid_size(const cudaConditionalNodeParams& conditional) {
  switch (conditional.type) {
    case cudaGraphCondTypeIf:
      return conditional.size == 1 || conditional.size == 2;
    case cudaGraphCondTypeWhile:
      return conditional.size == 1;
    case cudaGraphCondTypeSwitch:
      return conditional.size > 0;
  }
  return false;
}

}  // namespace

Condition::Condition(unsigned initial, bool resets)
    : word(platform().allocate(sizeof initial, Residence::host, current_ordinal())), initial(initial), resets(resets) {
  value_of(*this) = initial;
}

Condition::~Condition() { immortal<Conditions>().erase(address_of(*this)); }

ConditionalOperation describe_conditional(cudaConditionalNodeParams& conditional) {
  const auto found = immortal<Conditions>().find(conditional.handle);
  require(found != immortal<Conditions>().end() && has_valid_size(conditional));
  ConditionalOperation operation{found->second.lock(), conditional.type};
  require(!operation.condition->has_node);
  operation.handles = std::make_shared<std::vector<cudaGraph_t>>();
  for (unsigned i = 0; i < conditional.size; ++i) {
    operation.bodies.push_back(describe_child(Graph()));
    operation.handles->push_back(handle_of(*operation.bodies.back().graph));
  }
  conditional.phGraph_out = operation.handles->data();
  return operation;
}

void reset_condition(const Condition& condition, Stream& stream) {
  if (!condition.resets) return;
  constexpr unsigned bytes = sizeof condition.initial;
  submit(stream, Fill{{static_cast<char*>(condition.word.get()), bytes}, {bytes, 1, 1}, condition.initial, bytes});
}

void run_conditional(const ConditionalOperation& conditional, Stream& stream) {
  do {
    wait_for(ordered_queue(stream).mark());
    // As with any launch, a kernel's fault is for a later call to report.
    if (!stream.context->active() || stream.context->session->fault != cudaSuccess) return;
    const unsigned value = value_of(*conditional.condition);
    const std::size_t chosen = conditional.type == cudaGraphCondTypeSwitch ? value : value == 0;
    if (chosen >= conditional.bodies.size()) return;
    enqueue(stream, conditional.bodies[chosen]);
  } while (conditional.type == cudaGraphCondTypeWhile);
}

void api::cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph_handle,
                                           unsigned initial, unsigned flags) {
  require(handle && flags <= cudaGraphCondAssignDefault);
  const auto graph = find<Graph>(graph_handle);
  healthy_context();
  const auto& condition = graph->conditions.emplace_back(std::make_shared<Condition>(initial, flags != 0));
  *handle = address_of(*condition);
  immortal<Conditions>()[*handle] = condition;
}

}  // namespace cuferry::runtime
