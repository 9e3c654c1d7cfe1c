// Streams: a platform's queues, and the order that the legacy stream imposes on them.
#pragma once

#include "runtime/api/operation.hpp"

namespace cuferry::runtime {

struct Capture;
struct Node;

struct Stream final : Resource, std::enable_shared_from_this<Stream> {
  using Handle = cudaStream_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  bool is_legacy() const { return context->legacy.get() == this; }
  bool is_blocking() const { return !(flags & cudaStreamNonBlocking); }

  std::shared_ptr<Queue> queue;
  unsigned flags = 0;
  int priority = 0;
  unsigned long long id = next_id();
  unsigned long long context_id = 0;  // which life of the context it belongs to
  LaunchAttributes attributes;

  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> frontier;  // what the next captured node will follow
};

std::shared_ptr<Stream> make_stream(Context& context, unsigned flags, int priority);

// These know the handles of the default streams.
std::shared_ptr<Stream> find_stream(cudaStream_t handle);
std::shared_ptr<Stream> find_healthy_stream(cudaStream_t handle);

// The stream's queue, once it has been made to follow what CUDA's implicit synchronisation says it must.
Queue& ordered_queue(Stream& stream);

void submit(Stream& stream, Command command);
void await(Stream& stream, std::shared_ptr<const Marker> marker);  // null is no wait

// Order across all streams of a context, the non-blocking ones too. Neither of these blocks.
void follow_all_work(Stream& stream, Context& context);
void precede_all_work(Context& context, const std::shared_ptr<const Marker>& marker);

// Runs even after a fault, which it is told of.
void add_callback(cudaStream_t stream, std::function<void(cudaError_t)> callback);

// Holds the resource until all that has been queued in the context has ended, without waiting for that.
void keep_for_queued_work(Context& context, const std::shared_ptr<void>& resource);

// Each of these blocks.
void wait_for(const std::shared_ptr<const Marker>& marker);
void wait_for_all_streams(Context& context);
void synchronize(Stream& stream);
void limit_backlog(Stream& stream);

// After a wait: prints what kernels printed, and throws if one of them failed.
void finish_waiting(Context& context);

// Throws cudaErrorNotReady, which is not remembered as an error, unless the marker has been reached.
void poll(const Marker& marker, const Context& context);

cudaLaunchAttributeValue attribute_value(const LaunchAttributes& attributes, cudaLaunchAttributeID id);

}  // namespace cuferry::runtime
