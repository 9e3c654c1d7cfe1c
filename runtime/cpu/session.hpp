// A context on the CPU: it carries out commands, and holds what its kernels print and allocate.
#pragma once

#include <mutex>
#include <unordered_map>

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

class HostSession final : public Session, public std::enable_shared_from_this<HostSession> {
 public:
  explicit HostSession(Device device) : device_(std::move(device)) {}
  ~HostSession() override;

  std::shared_ptr<Queue> make_queue(int priority) override;
  void flush_output() override;

  const Device& device() const { return device_; }
  void execute(const Command& command);
  void record_fault(cudaError_t code);

  void print(const std::string& text);
  void* heap_allocate(std::size_t bytes);
  void heap_release(void* block);

 private:
  Device device_;

  std::mutex output_mutex_;
  std::string output_;
  std::atomic<bool> has_output_{false};

  std::mutex heap_mutex_;
  std::unordered_map<void*, std::size_t> heap_blocks_;
  std::size_t heap_bytes_ = 0;
};

void execute_copy(const Copy& copy);
void execute_fill(const Fill& fill);

}  // namespace cuferry::runtime
