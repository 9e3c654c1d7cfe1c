// Records what is put into streams as a graph.
#include "runtime/api/capture.hpp"

#include <algorithm>
#include <unordered_set>

#include "runtime/api/event.hpp"
#include "runtime/api/graph.hpp"

namespace cuferry::runtime {

struct Capture {
  const Stream& origin() const { return *streams.front(); }

  std::shared_ptr<Graph> graph;
  bool owns_graph = true;
  std::vector<std::shared_ptr<Stream>> streams;  // none once it has ended
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  const Thread* thread = nullptr;
  unsigned long long id = next_id();
  bool spoilt = false;
};

namespace {

using Captures = std::vector<std::shared_ptr<Capture>>;

[[noreturn]] void spoil(Capture& capture, cudaError_t code) {
  capture.spoilt = true;
  fail(code);
}

template <class Predicate>
void spoil_each(cudaError_t code, Predicate is_hit) {
  bool any = false;
  for (const auto& capture : immortal<Captures>()) {
    if (is_hit(*capture)) any = capture->spoilt = true;
  }
  require(!any, code);
}

bool blocks_legacy(const Capture& capture, const Context& context) {
  return std::ranges::any_of(
      capture.streams, [&](const auto& stream) { return stream->context.get() == &context && stream->is_blocking(); });
}

void extend(std::vector<cudaGraphNode_t>& frontier, std::span<const cudaGraphNode_t> nodes) {
  for (cudaGraphNode_t node : nodes) {
    if (!std::ranges::count(frontier, node)) frontier.push_back(node);
  }
}

// Whether all that was captured comes before the end of the first stream.
bool is_joined(const Capture& capture) {
  std::unordered_set<cudaGraphNode_t> joined;
  std::vector<cudaGraphNode_t> pending = capture.origin().frontier;
  while (!pending.empty()) {
    const auto node = try_find<Node>(pending.back());
    pending.pop_back();
    if (!node || !joined.insert(handle_of(*node)).second) continue;
    for (const Node* dependency : node->dependencies) pending.push_back(handle_of(*dependency));
  }
  return std::ranges::all_of(capture.streams, [&](const auto& stream) {
    return std::ranges::all_of(stream->frontier, [&](cudaGraphNode_t node) { return joined.contains(node); });
  });
}

// Returns the graph, which then has only its handle to keep it.
std::shared_ptr<Graph> finish(const std::shared_ptr<Capture>& capture) {
  for (const auto& stream : std::exchange(capture->streams, {})) {
    stream->capture.reset();
    stream->frontier.clear();
  }
  std::erase(immortal<Captures>(), capture);
  if (capture->spoilt && capture->owns_graph) withdraw(*capture->graph);
  return std::move(capture->graph);
}

void begin(cudaStream_t handle, std::shared_ptr<Graph> graph, std::span<const cudaGraphNode_t> after,
           cudaStreamCaptureMode mode) {
  const auto stream = find_healthy_stream(handle);
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
  require(!stream->is_legacy(), cudaErrorStreamCaptureUnsupported);
  require(!stream->capture, cudaErrorIllegalState);
  const auto capture = std::make_shared<Capture>();
  capture->owns_graph = !graph;
  capture->graph = graph ? std::move(graph) : std::make_shared<Graph>();
  publish(capture->graph);
  capture->streams = {stream};
  capture->mode = mode;
  capture->thread = &this_thread();
  immortal<Captures>().push_back(capture);
  stream->capture = capture;
  extend(stream->frontier, after);
}

}  // namespace

bool is_capturing(const Stream& stream) {
  require(!stream.capture || !stream.capture->spoilt, cudaErrorStreamCaptureInvalidated);
  return stream.capture != nullptr;
}

void capture(Stream& stream, Operation operation) {
  stream.frontier = {handle_of(add_node(*stream.capture->graph, std::move(operation), stream.frontier))};
}

void join_capture(Stream& stream, const Event& event) {
  if (!event.capture) {
    if (event.marker) spoil(*stream.capture, cudaErrorStreamCaptureIsolation);
    return;
  }
  require(!event.capture->streams.empty());
  if (stream.is_legacy()) spoil(*event.capture, cudaErrorStreamCaptureImplicit);
  if (!stream.capture) {
    stream.capture = event.capture;
    stream.capture->streams.push_back(stream.shared_from_this());
  }
  if (stream.capture != event.capture) {
    event.capture->spoilt = true;
    spoil(*stream.capture, cudaErrorStreamCaptureMerge);
  }
  extend(stream.frontier, event.frontier);
}

void abandon_capture(Stream& stream) {
  const auto capture = stream.capture;
  if (!capture || &capture->origin() != &stream) return;
  capture->spoilt = true;
  finish(capture);
}

void abandon_captures(const Context& context) {
  for (const auto& capture : Captures(immortal<Captures>())) {
    if (capture->origin().context.get() == &context) abandon_capture(*capture->streams.front());
  }
}

void forbid_during_capture() {
  const Thread& thread = this_thread();
  if (thread.capture_mode == cudaStreamCaptureModeRelaxed) return;
  spoil_each(cudaErrorStreamCaptureUnsupported, [&](const Capture& capture) {
    if (capture.thread == &thread) return capture.mode != cudaStreamCaptureModeRelaxed;
    return capture.mode == cudaStreamCaptureModeGlobal && thread.capture_mode == cudaStreamCaptureModeGlobal;
  });
}

void forbid_waiting_for_capture(const Stream& stream) {
  if (stream.capture) spoil(*stream.capture, cudaErrorStreamCaptureUnsupported);
}

void forbid_waiting_for_captures(const Context& context) {
  spoil_each(cudaErrorStreamCaptureUnsupported,
             [&](const Capture& capture) { return capture.origin().context.get() == &context; });
}

void refuse_captured_event(const Event& event) {
  require(!event.capture->streams.empty());
  spoil(*event.capture, cudaErrorCapturedEvent);
}

void forbid_joining_captures(const Context& context) {
  spoil_each(cudaErrorStreamCaptureImplicit, [&](const Capture& capture) { return blocks_legacy(capture, context); });
}

void api::cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) { begin(stream, nullptr, {}, mode); }

void api::cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        const cudaGraphEdgeData*, std::size_t count, cudaStreamCaptureMode mode) {
  begin(stream, find<Graph>(graph), node_list(after, count), mode);
}

void api::cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  if (graph) *graph = nullptr;
  const auto stream = find_stream(handle);
  const auto capture = stream->capture;
  require(capture != nullptr, cudaErrorIllegalState);
  if (&capture->origin() != stream.get()) spoil(*capture, cudaErrorStreamCaptureUnmatched);
  cudaError_t error = is_joined(*capture) ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
  if (capture->spoilt) error = cudaErrorStreamCaptureInvalidated;
  if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != &this_thread())
    error = cudaErrorStreamCaptureWrongThread;
  capture->spoilt = error != cudaSuccess;
  const auto finished = finish(capture);
  require(error == cudaSuccess, error);
  if (graph) *graph = handle_of(*finished);
}

void api::cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status, unsigned long long* id,
                                   cudaGraph_t* graph, const cudaGraphNode_t** after, std::size_t* count) {
  const auto stream = find_stream(handle);
  given(status) = cudaStreamCaptureStatusNone;
  for (const auto& capture : immortal<Captures>()) {
    require(!stream->is_legacy() || !blocks_legacy(*capture, *stream->context), cudaErrorStreamCaptureImplicit);
  }
  const auto capture = stream->capture;
  if (!capture) return;
  *status = capture->spoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
  if (id) *id = capture->id;
  if (graph) *graph = handle_of(*capture->graph);
  if (after) *after = stream->frontier.data();
  if (count) *count = stream->frontier.size();
}

void api::cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  api::cudaStreamGetCaptureInfo(stream, status, nullptr, nullptr, nullptr, nullptr);
}

void api::cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* after, std::size_t count,
                                              unsigned flags) {
  const auto stream = find_stream(handle);
  require(is_capturing(*stream), cudaErrorIllegalState);
  require(flags <= cudaStreamSetCaptureDependencies);
  for (cudaGraphNode_t node : node_list(after, count)) require(find<Node>(node)->graph == stream->capture->graph.get());
  // `after` may be the frontier itself.
  auto frontier = flags == cudaStreamSetCaptureDependencies ? std::vector<cudaGraphNode_t>() : stream->frontier;
  extend(frontier, {after, count});
  stream->frontier = std::move(frontier);
}

void api::cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  require(static_cast<unsigned>(given(mode)) <= cudaStreamCaptureModeRelaxed);
  std::swap(*mode, this_thread().capture_mode);
}

}  // namespace cuferry::runtime
