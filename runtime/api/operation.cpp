// Turns operations into a platform's commands.
#include "runtime/api/operation.hpp"

#include "runtime/api/capture.hpp"
#include "runtime/api/event.hpp"
#include "runtime/api/graph_conditions.hpp"
#include "runtime/api/pool.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/api/texture_references.hpp"

namespace cuferry::runtime {

FreeOperation describe_free(void* pointer) {
  const Allocation* found = allocation_at(pointer);
  require(found && found->begin == pointer && found->kind == Allocation::Kind::graph);
  return {pointer};
}

void enqueue(Stream& stream, Operation operation) {
  if (is_capturing(stream)) return capture(stream, std::move(operation));
  const auto call_host = [&](const HostOperation& host) {
    if (host.library_call) return ordered_queue(stream).lend(host.library_call);
    submit(stream, HostCall{[call = host.call](cudaError_t fault) {
             if (fault == cudaSuccess) run_callback([&] { call.fn(call.userData); });
           }});
  };
  const auto run_child = [&](const ChildOperation& child) {
    for (const Node* node : in_order(*child.graph)) {
      if (node->enabled) enqueue(stream, node->operation);
    }
  };
  std::visit(Overloaded{[&](KernelOperation& kernel) {
                          for (const Binding& binding : kernel.bindings) install(binding, stream);
                          submit(stream, std::move(kernel.launch));
                        },
                        [&](CopyOperation& copy) { submit(stream, std::move(copy.copy)); },
                        [&](const Fill& fill) { submit(stream, fill); }, call_host, run_child, [](EmptyOperation) {},
                        [&](const WaitOperation& wait) { await_event(*wait.event, stream); },
                        [&](const RecordOperation& record) { record_event(*record.event, stream); },
                        [](const AllocateOperation& allocate) { allocate.memory->allocated = true; },
                        [&](const FreeOperation& free) { free_in_order(free.pointer, stream); },
                        [&](const ValueOperation& values) { run_values(values, stream); },
                        [&](const ConditionalOperation& conditional) { run_conditional(conditional, stream); }},
             operation);
}

}  // namespace cuferry::runtime
