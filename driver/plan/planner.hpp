// From an invocation to its steps. A pure function: it reads no file and starts no process.
#pragma once

#include "driver/parse/invocation.hpp"
#include "driver/plan/context.hpp"
#include "driver/plan/plan.hpp"

namespace cuferry::driver {

Plan make_plan(const Invocation& invocation, const Context& context);

}  // namespace cuferry::driver
