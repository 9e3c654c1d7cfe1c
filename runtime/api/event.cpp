// The functions for events.
#include "runtime/api/event.hpp"

#include "runtime/api/capture.hpp"
#include "runtime/api/shared_events.hpp"

namespace cuferry::runtime {
namespace {

std::shared_ptr<Event> find_uncaptured_event(cudaEvent_t handle) {
  auto event = find<Event>(handle);
  if (event->capture) refuse_captured_event(*event);
  forbid_during_capture();
  return event;
}

// Null if it has never been recorded.
std::shared_ptr<const Marker> latest_record(const Event& event) {
  return event.shared ? event.shared->latest(event.context->session) : event.marker;
}

}  // namespace

void record_event(Event& event, Stream& stream) {
  if (event.shared) event.shared->record(stream);
  event.marker = ordered_queue(stream).mark(event.timed());
  event.capture.reset();
}

void await_event(const Event& event, Stream& stream) {
  event.shared ? event.shared->await(stream) : await(stream, event.marker);
}

void api::cudaEventCreateWithFlags(cudaEvent_t* handle, unsigned flags) {
  require(handle && flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
  const auto event = std::make_shared<Event>();
  event->flags = flags;
  require(!(flags & cudaEventInterprocess) || !event->timed());
  event->context = healthy_context().shared_from_this();
  *handle = publish(event);
}

void api::cudaEventCreate(cudaEvent_t* event) { api::cudaEventCreateWithFlags(event, cudaEventDefault); }

void api::cudaEventDestroy(cudaEvent_t event) {
  const auto found = find<Event>(event);
  withdraw(*found);
  found->context->require_healthy();
}

void api::cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream_handle, unsigned flags) {
  require(flags <= cudaEventRecordExternal);
  const auto event = find<Event>(handle);
  const auto stream = find_healthy_stream(stream_handle);
  require(event->context == stream->context, Event::bad_handle);
  if (is_capturing(*stream) && flags == cudaEventRecordDefault) {
    event->capture = stream->capture;
    event->frontier = stream->frontier;
  } else {
    require(flags == cudaEventRecordDefault || stream->capture, cudaErrorIllegalState);
    enqueue(*stream, RecordOperation{event});
  }
}

void api::cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  api::cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

void api::cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags) {
  require(flags <= cudaEventWaitExternal);
  const auto stream = find_healthy_stream(stream_handle);
  const auto event = find<Event>(handle);
  if (flags == cudaEventWaitDefault && (is_capturing(*stream) || event->capture)) return join_capture(*stream, *event);
  enqueue(*stream, WaitOperation{event});
}

void api::cudaEventQuery(cudaEvent_t handle) {
  const auto event = find_uncaptured_event(handle);
  if (const auto marker = latest_record(*event)) poll(*marker, *event->context);
}

void api::cudaEventSynchronize(cudaEvent_t handle) {
  const auto event = find_uncaptured_event(handle);
  if (const auto marker = latest_record(*event)) wait_for(marker);
  finish_waiting(*event->context);
}

void api::cudaEventElapsedTime(float* milliseconds, cudaEvent_t start_handle, cudaEvent_t end_handle) {
  require(milliseconds != nullptr);
  const auto start = find_uncaptured_event(start_handle), end = find_uncaptured_event(end_handle);
  require(start->marker && end->marker && start->timed() && end->timed(), Event::bad_handle);
  require(start->context->ordinal == end->context->ordinal, Event::bad_handle);
  poll(*start->marker, *start->context);
  poll(*end->marker, *end->context);
  *milliseconds = std::chrono::duration<float, std::milli>(end->marker->since(*start->marker)).count();
}

// Each of these two goes through a stream of its own, which leaves the order among the program's streams as it is.
void api::cuCtxRecordEvent(CUcontext context_handle, CUevent handle) {
  const auto context = find<Context>(context_handle);
  const auto event = find<Event>(handle);
  context->require_healthy();
  require(event->context == context, Event::bad_handle);
  forbid_waiting_for_captures(*context);
  const auto stream = make_stream(*context, cudaStreamNonBlocking, 0);
  follow_all_work(*stream, *context);
  record_event(*event, *stream);
}

void api::cuCtxWaitEvent(CUcontext context_handle, CUevent handle) {
  const auto context = find<Context>(context_handle);
  const auto event = find<Event>(handle);
  context->require_healthy();
  require(!event->capture, cudaErrorStreamCaptureUnsupported);
  forbid_waiting_for_captures(*context);
  const auto stream = make_stream(*context, cudaStreamNonBlocking, 0);
  await_event(*event, *stream);
  precede_all_work(*context, stream->queue->mark());
}

}  // namespace cuferry::runtime
