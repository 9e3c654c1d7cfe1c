// The driver API's stream memory operations: waits for a word in memory, and writes of one.
#include "runtime/api/allocations.hpp"
#include "runtime/api/graph.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

bool is_wait(const CUstreamBatchMemOpParams& step) {
  return step.operation == CU_STREAM_MEM_OP_WAIT_VALUE_32 || step.operation == CU_STREAM_MEM_OP_WAIT_VALUE_64;
}

// 0 for a barrier, which the order of a queue gives already.
unsigned word_bytes(const CUstreamBatchMemOpParams& step) {
  switch (step.operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32:
    case CU_STREAM_MEM_OP_WRITE_VALUE_32:
      return 4;
    case CU_STREAM_MEM_OP_WAIT_VALUE_64:
    case CU_STREAM_MEM_OP_WRITE_VALUE_64:
      return 8;
    case CU_STREAM_MEM_OP_BARRIER:
      return 0;
    case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES:
      fail(cudaErrorNotSupported);
  }
  fail(cudaErrorInvalidValue);
}

// A wait and a write have one layout.
void enqueue_step(CUstream stream, CUstreamBatchMemOpType type, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  CUstreamBatchMemOpParams step{};
  step.waitValue.operation = type;
  step.waitValue.address = address;
  step.waitValue.value64 = value;
  step.waitValue.flags = flags;
  api::cuStreamBatchMemOp(stream, 1, &step, 0);
}

}  // namespace

ValueOperation describe_values(const CUDA_BATCH_MEM_OP_NODE_PARAMS& batch) {
  constexpr unsigned most_steps = 256;
  require(batch.paramArray && batch.count > 0 && batch.count <= most_steps && batch.flags == 0);
  ValueOperation values{{batch.paramArray, batch.paramArray + batch.count}};
  for (const auto& step : values.steps) {
    const unsigned bytes = word_bytes(step);
    if (bytes == 0) continue;
    const auto& word = step.waitValue;
    require(!is_wait(step) || !(word.flags & CU_STREAM_WAIT_VALUE_FLUSH), cudaErrorNotSupported);
    require(word.flags <=
            (is_wait(step) ? unsigned{CU_STREAM_WAIT_VALUE_NOR} : unsigned{CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER}));
    const Allocation* found = allocation_at(pointer_of(word.address));
    const auto access = is_wait(step) ? cudaMemAccessFlagsProtRead : cudaMemAccessFlagsProtReadWrite;
    require(found && word.address % bytes == 0 && spans(*found, pointer_of(word.address), bytes, access));
  }
  return values;
}

void run_values(const ValueOperation& values, Stream& stream) {
  for (const auto& step : values.steps) {
    const unsigned bytes = word_bytes(step);
    const auto& word = step.waitValue;
    const std::uint64_t value = bytes == 4 ? word.value : word.value64;
    if (is_wait(step))
      submit(stream, WaitValue{pointer_of(word.address), value, bytes, static_cast<WaitValue::Condition>(word.flags)});
    else if (bytes)
      submit(stream, WriteValue{pointer_of(word.address), value, bytes});
  }
}

void api::cuStreamBatchMemOp(CUstream handle, unsigned count, CUstreamBatchMemOpParams* steps, unsigned flags) {
  const auto stream = find_healthy_stream(handle);
  enqueue(*stream, describe_values({nullptr, count, steps, flags}));
  limit_backlog(*stream);
}

void api::cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  enqueue_step(stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, address, value, flags);
}

void api::cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  enqueue_step(stream, CU_STREAM_MEM_OP_WAIT_VALUE_64, address, value, flags);
}

void api::cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  enqueue_step(stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, address, value, flags);
}

void api::cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  enqueue_step(stream, CU_STREAM_MEM_OP_WRITE_VALUE_64, address, value, flags);
}

void api::cuGraphAddBatchMemOpNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count,
                                   const CUDA_BATCH_MEM_OP_NODE_PARAMS* batch) {
  require(node != nullptr);
  *node = handle_of(add_node(*find<Graph>(graph), describe_values(given(batch)), node_list(after, count)));
}

void api::cuGraphBatchMemOpNodeGetParams(CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS* batch) {
  auto& steps = operation_of<ValueOperation>(*find<Node>(node)).steps;
  given(batch) = {handle_of(current_context()), static_cast<unsigned>(steps.size()), steps.data(), 0};
}

void api::cuGraphBatchMemOpNodeSetParams(CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS* batch) {
  operation_of<ValueOperation>(*find<Node>(node)) = describe_values(given(batch));
}

void api::cuGraphExecBatchMemOpNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                             const CUDA_BATCH_MEM_OP_NODE_PARAMS* batch) {
  operation_of<ValueOperation>(node_in(executable, node)) = describe_values(given(batch));
}

}  // namespace cuferry::runtime
