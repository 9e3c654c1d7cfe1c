// The services of abi/cpu_module.h, and launches from kernels as cuferry/device_calls.h describes them.
#include "runtime/cpu/grid.hpp"

#include <iterator>
#include <map>
#include <utility>

#include "runtime/cpu/execution/execution.hpp"
#include "runtime/cpu/image.hpp"
#include "runtime/cpu/queue.hpp"
#include "runtime/platform/device_printf.hpp"
#include "runtime/platform/device_requests.hpp"

namespace cuferry::runtime {
namespace {

using Call = __cuferry_device_call;

struct ChildLaunch {
  const cpu::Kernel* kernel;
  Geometry geometry;
  std::vector<std::byte> parameters;
};
using Request = std::variant<ChildLaunch, Copy, Fill>;
using Requests = std::vector<Request>;

void run_requests(HostSession& session, Requests requests);

cudaError_t code_of(cpu::Fault fault) {
  switch (fault) {
    case cpu::Fault::assertion:
      return cudaErrorAssert;
    case cpu::Fault::stack_overflow:
    case cpu::Fault::illegal_address:
      return cudaErrorIllegalAddress;
    default:
      return cudaErrorLaunchFailure;
  }
}

class Grid {
 public:
  explicit Grid(HostSession& session) : session_(session) {}

  // Returns what the grid asked for and has not yet run, in order.
  Requests run(const cpu::Kernel& kernel, const Geometry& geometry, const void* parameters) {
    static constexpr cpu::Services services{print, report_assertion, allocate, release, runtime_call};
    const auto dimensions = [](dim3 size) { return cpu::Dimensions{size.x, size.y, size.z}; };
    cpu::Launch launch;
    launch.kernel = &kernel;
    launch.grid = dimensions(geometry.grid);
    launch.block = dimensions(geometry.block);
    launch.cluster = dimensions(geometry.cluster);
    launch.parameters = parameters;
    launch.dynamic_shared_bytes = geometry.shared_bytes;
    launch.stack_bytes = session_.limits[cudaLimitStackSize];
    launch.cooperative = geometry.cooperative;
    launch.services = &services;
    launch.context = this;
    const cpu::Outcome outcome = cpu::run_grid(launch);
    if (outcome.fault != cpu::Fault::none) {
      if (outcome.fault != cpu::Fault::assertion) complain(outcome.message);
      session_.record_fault(code_of(outcome.fault));
    }
    std::move(tail_requests_.begin(), tail_requests_.end(), std::back_inserter(requests_));
    return std::move(requests_);
  }

 private:
  using Thread = std::pair<unsigned long long, unsigned>;

  static HostSession& session_of(void* grid) { return static_cast<Grid*>(grid)->session_; }
  static void* allocate(void* grid, std::uint64_t bytes) { return session_of(grid).heap_allocate(bytes); }
  static void release(void* grid, void* block) { session_of(grid).heap_release(block); }

  static int print(void* grid, const char* format, const void* arguments) {
    std::string text;
    const int used = format_device_printf(text, format, arguments);
    session_of(grid).print(text);
    return used;
  }

  static void report_assertion(void*, const char* condition, const char* file, std::uint32_t line, const char* function,
                               const std::uint32_t* block, const std::uint32_t* thread) {
    std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line,
                 function, block[0], block[1], block[2], thread[0], thread[1], thread[2], condition);
  }

  static int runtime_call(void* context, std::uint32_t operation, void* arguments) {
    Grid& grid = *static_cast<Grid*>(context);
    Call& call = *static_cast<Call*>(arguments);
    if (operation == __cuferry_synchronize) return grid.synchronize();
    const Thread caller{call.__block_rank, call.__thread_rank};
    const std::lock_guard lock(grid.mutex_);
    try {
      return grid.serve(operation, call, caller);
    } catch (const Error& error) {
      return grid.errors_[caller] = error.code;
    }
  }

  cudaError_t serve(std::uint32_t operation, Call& call, Thread caller) {
    auto& query = call.__query;
    switch (operation) {
      case __cuferry_get_last_error: {
        const auto entry = errors_.extract(caller);
        return entry ? entry.mapped() : cudaSuccess;
      }
      case __cuferry_peek_last_error:
        return errors_.contains(caller) ? errors_[caller] : cudaSuccess;
      case __cuferry_get_parameter_buffer: {
        std::vector<std::byte> buffer(query.__value + 1);
        query.__value = reinterpret_cast<std::uintptr_t>(buffer.data());
        buffers_.emplace(buffer.data(), std::move(buffer));
        break;
      }
      case __cuferry_launch_device:
        request(call, child_launch(call));
        break;
      case __cuferry_copy:
        request(call, requested_copy(call));
        break;
      case __cuferry_fill:
        request(call, requested_fill(call));
        break;
      case __cuferry_get_attribute: {
        require(query.__value < session_.devices.size(), cudaErrorInvalidDevice);
        const auto value = session_.devices[query.__value]->attribute(query.__which);
        require(value.has_value());
        query.__value = *value;
        break;
      }
      case __cuferry_get_limit:
        require(static_cast<std::size_t>(query.__which) < session_.limits.size(), cudaErrorUnsupportedLimit);
        query.__value = session_.limits[query.__which];
        break;
      case __cuferry_get_device:
        query.__value = session_.device().ordinal;
        break;
      case __cuferry_get_device_count:
        query.__value = session_.devices.size();
        break;
      case __cuferry_get_occupancy:
        require(query.__kernel != nullptr, cudaErrorInvalidDeviceFunction);
        require(query.__which > 0);
        query.__value = session_.device().resident_blocks(bounds_of(*static_cast<const cpu::Kernel*>(query.__kernel)),
                                                          query.__which, query.__value);
        break;
      case __cuferry_set_last_error:
        fail(static_cast<cudaError_t>(query.__which));
      default:
        fail(cudaErrorNotSupported);
    }
    return cudaSuccess;
  }

  ChildLaunch child_launch(const Call& call) {
    const auto& launch = call.__launch;
    auto buffer = buffers_.extract(launch.__parameters);
    require(launch.__kernel != nullptr, cudaErrorInvalidDeviceFunction);
    ChildLaunch child{static_cast<const cpu::Kernel*>(launch.__kernel), requested_geometry(call)};
    require(buffer || child.kernel->parameter_bytes == 0);
    if (buffer) child.parameters = std::move(buffer.mapped());
    child.parameters.resize(child.kernel->parameter_bytes);
    const Device& device = session_.device();
    device.admit(child.geometry, bounds_of(*child.kernel), child.kernel->name, device.shared_per_block_opt_in);
    return child;
  }

  template <class Work>
  void request(const Call& call, Work work) {
    (is_tail_request(call) ? tail_requests_ : requests_).emplace_back(std::move(work));
  }

  cudaError_t synchronize() {
    // Another thread may have taken this one's requests: it must wait for those too.
    const std::lock_guard one_at_a_time(synchronizing_);
    std::unique_lock lock(mutex_);
    Requests taken = std::exchange(requests_, {});
    lock.unlock();
    // The calling thread is inside a block, whose memory it cannot lend to another.
    if (!taken.empty() && !run_on_new_threads({[&] { run_requests(session_, std::move(taken)); }}).empty()) {
      session_.record_fault(cudaErrorSyncDepthExceeded);
    }
    return session_.fault;
  }

  HostSession& session_;
  std::mutex mutex_, synchronizing_;
  Requests requests_, tail_requests_;
  std::map<Thread, cudaError_t> errors_;
  std::map<const void*, std::vector<std::byte>> buffers_;
};

void run_requests(HostSession& session, Requests requests) {
  run_depth_first(std::move(requests), session, [&](const Request& request) {
    if (const auto* copy = std::get_if<Copy>(&request)) execute_copy(*copy);
    if (const auto* fill = std::get_if<Fill>(&request)) execute_fill(*fill);
    const auto* child = std::get_if<ChildLaunch>(&request);
    return child ? Grid(session).run(*child->kernel, child->geometry, child->parameters.data()) : Requests{};
  });
}

}  // namespace

void run_grid_and_children(HostSession& session, const cpu::Kernel& kernel, const Geometry& geometry,
                           const void* parameters) {
  run_requests(session, Grid(session).run(kernel, geometry, parameters));
}

}  // namespace cuferry::runtime
