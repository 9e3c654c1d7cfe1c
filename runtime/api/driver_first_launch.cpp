// The driver's first way to launch: a kernel remembers its block and its parameters from call to call.
#include <cstring>

#include "runtime/api/module.hpp"
#include "runtime/api/texture_references.hpp"

namespace cuferry::runtime {
namespace {

constexpr std::size_t most_parameter_bytes = 32764;

PendingLaunch& pending_of(CUfunction function) { return find<Function>(function)->pending; }

}  // namespace

void api::cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  PendingLaunch& pending = pending_of(function);
  const long long most = device().threads_per_block;
  require(x > 0 && y > 0 && z > 0 && 1LL * x * y <= most && 1LL * x * y * z <= most);
  pending.block = dim3(x, y, z);
}

void api::cuFuncSetSharedSize(CUfunction function, unsigned bytes) { pending_of(function).shared_bytes = bytes; }

void api::cuParamSetSize(CUfunction function, unsigned bytes) {
  PendingLaunch& pending = pending_of(function);
  require(bytes <= most_parameter_bytes);
  pending.parameter_bytes = bytes;
}

void api::cuParamSetv(CUfunction function, int offset, void* value, unsigned bytes) {
  auto& parameters = pending_of(function).parameters;
  const std::size_t end = std::size_t{bytes} + offset;
  require(offset >= 0 && end <= most_parameter_bytes && (value || bytes == 0));
  if (parameters.size() < end) parameters.resize(end);
  if (bytes) std::memcpy(parameters.data() + offset, value, bytes);
}

void api::cuParamSeti(CUfunction function, int offset, unsigned value) {
  api::cuParamSetv(function, offset, &value, sizeof value);
}

void api::cuParamSetf(CUfunction function, int offset, float value) {
  api::cuParamSetv(function, offset, &value, sizeof value);
}

// A kernel sees all references of its module in any case.
void api::cuParamSetTexRef(CUfunction function, int unit, CUtexref texture) {
  pending_of(function);
  find<Reference>(texture);
  require(unit == CU_PARAM_TR_DEFAULT);
}

void api::cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  PendingLaunch pending = pending_of(function);
  pending.parameters.resize(pending.parameter_bytes);
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, pending.parameters.data(), CU_LAUNCH_PARAM_BUFFER_SIZE,
                   &pending.parameter_bytes, CU_LAUNCH_PARAM_END};
  api::cuLaunchKernel(function, width, height, 1, pending.block.x, pending.block.y, pending.block.z,
                      pending.shared_bytes, stream, nullptr, extra);
}

void api::cuLaunchGrid(CUfunction function, int width, int height) {
  api::cuLaunchGridAsync(function, width, height, nullptr);
}

void api::cuLaunch(CUfunction function) { api::cuLaunchGrid(function, 1, 1); }

}  // namespace cuferry::runtime
