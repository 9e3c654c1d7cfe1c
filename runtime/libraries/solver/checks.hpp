// Which arguments cuSOLVER's dense routines take.
#pragma once

#include "runtime/libraries/solver/call.hpp"

namespace cuferry::libraries::solver {

// Refuses arguments that make no sense. As with NVIDIA's library, `info` then has minus the place of the parameter at
// fault.
void validate(const Call& call);

}  // namespace cuferry::libraries::solver
