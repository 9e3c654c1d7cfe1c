// Starting processes, from argument vectors and never through a shell.
#pragma once

#include <sys/types.h>

#include <csignal>

#include "driver/support/system.hpp"

namespace cuferry::driver {

/// Collects what a process writes, in memory, so that the process never waits for a reader.
class OutputBuffer {
 public:
  OutputBuffer();

  int descriptor() const { return file_.number(); }
  std::string text() const { return read_file(file_.path()); }

 private:
  Descriptor file_;
};

/// A process that leads a group of its own can be stopped with its children. A step's children stay in its group.
enum class ProcessGroup { own, ours };

/// A null buffer leaves that stream as it is.
pid_t start_process(const Words& command, const OutputBuffer* output, const OutputBuffer* errors,
                    ProcessGroup group = ProcessGroup::own);

struct Captured {
  bool succeeded = false;
  std::string output;
  std::string errors;
};

/// Runs `command` to its end. A program that cannot be started has not succeeded.
Captured capture(const Words& command, ProcessGroup group = ProcessGroup::own);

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
