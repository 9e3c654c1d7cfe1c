// Modules that are loaded on a GPU, and the launch of their kernels.
#pragma once

#include "abi/amd_requests.h"
#include "runtime/amd/session.hpp"

namespace cuferry::runtime {

// As Platform::load.
std::shared_ptr<const Image> load_gpu_image(const ImageSource& source, const GpuSession* session);

// Whether it calls the device runtime. Only of such a kernel may the next two be asked.
bool takes_requests(const Kernel& kernel);
// Its module's table, which is in device memory.
std::span<const amd::Child> children_of(const Kernel& parent);
std::shared_ptr<const Kernel> child_at(const Kernel& parent, const void* address);

// Throws what launch_on_gpu would, without launching.
void check_launch(const Launch& launch, const GpuSession& session);
void launch_on_gpu(const Launch& launch, GpuSession& session, hip::Stream stream);

}  // namespace cuferry::runtime
