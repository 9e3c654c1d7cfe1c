// The threads that help a launching thread with its grid.
#pragma once

#include <functional>

namespace cuferry::cpu {

// Its argument is 0 on the launching thread, and otherwise a number from 1 that the worker keeps for life.
using Work = std::function<void(unsigned)>;

// Calls `work` on this thread, and on up to `helpers` idle workers that come before this thread's call has returned.
// Returns when every call has.
void run_with_helpers(unsigned helpers, const Work& work);

}  // namespace cuferry::cpu
