// A process may hold several copies of the runtime: a static one in the program and in each of its libraries, and the
// shared ones. The first that is called serves them all, so that memory, streams and contexts are common.
#pragma once

namespace cuferry::runtime {

// The serving copy's function with this symbol. Null if that copy is too old to have it.
void* find_serving_function(const char* symbol);

}  // namespace cuferry::runtime
