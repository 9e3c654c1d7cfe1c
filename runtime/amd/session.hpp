// A context on a GPU: the mailbox through which its kernels print and fail, and their heap.
#pragma once

#include "abi/amd_bundle.h"
#include "runtime/amd/gpu.hpp"

namespace cuferry::runtime {

class RequestBuffer;

class GpuSession final : public Session, public std::enable_shared_from_this<GpuSession> {
 public:
  explicit GpuSession(Device device) : gpu_(Gpu::at(device.ordinal)), device_(std::move(device)) {}

  std::shared_ptr<Queue> make_queue(int priority) override;
  void flush_output() override;

  Gpu& gpu() const { return gpu_; }
  const Device& device() const { return device_; }
  bool has_mailbox() const { return mailbox_ != nullptr; }

  // Makes those that are needed and do not exist yet. `needs` is a union of amd::Needs.
  amd::Services services(std::uint32_t needs);
  void apply_stack_limit();

  // Buffers for launches from kernels are slow to make. Null if none is spare.
  std::shared_ptr<RequestBuffer> take_request_buffer();
  void return_request_buffer(std::shared_ptr<RequestBuffer> buffer);
  std::atomic<bool> has_reported_pending_limit{false};

  // Takes over the fault that a kernel has left in the mailbox, if any.
  void notice_fault();
  void record_fault(cudaError_t code, const std::string& message);

  // A wave that fails only ends itself, and others may wait for it for ever. So some time after a fault, all work
  // counts as ended.
  bool is_abandoned() const;

 private:
  void open_mailbox();
  std::shared_ptr<void> allocate_zeroed(std::size_t size);

  Gpu& gpu_;
  const Device device_;
  std::atomic<amd::Mailbox*> mailbox_{nullptr};
  std::atomic<std::chrono::steady_clock::time_point> deadline_{std::chrono::steady_clock::time_point::max()};
  std::atomic<std::size_t> applied_stack_limit_{SIZE_MAX};

  std::mutex services_mutex_;
  amd::Services services_{};
  std::vector<std::shared_ptr<void>> blocks_;
  std::vector<std::shared_ptr<RequestBuffer>> spare_request_buffers_;

  // Kernels can overwrite the mailbox, so the host trusts only its own copies.
  std::mutex output_mutex_;
  std::uint64_t capacity_ = 0, consumed_ = 0;
  bool reported_loss_ = false, reported_cut_ = false;
};

}  // namespace cuferry::runtime
