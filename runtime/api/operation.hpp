// What can be put in a stream, and so what a graph's node can be. Each is checked when it is described.
#pragma once

#include <map>

#include "runtime/api/context.hpp"

namespace cuferry::runtime {

struct Condition;
struct Event;
struct Graph;
struct GraphMemory;
struct Reference;

using LaunchAttributes = std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue>;

// What a texture or surface reference stood for when a launch was described.
struct Binding {
  std::shared_ptr<Reference> reference;
  std::shared_ptr<std::string> record;
};

struct KernelOperation {
  Launch launch;
  const void* function = nullptr;  // as the program named it
  std::vector<Binding> bindings;
};

struct CopyOperation {
  Copy copy;
  cudaMemcpy3DParms described{};
};

struct HostOperation {
  cudaHostNodeParams call{};
  std::function<void(void*)> library_call;  // in the place of `call`: see Queue::lend
};

struct ChildOperation {
  std::shared_ptr<Graph> graph;
};

struct EmptyOperation {};

struct WaitOperation {
  std::shared_ptr<Event> event;
};

struct RecordOperation {
  std::shared_ptr<Event> event;
};

struct AllocateOperation {
  std::shared_ptr<GraphMemory> memory;
  std::size_t size = 0;
};

struct FreeOperation {
  void* pointer = nullptr;
};

struct ConditionalOperation {
  std::shared_ptr<Condition> condition;
  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf;
  std::vector<ChildOperation> bodies;
  std::shared_ptr<std::vector<cudaGraph_t>> handles;  // of the first bodies: the program holds a pointer to these
};

// Waits for words in memory, and writes them.
struct ValueOperation {
  std::vector<CUstreamBatchMemOpParams> steps;
};

// In the order of cudaGraphNodeType.
using Operation =
    std::variant<KernelOperation, CopyOperation, Fill, HostOperation, ChildOperation, EmptyOperation, WaitOperation,
                 RecordOperation, AllocateOperation, FreeOperation, ValueOperation, ConditionalOperation>;

// The arguments come one by one, or packed in `extra`.
KernelOperation describe_launch(const void* function, Geometry geometry, void** arguments, void** extra);
CopyOperation describe_copy(const cudaMemcpy3DParms& copy);
CopyOperation describe_copy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind);
CopyOperation describe_copy_to_symbol(const void* symbol, const void* from, std::size_t size, std::size_t offset,
                                      cudaMemcpyKind kind);
CopyOperation describe_copy_from_symbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                                        cudaMemcpyKind kind);
Fill describe_fill(const cudaMemsetParams& fill);
FreeOperation describe_free(void* pointer);
ValueOperation describe_values(const CUDA_BATCH_MEM_OP_NODE_PARAMS& batch);

void run_values(const ValueOperation& values, Stream& stream);

// Runs the operation in the stream's order, or adds it to the graph that the stream is capturing.
void enqueue(Stream& stream, Operation operation);

}  // namespace cuferry::runtime
