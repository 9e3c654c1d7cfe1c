// nvcc:
// Graphs built node by node and by capture; their copies and updates; and what capture forbids.
#include <atomic>
#include <thread>

#include "../topics.h"
#include "expect.h"

__global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }

static int* digits;
static cudaStream_t stream, side;

static cudaKernelNodeParams appending(int digit) {
  static int value;
  static void* arguments[] = {&digits, &value};
  value = digit;
  return {reinterpret_cast<void*>(append), dim3(1), dim3(1), 0, arguments, nullptr};
}

static cudaGraphNode_t add_append(cudaGraph_t graph, int digit, std::vector<cudaGraphNode_t> after = {}) {
  cudaGraphNode_t node;
  const cudaKernelNodeParams launch = appending(digit);
  OK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &launch));
  return node;
}

static cudaGraph_t new_graph() {
  cudaGraph_t graph;
  OK(cudaGraphCreate(&graph, 0));
  return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, graph, 0));
  return executable;
}

static int result_of(cudaGraphExec_t executable) {
  OK(cudaMemset(digits, 0, 4));
  OK(cudaGraphLaunch(executable, stream));
  return fetch(digits);
}

static void explicit_nodes() {
  cudaGraph_t graph = new_graph(), child = new_graph(), copy;
  cudaGraphNode_t last = add_append(graph, 4), first = add_append(graph, 1), nested, found;
  add_append(child, 3, {add_append(child, 2)});
  OK(cudaGraphAddChildGraphNode(&nested, graph, &first, 1, child));
  OK(cudaGraphDestroy(child));
  OK(cudaGraphAddDependencies(graph, &nested, &last, nullptr, 1));
  FAILS(cudaGraphAddDependencies(graph, &nested, &last, nullptr, 1), cudaErrorInvalidValue);
  cudaGraphExec_t executable = instantiate(graph);
  EXPECT(result_of(executable), 1234);

  size_t count = 0;
  cudaGraphNode_t roots[2] = {last, last};
  OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  EXPECT(count, 2);
  OK(cudaGraphGetRootNodes(graph, roots, &count));
  CHECK(count == 1 && roots[0] == first && roots[1] == nullptr);

  cudaKernelNodeParams launch = appending(9), read;
  OK(cudaGraphClone(&copy, graph));
  OK(cudaGraphNodeFindInClone(&found, last, copy));
  OK(cudaGraphKernelNodeSetParams(found, &launch));
  OK(cudaGraphKernelNodeGetParams(last, &read));
  EXPECT(*static_cast<int*>(read.kernelParams[1]), 4);
  EXPECT(result_of(instantiate(copy)), 1239);
  FAILS(cudaGraphKernelNodeSetParams(nested, &launch), cudaErrorInvalidValue);

  OK(cudaGraphExecKernelNodeSetParams(executable, first, &launch));
  EXPECT(result_of(executable), 9234);
  OK(cudaGraphNodeSetEnabled(executable, first, 0));
  EXPECT(result_of(executable), 234);

  cudaGraphExecUpdateResultInfo update;
  OK(cudaGraphExecUpdate(executable, copy, &update));
  EXPECT(result_of(executable), 239);
  OK(cudaGraphDestroyNode(found));
  FAILS(cudaGraphExecUpdate(executable, copy, &update), cudaErrorGraphExecUpdateFailure);
  EXPECT(update.result, cudaGraphExecUpdateErrorTopologyChanged);
  EXPECT(result_of(executable), 239);

  OK(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  FAILS(cudaGraphInstantiate(&executable, graph, 0), cudaErrorInvalidValue);
}

static void other_nodes() {
  static int host[4];
  int* device = device_array<int>(4);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t fill, copy, call, record;
  cudaEvent_t done;
  const cudaMemsetParams pattern{device, 0, 0x1234, 2, 6, 1};
  const cudaHostNodeParams sum{[](void* values) { host[3] += static_cast<int*>(values)[2]; }, host};
  OK(cudaEventCreate(&done));
  OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, &fill, 1, host, device, 12, cudaMemcpyDeviceToHost));
  OK(cudaGraphAddHostNode(&call, graph, &copy, 1, &sum));
  OK(cudaGraphAddEventRecordNode(&record, graph, &call, 1, done));
  cudaGraphNodeType type;
  OK(cudaGraphNodeGetType(record, &type));
  EXPECT(type, cudaGraphNodeTypeEventRecord);
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphLaunch(executable, side));
  OK(cudaEventSynchronize(done));
  EXPECT(host[3], 2 * 0x12341234);
}

static void graph_memory() {
  cudaGraph_t graph;
  int *temporary, *kept;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&temporary, 4, stream));
  OK(cudaMallocAsync(&kept, 4, stream));
  OK(cudaMemsetAsync(temporary, 0, 4, stream));
  append<<<1, 1, 0, stream>>>(temporary, 8);
  OK(cudaMemcpyAsync(kept, temporary, 4, cudaMemcpyDeviceToDevice, stream));
  OK(cudaFreeAsync(temporary, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphLaunch(executable, stream));
  FAILS(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
  OK(cudaFreeAsync(kept, stream));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  EXPECT(fetch(kept), 8);
  OK(cudaFree(kept));
}

static void user_objects() {
  static std::atomic<int> destroyed;
  cudaUserObject_t object;
  cudaGraph_t graph = new_graph();
  add_append(graph, 1);
  OK(cudaUserObjectCreate(&object, &destroyed, [](void*) { ++destroyed; }, 1, cudaUserObjectNoDestructorSync));
  OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  EXPECT(result_of(executable), 1);
  EXPECT(destroyed, 0);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < 1000 && !destroyed; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT(destroyed, 1);
}

// What `call` returns inside a capture, times 1000, plus what the end of that capture returns.
template <class Call>
static int during_capture(Call call, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, mode));
  append<<<1, 1, 0, stream>>>(digits, 1);
  const int inside = call();
  const int at_end = cudaStreamEndCapture(stream, &graph);
  CHECK((graph != nullptr) == (at_end == cudaSuccess));
  cudaGetLastError();
  return inside * 1000 + at_end;
}

static void capture_rules() {
  const auto spoilt_by = [](cudaError_t code) { return code * 1000 + cudaErrorStreamCaptureInvalidated; };
  const int unsupported = spoilt_by(cudaErrorStreamCaptureUnsupported);
  void* block;
  int value;
  cudaGraph_t graph;
  cudaEvent_t event, outside;
  OK(cudaEventCreate(&event));
  OK(cudaEventCreate(&outside));
  OK(cudaEventRecord(outside, side));
  const auto allocate = [&] { return cudaMalloc(&block, 4); };
  const auto allocate_elsewhere = [&] {
    cudaError_t status;
    std::thread([&] { status = allocate(); }).join();
    return status;
  };
  const auto branch = [&] {
    cudaEventRecord(event, stream);
    return cudaStreamWaitEvent(side, event);
  };
  const auto launch_in = [](cudaStream_t where) {
    append<<<1, 1, 0, where>>>(digits, 1);
    return cudaGetLastError();
  };

  FAILS(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
  FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorIllegalState);
  EXPECT(during_capture([] { return cudaStreamSynchronize(stream); }), unsupported);
  EXPECT(during_capture([] { return cudaStreamQuery(stream); }), unsupported);
  EXPECT(during_capture(cudaDeviceSynchronize), unsupported);
  EXPECT(during_capture(allocate), unsupported);
  EXPECT(during_capture(allocate, cudaStreamCaptureModeRelaxed), 0);
  EXPECT(during_capture(allocate_elsewhere), unsupported);
  EXPECT(during_capture(allocate_elsewhere, cudaStreamCaptureModeThreadLocal), 0);
  EXPECT(during_capture([] { return cudaFree(nullptr); }), unsupported);
  EXPECT(during_capture([&] { return cudaEventQuery(outside); }), unsupported);
  EXPECT(during_capture([&] { return launch_in(0); }), spoilt_by(cudaErrorStreamCaptureImplicit));
  EXPECT(during_capture([&] { return cudaMemcpy(&value, digits, 4, cudaMemcpyDeviceToHost); }), spoilt_by(cudaErrorStreamCaptureImplicit));
  EXPECT(during_capture([&] { return allocate(), launch_in(stream); }), spoilt_by(cudaErrorStreamCaptureInvalidated));
  EXPECT(during_capture([&] { return cudaStreamWaitEvent(stream, outside); }), spoilt_by(cudaErrorStreamCaptureIsolation));
  EXPECT(during_capture([&] { return branch(), cudaEventQuery(event); }), spoilt_by(cudaErrorCapturedEvent));
  EXPECT(during_capture(branch), 0);
  EXPECT(during_capture([&] { return branch(), launch_in(side); }), cudaErrorStreamCaptureUnjoined);
  EXPECT(during_capture([] { return cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); }), cudaErrorIllegalState * 1000);
  FAILS(cudaEventQuery(event), cudaErrorInvalidValue);
  FAILS(cudaStreamWaitEvent(side, event), cudaErrorInvalidValue);

  cudaGraph_t inner = new_graph();
  add_append(inner, 2);
  cudaGraphExec_t executable = instantiate(inner);
  EXPECT(during_capture([&] { return cudaGraphLaunch(executable, stream); }), unsupported);
}

// A node is added by hand to a graph that is being captured, as libraries do.
static void mixed_capture() {
  cudaStreamCaptureStatus status;
  cudaGraph_t graph;
  const cudaGraphNode_t* frontier;
  size_t count;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(digits, 1);
  OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &frontier, nullptr, &count));
  CHECK(status == cudaStreamCaptureStatusActive && count == 1);
  cudaGraphNode_t node = add_append(graph, 2, {frontier[0]});
  OK(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(digits, 3);
  OK(cudaStreamEndCapture(stream, &graph));
  EXPECT(result_of(instantiate(graph)), 123);
}

__global__ void decide(cudaGraphConditionalHandle condition, unsigned value) { cudaGraphSetConditional(condition, value); }

__global__ void stop_above(cudaGraphConditionalHandle condition, const int* digits, int limit) {
  if (*digits > limit) cudaGraphSetConditional(condition, 0);
}

// Body i appends i + 1, and a 9 follows. A loop ends once it has three digits.
static int result_of_conditional(cudaGraphConditionalNodeType type, unsigned bodies, unsigned value) {
  cudaGraph_t graph = new_graph();
  cudaGraphConditionalHandle condition;
  OK(cudaGraphConditionalHandleCreate(&condition, graph, value, cudaGraphCondAssignDefault));
  int limit = 100;
  void *deciding[] = {&condition, &value}, *stopping[] = {&condition, &digits, &limit};
  cudaGraphNodeParams kernel = {cudaGraphNodeTypeKernel}, branch = {cudaGraphNodeTypeConditional};
  kernel.kernel.func = reinterpret_cast<void*>(decide);
  kernel.kernel.gridDim = kernel.kernel.blockDim = dim3(1);
  kernel.kernel.kernelParams = deciding;
  cudaGraphNode_t first = nullptr, node, last;
  if (type != cudaGraphCondTypeWhile) OK(cudaGraphAddNode(&first, graph, nullptr, nullptr, 0, &kernel));
  branch.conditional = {condition, type, bodies, nullptr};
  OK(cudaGraphAddNode(&node, graph, first ? &first : nullptr, nullptr, first != nullptr, &branch));
  for (unsigned i = 0; i < bodies; ++i) last = add_append(branch.conditional.phGraph_out[i], i + 1);
  kernel.kernel.func = reinterpret_cast<void*>(stop_above);
  kernel.kernel.kernelParams = stopping;
  if (!first) OK(cudaGraphAddNode(&first, branch.conditional.phGraph_out[0], &last, nullptr, 1, &kernel));
  add_append(graph, 9, {node});
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  const int result = result_of(executable);
  EXPECT(result_of(executable), result);
  OK(cudaGraphExecDestroy(executable));
  return result;
}

static void conditional_nodes() {
  EXPECT(result_of_conditional(cudaGraphCondTypeIf, 1, 7), 19);
  EXPECT(result_of_conditional(cudaGraphCondTypeIf, 1, 0), 9);
  EXPECT(result_of_conditional(cudaGraphCondTypeIf, 2, 0), 29);
  EXPECT(result_of_conditional(cudaGraphCondTypeSwitch, 3, 2), 39);
  EXPECT(result_of_conditional(cudaGraphCondTypeSwitch, 3, 3), 9);
  EXPECT(result_of_conditional(cudaGraphCondTypeWhile, 1, 1), 1119);
  EXPECT(result_of_conditional(cudaGraphCondTypeWhile, 1, 0), 9);
}

static void nodes_of_any_kind() {
  cudaGraph_t graph = new_graph();
  cudaGraphNodeParams fill = {cudaGraphNodeTypeMemset}, allocation = {cudaGraphNodeTypeMemAlloc};
  fill.memset.dst = digits;
  fill.memset.elementSize = 4;
  fill.memset.width = fill.memset.height = 1;
  cudaGraphNode_t node;
  OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &fill));
  fill.memset.value = 5;
  OK(cudaGraphNodeSetParams(node, &fill));
  cudaGraphExec_t executable;
  cudaGraphInstantiateParams how = {};
  OK(cudaGraphInstantiateWithParams(&executable, graph, &how));
  EXPECT(result_of(executable), 5);
  fill.memset.value = 6;
  OK(cudaGraphExecNodeSetParams(executable, node, &fill));
  EXPECT(result_of(executable), 6);

  allocation.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.alloc.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.alloc.bytesize = 64 << 20;
  OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &allocation));
  EXPECT(result_of(executable = instantiate(graph)), 5);
  unsigned long long held = 0, left = 0;
  OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &held));
  OK(cudaFree(allocation.alloc.dptr));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaDeviceSynchronize());
  OK(cudaDeviceGraphMemTrim(0));
  OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &left));
  CHECK(held >= allocation.alloc.bytesize && left < held);
}

int main() {
  digits = device_array<int>(1);
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamCreate(&side));
  TOPIC(explicit_nodes) explicit_nodes();
  TOPIC(other_nodes) other_nodes();
  TOPIC(graph_memory) graph_memory();
  TOPIC(conditional_nodes) conditional_nodes();
  TOPIC(nodes_of_any_kind) nodes_of_any_kind();
  TOPIC(user_objects) user_objects();
  TOPIC(mixed_capture) mixed_capture();
  TOPIC(capture_rules) capture_rules();
  return verdict();
}
