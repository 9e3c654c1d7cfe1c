// Ordering and waiting, and the runtime API's functions for streams.
#include "runtime/api/stream.hpp"

#include <algorithm>

#include "runtime/api/capture.hpp"
#include "runtime/api/pool.hpp"

namespace cuferry::runtime {
namespace {

// A launch blocks while this much is queued, as on a GPU, where the limit is lower.
constexpr std::size_t max_backlog = 16384;

std::shared_ptr<Stream> thread_stream(Context& context) {
  auto& streams = this_thread().streams;
  std::erase_if(streams, [](const auto& stream) {
    return !stream->context->active() || stream->context->id != stream->context_id;
  });
  for (const auto& stream : streams) {
    if (stream->context.get() == &context) return stream;
  }
  return streams.emplace_back(make_stream(context, cudaStreamDefault, 0));
}

// What must be reached for the stream to be idle. Asking puts nothing into the legacy stream, which later work would
// have to follow.
std::vector<std::shared_ptr<const Marker>> ends_of(Stream& stream) {
  forbid_waiting_for_capture(stream);
  std::vector ends{stream.queue->mark()};
  if (!stream.is_legacy()) return ends;
  forbid_joining_captures(*stream.context);
  stream.context->ahead_of_legacy.drop_idle();
  for (const auto& other : stream.context->ahead_of_legacy.streams) ends.push_back(other->queue->mark());
  return ends;
}

void require_stream_attribute(cudaLaunchAttributeID id) {
  require(id == cudaLaunchAttributeAccessPolicyWindow || id == cudaLaunchAttributeSynchronizationPolicy ||
          id == cudaLaunchAttributePriority || id == cudaLaunchAttributeMemSyncDomainMap ||
          id == cudaLaunchAttributeMemSyncDomain);
}

}  // namespace

// Sweeping at each doubling keeps destroyed streams from piling up, at a constant cost for each.
void BusyStreams::add(const std::shared_ptr<Stream>& stream) {
  if (streams.size() > 2 * size_after_sweep + 64) drop_idle();
  streams.insert(stream);
}

void BusyStreams::drop_idle() {
  std::erase_if(streams, [](const auto& stream) { return stream->queue->backlog() == 0; });
  size_after_sweep = streams.size();
}

std::shared_ptr<Stream> make_stream(Context& context, unsigned flags, int priority) {
  auto stream = std::make_shared<Stream>();
  stream->context = context.shared_from_this();
  stream->context_id = context.id;
  stream->flags = flags;
  stream->priority = std::clamp(priority, greatest_priority, 0);
  stream->queue = context.session->make_queue(stream->priority);
  return stream;
}

std::shared_ptr<Stream> find_stream(cudaStream_t handle) {
  if (!handle) handle = this_thread().call.per_thread_stream ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return current_context().legacy;
  if (handle == cudaStreamPerThread) return thread_stream(current_context());
  return find<Stream>(handle);
}

std::shared_ptr<Stream> find_healthy_stream(cudaStream_t handle) {
  auto stream = find_stream(handle);
  stream->context->require_healthy();
  return stream;
}

Queue& ordered_queue(Stream& stream) {
  Context& context = *stream.context;
  require(context.active() && context.id == stream.context_id, cudaErrorContextIsDestroyed);
  const auto self = stream.shared_from_this();
  context.busy.add(self);
  std::erase_if(context.gates, [](const auto& gate) { return gate->reached(); });
  for (const auto& gate : context.gates) stream.queue->await(gate);
  if (stream.is_legacy()) {
    forbid_joining_captures(context);
    for (const auto& other : std::exchange(context.ahead_of_legacy.streams, {}))
      stream.queue->await(other->queue->mark());
  } else if (stream.is_blocking()) {
    if (context.legacy->queue->backlog()) stream.queue->await(context.legacy->queue->mark());
    context.ahead_of_legacy.add(self);
  }
  return *stream.queue;
}

void submit(Stream& stream, Command command) { ordered_queue(stream).submit(std::move(command)); }

void await(Stream& stream, std::shared_ptr<const Marker> marker) {
  if (marker) ordered_queue(stream).await(std::move(marker));
}

void follow_all_work(Stream& stream, Context& context) {
  context.busy.drop_idle();
  Queue& queue = ordered_queue(stream);
  for (const auto& other : context.busy.streams) queue.await(other->queue->mark());
}

// The legacy stream waits at once, so that synchronizing the context does too.
void precede_all_work(Context& context, const std::shared_ptr<const Marker>& marker) {
  if (!context.active() || marker->reached()) return;
  context.gates.push_back(marker);
  context.busy.add(context.legacy);
  context.legacy->queue->await(marker);
}

void add_callback(cudaStream_t handle, std::function<void(cudaError_t)> callback) {
  const auto stream = find_healthy_stream(handle);
  forbid_waiting_for_capture(*stream);
  submit(*stream,
         HostCall{[callback = std::move(callback)](cudaError_t fault) { run_callback([&] { callback(fault); }); }});
  limit_backlog(*stream);
}

void keep_for_queued_work(Context& context, const std::shared_ptr<void>& resource) {
  context.busy.drop_idle();
  for (const auto& stream : context.busy.streams) stream->queue->submit(Release{resource});
}

void wait_for(const std::shared_ptr<const Marker>& marker) {
  if (marker->reached()) return;
  const Unlocked unlocked;
  marker->wait();
}

void wait_for_all_streams(Context& context) {
  std::vector<std::shared_ptr<const Marker>> ends;
  ends.reserve(context.busy.streams.size());
  for (const auto& stream : context.busy.streams) ends.push_back(stream->queue->mark());
  for (const auto& end : ends) wait_for(end);
  context.busy.drop_idle();
}

void synchronize(Stream& stream) {
  for (const auto& end : ends_of(stream)) wait_for(end);
  finish_waiting(*stream.context);
}

void limit_backlog(Stream& stream) {
  if (stream.queue->backlog() >= max_backlog) wait_for(stream.queue->mark());
}

void finish_waiting(Context& context) {
  if (context.active()) context.session->flush_output();
  trim_pools();
  context.require_healthy();
}

void poll(const Marker& marker, const Context& context) {
  const bool reached = marker.reached();
  context.require_healthy();
  if (reached) return;
  marker.hasten();
  throw Error{cudaErrorNotReady, false};
}

cudaLaunchAttributeValue attribute_value(const LaunchAttributes& attributes, cudaLaunchAttributeID id) {
  const auto found = attributes.find(id);
  return found == attributes.end() ? cudaLaunchAttributeValue{} : found->second;
}

void api::cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  require(stream && flags <= cudaStreamNonBlocking);
  *stream = publish(make_stream(healthy_context(), flags, priority));
}

void api::cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  api::cudaStreamCreateWithPriority(stream, flags, 0);
}

void api::cudaStreamCreate(cudaStream_t* stream) { api::cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0); }

void api::cudaStreamDestroy(cudaStream_t handle) {
  const auto stream = find<Stream>(handle);
  abandon_capture(*stream);
  withdraw(*stream);
  // Some platforms learn only from a marker that a queue has run dry, and can be reused.
  stream->queue->mark();
  stream->context->require_healthy();
}

void api::cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) { given(flags) = find_stream(stream)->flags; }

void api::cudaStreamGetPriority(cudaStream_t stream, int* priority) { given(priority) = find_stream(stream)->priority; }

void api::cudaStreamGetId(cudaStream_t stream, unsigned long long* id) { given(id) = find_stream(stream)->id; }

void api::cudaStreamGetDevice(cudaStream_t stream, int* ordinal) {
  given(ordinal) = find_stream(stream)->context->ordinal;
}

void api::cudaStreamSetAttribute(cudaStream_t handle, cudaLaunchAttributeID id, const cudaLaunchAttributeValue* value) {
  require_stream_attribute(id);
  const auto stream = find_stream(handle);
  stream->attributes[id] = given(value);
  if (id == cudaLaunchAttributePriority) stream->priority = std::clamp(value->priority, greatest_priority, 0);
}

void api::cudaStreamGetAttribute(cudaStream_t handle, cudaLaunchAttributeID id, cudaLaunchAttributeValue* value) {
  require_stream_attribute(id);
  const auto stream = find_stream(handle);
  given(value) = attribute_value(stream->attributes, id);
  if (id == cudaLaunchAttributePriority) value->priority = stream->priority;
}

void api::cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  find_stream(to)->attributes = find_stream(from)->attributes;
}

void api::cudaStreamSynchronize(cudaStream_t stream) {
  const auto found = find_stream(stream);
  forbid_during_capture();
  synchronize(*found);
}

void api::cudaStreamQuery(cudaStream_t handle) {
  const auto stream = find_stream(handle);
  forbid_during_capture();
  for (const auto& end : ends_of(*stream)) poll(*end, *stream->context);
}

void api::cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* user_data, unsigned flags) {
  require(callback && flags == 0);
  add_callback(handle, [=](cudaError_t fault) { callback(handle, fault, user_data); });
}

void api::cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* user_data) {
  require(function != nullptr);
  const auto stream = find_healthy_stream(handle);
  enqueue(*stream, HostOperation{{function, user_data}});
  limit_backlog(*stream);
}

void api::__cudaSubmitToStream(cudaStream_t handle, void (*submit)(void*, void*), void* data, void (*release)(void*)) {
  const auto call = [submit, kept = std::shared_ptr<void>(data, release)](void* native) { submit(native, kept.get()); };
  initialize();
  const auto stream = find_healthy_stream(handle);
  if (is_capturing(*stream)) return enqueue(*stream, HostOperation{.library_call = call});
  Queue& queue = ordered_queue(*stream);
  const Unlocked unlocked;
  queue.lend(call);
}

}  // namespace cuferry::runtime
