// The host's side of abi/amd_requests.h. Each grid that may make requests gets a buffer to itself, which is read when
// the grid has ended. Children go in the parent's own queue, so all that follows there waits for them.
#include "runtime/amd/children.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>

#include "runtime/amd/image.hpp"
#include "runtime/platform/device_requests.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

// NVIDIA's GPUs start children while the parent runs, so a program there may make more launches than may be pending.
constexpr std::size_t request_growth = 32, most_grown_requests = 1 << 16;
constexpr std::size_t parameter_bytes_a_request = 256, least_parameter_bytes = 1 << 16;

std::size_t request_capacity(const Session& session) {
  const std::size_t limit = session.limits[cudaLimitDevRuntimePendingLaunchCount];
  return std::max(limit, std::min(checked_product(limit, request_growth), most_grown_requests));
}

}  // namespace

// Kernels can overwrite this memory, so the host trusts only its own copies of the bounds.
class RequestBuffer {
 public:
  RequestBuffer(const GpuSession& session, std::size_t capacity)
      : capacity_(capacity),
        parameter_capacity_(std::max(checked_product(capacity, parameter_bytes_a_request), least_parameter_bytes)),
        counters_(session.gpu().allocate(sizeof(amd::RequestCounters), Residence::device)),
        memory_(
            session.gpu().allocate_coherent(sizeof(Header) + capacity * sizeof(amd::Request) + parameter_capacity_)),
        attributes_(session.gpu().allocate_coherent(session.devices.size() * cudaDevAttrMax * sizeof(int))),
        header_(*new (memory_.get()) Header{}),
        requests_(reinterpret_cast<amd::Request*>(&header_ + 1), capacity),
        parameters_(reinterpret_cast<char*>(requests_.data() + capacity)) {
    std::ranges::fill(requests_, amd::Request{});
    auto* attribute = static_cast<int*>(attributes_.get());
    for (const Device* device : session.devices) {
      for (int i = 0; i < cudaDevAttrMax; ++i) *attribute++ = device->attribute(i).value_or(0);
    }
  }

  std::size_t capacity() const { return capacity_; }

  // Makes it the launch's last parameter.
  void give_to(Launch& launch, const GpuSession& session, Queue& queue) {
    const std::span<const amd::Child> children = children_of(*launch.kernel);
    std::ranges::copy(session.limits, header_.limits);
    header_.shared = {.counters = static_cast<amd::RequestCounters*>(counters_.get()),
                      .requests = requests_.data(),
                      .capacity = capacity_,
                      .parameters = parameters_,
                      .parameter_capacity = parameter_capacity_,
                      .children = children.data(),
                      .child_count = children.size(),
                      .attributes = static_cast<const int*>(attributes_.get()),
                      .attribute_count = cudaDevAttrMax,
                      .limits = header_.limits,
                      .limit_count = std::size(header_.limits),
                      .device = static_cast<std::uint32_t>(session.device().ordinal),
                      .device_count = static_cast<std::uint32_t>(session.devices.size()),
                      .shared_bytes_per_processor = static_cast<std::uint32_t>(session.device().shared_per_processor)};
    queue.lend([&](void* stream) {
      hip::runtime().fill_8(counters_.get(), 0, sizeof(amd::RequestCounters), static_cast<hip::Stream>(stream));
    });
    const auto& places = launch.kernel->parameters;
    const void* address = &header_.shared;
    const std::size_t offset = places.empty() ? 0 : round_up(places.back().offset + places.back().size, sizeof address);
    launch.parameters.resize(offset + sizeof address);
    std::memcpy(&launch.parameters[offset], static_cast<const void*>(&address), sizeof address);
  }

  // In the order in which they are to run. Their parameters last until the buffer's next use.
  std::vector<amd::Request> take_requests() {
    const auto used = std::ranges::find(requests_, 0U, &amd::Request::operation);
    std::vector<amd::Request> taken, tail;
    std::partition_copy(requests_.begin(), used, std::back_inserter(tail), std::back_inserter(taken),
                        [](const amd::Request& request) { return is_tail_request(request.call); });
    std::fill(requests_.begin(), used, amd::Request{});
    taken.insert(taken.end(), tail.begin(), tail.end());
    return taken;
  }

  std::vector<std::byte> parameters_at(const void* address, std::size_t size) const {
    std::vector<std::byte> bytes(size);
    if (size == 0) return bytes;
    const auto offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(parameters_);
    if (offset >= parameter_capacity_)
      fail(cudaErrorInvalidValue, "a launch from a kernel has parameters that are not from cudaGetParameterBuffer");
    std::memcpy(bytes.data(), address, std::min<std::size_t>(size, parameter_capacity_ - offset));
    return bytes;
  }

  const amd::Requests& outcome() const { return header_.shared; }

 private:
  struct alignas(64) Header {
    amd::Requests shared;
    std::uint64_t limits[std::tuple_size_v<decltype(Session::limits)>];
  };

  std::size_t capacity_, parameter_capacity_;
  std::shared_ptr<void> counters_, memory_, attributes_;
  Header& header_;
  std::span<amd::Request> requests_;
  char* parameters_;
};

namespace {

// One launch from the host, with its descendants.
class Family {
 public:
  Family(GpuSession& session, Queue& queue) : session_(session), queue_(queue) {
    const std::size_t capacity = request_capacity(session);
    buffer_ = session.take_request_buffer();
    if (!buffer_ || buffer_->capacity() != capacity) buffer_ = std::make_shared<RequestBuffer>(session, capacity);
  }
  Family(const Family&) = delete;
  ~Family() { session_.return_request_buffer(std::move(buffer_)); }

  // Returns what the command has asked for.
  std::vector<Command> run(Command command) {
    auto* launch = std::get_if<Launch>(&command);
    const auto parent = launch && takes_requests(*launch->kernel) ? launch->kernel : nullptr;
    if (parent) buffer_->give_to(*launch, session_, queue_);
    queue_.submit(std::move(command));
    if (!parent) return {};
    queue_.mark()->wait();
    if (session_.fault != cudaSuccess) return {};
    report_trouble(*parent);
    std::vector<Command> commands;
    for (const auto& [operation, call] : buffer_->take_requests()) {
      if (operation == __cuferry_launch_device) commands.emplace_back(child_launch(*parent, call));
      if (operation == __cuferry_copy) commands.emplace_back(requested_copy(call));
      if (operation == __cuferry_fill) commands.emplace_back(requested_fill(call));
    }
    return commands;
  }

 private:
  void report_trouble(const Kernel& parent) {
    if (buffer_->outcome().synchronized) {
      fail(cudaErrorNotSupported, "kernel " + parent.name +
                                      " calls cudaDeviceSynchronize after a launch. As in CUDA 12, a kernel on an AMD "
                                      "GPU cannot wait for its children: launch what follows in cudaStreamTailLaunch");
    }
    if (buffer_->outcome().overflowed && !session_.has_reported_pending_limit.exchange(true)) {
      complain("some launches of kernel " + parent.name +
               " failed with cudaErrorLaunchPendingCountExceeded; raise cudaLimitDevRuntimePendingLaunchCount");
    }
  }

  Launch child_launch(const Kernel& parent, const __cuferry_device_call& call) {
    auto& kernel = kernels_[call.__launch.__kernel];
    if (!kernel) kernel = child_at(parent, call.__launch.__kernel);
    Launch child{kernel, requested_geometry(call),
                 buffer_->parameters_at(call.__launch.__parameters, kernel->parameter_bytes)};
    const Device& device = session_.device();
    device.admit(child.geometry, kernel->bounds, kernel->name.c_str(), device.shared_per_block_opt_in);
    return child;
  }

  GpuSession& session_;
  Queue& queue_;
  std::shared_ptr<RequestBuffer> buffer_;
  std::map<const void*, std::shared_ptr<const Kernel>> kernels_;
};

}  // namespace

void submit_with_children(Launch parent, GpuSession& session, Queue& queue) {
  Family family(session, queue);
  run_depth_first(std::vector<Command>{std::move(parent)}, session,
                  [&](Command command) { return family.run(std::move(command)); });
}

}  // namespace cuferry::runtime
