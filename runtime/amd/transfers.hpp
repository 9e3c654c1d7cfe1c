// Copies and fills as calls of HIP. The stream's device must be the current one.
#pragma once

#include "runtime/amd/hip.hpp"
#include "runtime/platform/commands.hpp"

namespace cuferry::runtime {

void start_copy(const Copy& copy, hip::Stream stream);
void start_fill(const Fill& fill, hip::Stream stream);

}  // namespace cuferry::runtime
