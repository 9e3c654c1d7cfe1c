// The driver's functions by name and version, and the versions of a function that differ only in their signature.
#include <algorithm>
#include <climits>
#include <string_view>

#include "runtime/api/call.hpp"
#include "runtime/api/driver_functions.h"
#include "runtime/api/functions.hpp"

namespace cuferry::runtime {
namespace {

using std::size_t;

// The newest form of the function that `version` of CUDA had. Both APIs number the results alike.
CUdriverProcAddressQueryResult find_driver_function(const char* name, void** address, unsigned version,
                                                    unsigned long long flags) {
  require(name && address && version <= CUDA_VERSION && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  const bool per_thread =
      flags ? flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM : this_thread().call.per_thread_stream;
  const int wanted = static_cast<int>(version);
  int best = 0;
  bool is_known = false;
  *address = nullptr;
  for (const cuferry_driver_function* row = cuferry_driver_functions; row->name; ++row) {
    if (std::string_view(row->name) != name) continue;
    is_known = true;
    if (row->since > wanted || row->since < best) continue;
    best = row->since;
    *address = per_thread && row->per_thread_since <= wanted ? row->per_thread_address : row->address;
  }
  if (*address) return CU_GET_PROC_ADDRESS_SUCCESS;
  return is_known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

unsigned in_32_bits(size_t bytes) { return std::min<size_t>(bytes, UINT_MAX); }

// Every edge is a full dependency, whatever its data allows.
void describe_edges(cudaGraphEdgeData* edges, size_t count) {
  if (edges) std::fill_n(edges, count, cudaGraphEdgeData{});
}

}  // namespace

void api::cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                           CUdriverProcAddressQueryResult* status) {
  const auto result = find_driver_function(name, function, version, flags);
  if (status) *status = result;
}

void api::cuGetProcAddress_v1(const char* name, void** function, int version, cuuint64_t flags) {
  require(find_driver_function(name, function, version, flags) == CU_GET_PROC_ADDRESS_SUCCESS, cudaErrorSymbolNotFound);
}

void api::cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                           unsigned long long flags, cudaDriverEntryPointQueryResult* status) {
  initialize();
  const auto result = find_driver_function(name, function, version, flags);
  if (status) *status = static_cast<cudaDriverEntryPointQueryResult>(result);
}

void api::cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                  cudaDriverEntryPointQueryResult* status) {
  api::cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}

void api::cuDeviceTotalMem_v1(unsigned* bytes, CUdevice ordinal) {
  size_t total = 0;
  api::cuDeviceTotalMem(&total, ordinal);
  given(bytes) = in_32_bits(total);
}

void api::cuMemGetInfo_v1(unsigned* free, unsigned* total) {
  size_t wide_free = 0, wide_total = 0;
  api::cuMemGetInfo(&wide_free, &wide_total);
  if (free) *free = in_32_bits(wide_free);
  if (total) *total = in_32_bits(wide_total);
}

void api::cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int count, unsigned flags,
                         CUdevice ordinal) {
  CUctxCreateParams parameters{affinities, affinities ? count : 0, nullptr};
  api::cuCtxCreate_v4(context, &parameters, flags, ordinal);
}

void api::cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green) {
  api::cuStreamGetCtx(stream, context);
  if (green) *green = nullptr;
}

void api::cuMemPrefetchAsync_v2(CUdeviceptr address, size_t size, CUmemLocation location, unsigned flags,
                                CUstream stream) {
  api::cudaMemPrefetchAsync_v2(reinterpret_cast<void*>(address), size,
                               {static_cast<cudaMemLocationType>(location.type), location.id}, flags, stream);
}

void api::cuStreamBeginCapture_v1(CUstream stream) { api::cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL); }

void api::cuGraphInstantiate_v2(CUgraphExec* executable, CUgraph graph, CUgraphNode* error_node, char* log,
                                size_t log_size) {
  if (error_node) *error_node = nullptr;
  if (log && log_size) *log = '\0';
  api::cuGraphInstantiateWithFlags(executable, graph, 0);
}

void api::cudaStreamGetCaptureInfo_v1(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id) {
  api::cudaStreamGetCaptureInfo(stream, status, id, nullptr, nullptr, nullptr);
}

void api::cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                      cudaGraph_t* graph, const cudaGraphNode_t** after,
                                      const cudaGraphEdgeData** edges, size_t* count) {
  if (edges) *edges = nullptr;
  api::cudaStreamGetCaptureInfo(stream, status, id, graph, after, count);
}

void api::cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t* after, const cudaGraphEdgeData*,
                                                 size_t count, unsigned flags) {
  api::cudaStreamUpdateCaptureDependencies(stream, after, count, flags);
}

void api::cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                              const cudaGraphEdgeData*, size_t count, cudaGraphNodeParams* description) {
  api::cudaGraphAddNode(node, graph, after, count, description);
}

void api::cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                      const cudaGraphEdgeData*, size_t count) {
  api::cudaGraphAddDependencies(graph, from, to, count);
}

void api::cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                         const cudaGraphEdgeData*, size_t count) {
  api::cudaGraphRemoveDependencies(graph, from, to, count);
}

void api::cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                               size_t* count) {
  require(from || !edges);
  api::cudaGraphGetEdges(graph, from, to, count);
  describe_edges(edges, *count);
}

void api::cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                          size_t* count) {
  require(nodes || !edges);
  api::cudaGraphNodeGetDependencies(node, nodes, count);
  describe_edges(edges, *count);
}

void api::cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                            size_t* count) {
  require(nodes || !edges);
  api::cudaGraphNodeGetDependentNodes(node, nodes, count);
  describe_edges(edges, *count);
}

}  // namespace cuferry::runtime
