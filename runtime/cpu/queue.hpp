// Queues that run on the host's threads.
#pragma once

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// `execute` carries out one command, on any thread, and does not throw.
std::shared_ptr<Queue> make_host_queue(std::function<void(Command&)> execute, bool urgent);

// Runs each job on a new thread that has the stack for a kernel, and waits for them. Returns those that found none.
std::vector<std::function<void()>> run_on_new_threads(std::vector<std::function<void()>> jobs);

}  // namespace cuferry::runtime
