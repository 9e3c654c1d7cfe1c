// Loads modules into the process.
#pragma once

#include "abi/cpu_module.h"
#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// Each call makes an instance with variables of its own.
std::shared_ptr<const Image> load_host_image(const ImageSource& source);

KernelBounds bounds_of(const cpu::Kernel& kernel);

}  // namespace cuferry::runtime
