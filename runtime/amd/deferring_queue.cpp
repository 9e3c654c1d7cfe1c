// Children are known only when their parent has ended, and must enter HIP's stream before whatever the program has put
// behind that parent. So from such a launch on, commands wait on the host, and a thread of the queue's passes them on
// in order. That thread ends when it has caught up; without it, commands go straight through.
//
// Holding HIP's stream up instead, and running the children in another, would hang where the two share a hardware
// queue.
#include "runtime/amd/deferring_queue.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "runtime/amd/children.hpp"
#include "runtime/amd/image.hpp"

namespace cuferry::runtime {
namespace {

constexpr auto patience_at_exit = std::chrono::seconds(3);

struct DeferredMarker final : Marker {
  bool is_made() const { return made.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  bool reached() const override { return is_made() && (!made.get() || made.get()->reached()); }
  void hasten() const override {}
  void wait() const override {
    if (made.get()) made.get()->wait();
  }
  std::chrono::nanoseconds since(const Marker& start) const override {
    return made.get() ? made.get()->since(start) : std::chrono::nanoseconds(0);
  }

  std::promise<std::shared_ptr<const Marker>> promise;
  std::shared_future<std::shared_ptr<const Marker>> made = promise.get_future().share();
};

class DeferringQueue final : public Queue, public std::enable_shared_from_this<DeferringQueue> {
 public:
  DeferringQueue(std::shared_ptr<GpuSession> session, std::shared_ptr<Queue> direct)
      : session_(std::move(session)), direct_(std::move(direct)) {}

  void submit(Command command) override {
    const auto* launch = std::get_if<Launch>(&command);
    const bool is_parent = launch && takes_requests(*launch->kernel);
    if (!is_parent && deferred_ == 0) return direct_->submit(std::move(command));
    if (launch) check_launch(*launch, *session_);
    defer([this, is_parent, command = std::move(command)]() mutable {
      if (is_parent) return submit_with_children(std::get<Launch>(std::move(command)), *session_, *direct_);
      direct_->submit(std::move(command));
    });
  }

  // A library's work may refer to its caller's variables, so the caller waits for its turn.
  void lend(const std::function<void(void*)>& submit) override {
    if (deferred_ != 0) {
      const auto turn = std::make_shared<std::promise<void>>();
      defer([turn] { turn->set_value(); });
      turn->get_future().wait();
    }
    direct_->lend(submit);
  }

  void await(std::shared_ptr<const Marker> marker) override {
    const auto* other = dynamic_cast<const DeferredMarker*>(marker.get());
    auto pass_on = [this, other, marker = std::move(marker)] {
      if (const auto& direct = other ? other->made.get() : marker) direct_->await(direct);
    };
    if (deferred_ == 0 && (!other || other->is_made())) return pass_on();
    defer(std::move(pass_on));
  }

  std::shared_ptr<const Marker> mark(bool timed) override {
    if (deferred_ == 0) return direct_->mark(timed);
    const auto marker = std::make_shared<DeferredMarker>();
    defer([this, marker, timed] {
      std::shared_ptr<const Marker> made;
      guarded([&] { made = direct_->mark(timed); });
      marker->promise.set_value(std::move(made));
    });
    return marker;
  }

  std::size_t backlog() override {
    // Work that leaves this count is in the other by then.
    const std::size_t deferred = deferred_;
    return deferred + direct_->backlog();
  }

 private:
  using Job = std::function<void()>;

  // No caller is left to take an error.
  void guarded(const Job& job) {
    const std::string message = "a launch from a kernel, or the work behind it in its stream, failed";
    try {
      job();
    } catch (const Error& error) {
      session_->record_fault(error.code, hip::is_unloading() ? "" : message);
    } catch (const std::exception&) {
      session_->record_fault(cudaErrorMemoryAllocation, message);
    }
  }

  void defer(Job job) {
    std::call_once(exit_prepared_, [&] { hip::before_unloading(weak_from_this(), [this] { stop_at_exit(); }); });
    const std::lock_guard lock(mutex_);
    if (jobs_.empty()) std::thread([self = shared_from_this()] { self->catch_up(); }).detach();
    jobs_.push_back(std::move(job));
    ++deferred_;
  }

  // A job keeps its place while it runs, so that the list is empty only when there is no thread.
  void catch_up() {
    for (std::unique_lock lock(mutex_); !jobs_.empty(); jobs_.pop_front(), --deferred_) {
      Job job = std::move(jobs_.front());
      lock.unlock();
      guarded(job);
      job = nullptr;
      lock.lock();
    }
    caught_up_.notify_all();
  }

  // The thread must be out of HIP before that is torn down. After a fault, its waits give up.
  void stop_at_exit() {
    std::unique_lock lock(mutex_);
    const auto catches_up = [&] { return caught_up_.wait_for(lock, patience_at_exit, [&] { return jobs_.empty(); }); };
    if (catches_up()) return;
    session_->record_fault(cudaErrorCudartUnloading, "");
    catches_up();
  }

  const std::shared_ptr<GpuSession> session_;
  const std::shared_ptr<Queue> direct_;
  std::atomic<std::size_t> deferred_{0};
  std::once_flag exit_prepared_;

  std::mutex mutex_;
  std::condition_variable caught_up_;
  std::deque<Job> jobs_;
};

}  // namespace

std::shared_ptr<Queue> make_deferring_queue(std::shared_ptr<GpuSession> session, std::shared_ptr<Queue> direct) {
  return std::make_shared<DeferringQueue>(std::move(session), std::move(direct));
}

const Marker* direct_marker(const Marker& marker) {
  const auto* deferred = dynamic_cast<const DeferredMarker*>(&marker);
  return deferred ? deferred->made.get().get() : &marker;
}

}  // namespace cuferry::runtime
