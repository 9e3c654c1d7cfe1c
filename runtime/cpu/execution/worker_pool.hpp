// The threads that help a launching thread with its grid.
#pragma once

#include <functional>

namespace cuferry::cpu {

// Calls `work` on this thread, and on up to `helpers` idle workers that come before this thread's call has returned.
// Returns when every call has.
void run_with_helpers(unsigned helpers, const std::function<void()>& work);

}  // namespace cuferry::cpu
