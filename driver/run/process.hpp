// Starting processes, from argument vectors and never through a shell.
#pragma once

#include <sys/types.h>

#include <csignal>

#include "driver/support/text.hpp"

namespace cuferry::driver {

/// Collects what a process writes, in memory, so that the process never waits for a reader.
class OutputBuffer {
 public:
  OutputBuffer();
  OutputBuffer(const OutputBuffer&) = delete;
  OutputBuffer& operator=(const OutputBuffer&) = delete;
  ~OutputBuffer();

  int descriptor() const { return descriptor_; }
  std::string text() const;

 private:
  int descriptor_;
};

/// Starts `command` as the leader of a new process group, so that its own children can be stopped with it.
/// A null buffer leaves that stream as it is.
pid_t start_process(const Words& command, const OutputBuffer* output, const OutputBuffer* errors);

struct Captured {
  bool succeeded = false;
  std::string output;
  std::string errors;
};

/// Runs `command` to its end. A program that cannot be started has not succeeded.
Captured capture(const Words& command);

/// Replaces this process. It returns only by throwing.
[[noreturn]] void become(const Words& command);

/// While this lives, a signal that would end the process waits, so that destructors run first.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

  /// Sleeps until a child ends, or until a signal tells this process to; the latter gives false.
  bool wait_for_child() const;

 private:
  sigset_t held_;
  sigset_t before_;
};

}  // namespace cuferry::driver
