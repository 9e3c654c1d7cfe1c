// Modules that are loaded on a GPU, and the launch of their kernels.
#pragma once

#include "runtime/amd/session.hpp"

namespace cuferry::runtime {

// As Platform::load.
std::shared_ptr<const Image> load_gpu_image(const ImageSource& source, const GpuSession* session);

void launch_on_gpu(const Launch& launch, GpuSession& session, hip::Stream stream);

}  // namespace cuferry::runtime
