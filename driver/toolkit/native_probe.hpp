// CMake learns what "native" means by running a program that prints each device's compute capability, and stops if that
// finds no device. Off NVIDIA the capability belongs to the target, and the toolkit has chosen the real architecture.
#pragma once

#include "driver/parse/invocation.hpp"
#include "driver/plan/context.hpp"

namespace cuferry::driver {

/// If `invocation` compiles that program, makes it print the target's capability, with or without a device.
void answer_native_probe(Invocation& invocation, const Context& context);

}  // namespace cuferry::driver
