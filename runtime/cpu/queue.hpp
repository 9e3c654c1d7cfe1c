// Queues that run on the host's threads.
#pragma once

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// `execute` carries out one command, on any thread, and does not throw.
std::shared_ptr<Queue> make_host_queue(std::function<void(Command&)> execute, bool urgent);

// Runs `work` on a new thread that has the stack for a kernel, and waits for it. False if there is no thread to be had.
bool run_on_new_thread(std::function<void()> work);

}  // namespace cuferry::runtime
