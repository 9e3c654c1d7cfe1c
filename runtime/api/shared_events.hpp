// An event that processes share: a page of memory in which its records are numbered, and marked when they are reached.
#pragma once

#include "runtime/api/stream.hpp"
#include "runtime/platform/memory_file.hpp"

namespace cuferry::runtime {

class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
 public:
  SharedEvent(std::shared_ptr<MemoryFile> file, int ordinal);

  MemoryFile::Name name() const { return file_->name(); }
  void record(Stream& stream);
  void await(Stream& stream);
  // For the host alone: no queue can await it. A fault of the session ends a wait. Null before the first record.
  std::shared_ptr<const Marker> latest(std::shared_ptr<const Session> session) const;

 private:
  std::shared_ptr<MemoryFile> file_;
  std::shared_ptr<void> page_, on_device_;
};

}  // namespace cuferry::runtime
