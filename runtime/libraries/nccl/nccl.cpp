// NCCL on `amd`, over RCCL. That has NCCL's names, values and communicators, and our devices and pointers are HIP's.
// Our streams are not, and our runtime must learn of work when it enters one. For a group that is at its end. So the
// operations of a group are kept here, in order, and then given to RCCL as one group.
#include <nccl.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/hip_streams.hpp"
#include "runtime/libraries/common/status.hpp"

namespace cuferry::libraries::nccl {
namespace {

const HipLibrary& library() {
  static const HipLibrary opened = [] {
    // This loads the HIP runtime, beside which RCCL is looked for first.
    int devices = 0;
    cudaGetDeviceCount(&devices);
    return HipLibrary("rccl", "NCCL");
  }();
  return opened;
}

template <class... Arguments>
ncclResult_t rccl(const char* name, Arguments... arguments) {
  if (!library()) return ncclSystemError;
  const auto function = library().find<ncclResult_t(Arguments...)>(name);
  return function ? function(arguments...) : ncclInvalidUsage;
}

template <class Argument>
const char* text(const char* name, Argument argument) {
  const auto function = library().find<const char*(Argument)>(name);
  return function ? function(argument) : "RCCL is absent or too old";
}

void succeed(ncclResult_t result) { require(result == ncclSuccess, result); }
void succeed(cudaError_t error) { require(error == cudaSuccess, ncclUnhandledCudaError); }

template <class Body>
ncclResult_t call(const Body& body) {
  return guarded(ncclSystemError, body);
}

/// RCCL takes HIP's current device, which is ours while work is submitted.
template <class... Arguments>
ncclResult_t on_device(const char* name, Arguments... arguments) {
  return call([&] {
    // The legacy stream is never captured, so this runs at once.
    succeed(submit_to_hip(cudaStreamLegacy, [&](ihipStream_t*) { succeed(rccl(name, arguments...)); }));
  });
}

/// The default streams differ by device, and mean the communicator's.
using Place = std::pair<int, cudaStream_t>;

struct Operation {
  ncclComm_t communicator;
  Place place;
  std::function<ncclResult_t(ihipStream_t*)> start;
};
using Group = std::vector<Operation>;

thread_local int group_depth;
/// Null outside a group.
thread_local Group* open_group;

void submit(const Place& place, std::function<void(ihipStream_t*)> work) {
  struct Restorer {
    int device = -1;
    ~Restorer() {
      if (device >= 0) cudaSetDevice(device);
    }
  } restorer;
  int current = 0;
  succeed(cudaGetDevice(&current));
  if (current != place.first) {
    succeed(cudaSetDevice(place.first));
    restorer.device = current;
  }
  succeed(submit_to_hip(place.second, std::move(work)));
}

/// When this returns, the work is in its streams.
void start(const Group& group, const std::map<Place, ihipStream_t*>& streams) {
  succeed(rccl("ncclGroupStart"));
  ncclResult_t failure = ncclSuccess;
  for (const Operation& operation : group) {
    const ncclResult_t result = operation.start(streams.at(operation.place));
    if (failure == ncclSuccess && result != ncclInProgress) failure = result;
  }
  const ncclResult_t end = rccl("ncclGroupEnd");
  succeed(failure);
  if (end != ncclInProgress) return succeed(end);
  // A communicator that does not block starts its work from another thread.
  for (const Operation& operation : group) {
    ncclResult_t state = ncclInProgress;
    for (; state == ncclInProgress; std::this_thread::yield())
      succeed(rccl("ncclCommGetAsyncError", operation.communicator, &state));
    succeed(state);
  }
}

void launch(const Group& group) {
  std::map<Place, ihipStream_t*> streams;
  for (const Operation& operation : group) streams[operation.place] = nullptr;
  if (streams.size() == 1) {
    return submit(group.front().place,
                  [group](ihipStream_t* stream) { start(group, {{group.front().place, stream}}); });
  }
  // A graph keeps a call in one stream only, and would run the parts of this group apart.
  for (const auto& [place, unknown] : streams) {
    cudaStreamCaptureStatus status{};
    succeed(cudaStreamIsCapturing(place.second, &status));
    if (status == cudaStreamCaptureStatusNone) continue;
    std::fputs("cuferry: a group of NCCL's that uses several streams cannot be captured on this target.\n", stderr);
    refuse(ncclInvalidUsage);
  }
  for (auto& entry : streams) submit(entry.first, [&entry](ihipStream_t* stream) { entry.second = stream; });
  start(group, streams);
  // The runtime then waits for all that HIP's stream has by now.
  for (const auto& entry : streams) submit(entry.first, [](ihipStream_t*) {});
}

void add(ncclComm_t communicator, cudaStream_t stream, std::function<ncclResult_t(ihipStream_t*)> start) {
  int device = 0;
  succeed(rccl("ncclCommCuDevice", communicator, &device));
  Operation operation{communicator, {device, stream}, std::move(start)};
  open_group ? open_group->push_back(std::move(operation)) : launch({std::move(operation)});
}

template <class Argument>
auto in_hips_terms(Argument argument, ihipStream_t* stream) {
  if constexpr (std::is_same_v<Argument, cudaStream_t>)
    return stream;
  else
    return argument;
}

template <class... Arguments>
ncclResult_t transfer(const char* name, Arguments... arguments) {
  const std::tuple all(arguments...);
  return call([&] {
    add(std::get<ncclComm_t>(all), std::get<cudaStream_t>(all),
        [=](ihipStream_t* stream) { return rccl(name, in_hips_terms(arguments, stream)...); });
  });
}

/// A program may destroy its operator before its group ends or its graph is launched. So RCCL gets one for each use.
struct ScaledSum {
  ncclComm_t communicator;
  ncclDataType_t type;
  ncclScalarResidence_t residence;
  void* on_device;
  std::uint64_t copy;
};

struct ScaledSums {
  std::mutex mutex;
  std::map<int, ScaledSum> by_number;
};

ScaledSums& scaled_sums() {
  // Programs destroy operators as they end.
  static auto& sums = *new ScaledSums;
  return sums;
}

ScaledSum find_scaled_sum(ncclRedOp_t reducer, ncclComm_t communicator) {
  const std::scoped_lock lock(scaled_sums().mutex);
  const auto found = scaled_sums().by_number.find(reducer);
  require(found != scaled_sums().by_number.end() && found->second.communicator == communicator, ncclInvalidArgument);
  return found->second;
}

template <class... Rest>
ncclResult_t reduction(const char* name, const void* source, void* target, size_t count, ncclDataType_t type,
                       ncclRedOp_t reducer, Rest... rest) {
  if (reducer < ncclNumOps) return transfer(name, source, target, count, type, reducer, rest...);
  const std::tuple all(rest...);
  return call([&] {
    ScaledSum sum = find_scaled_sum(reducer, std::get<ncclComm_t>(all));
    add(sum.communicator, std::get<cudaStream_t>(all), [=](ihipStream_t* stream) mutable {
      ncclRedOp_t own{};
      void* scalar = sum.residence == ncclScalarDevice ? sum.on_device : &sum.copy;
      if (const auto failure =
              rccl("ncclRedOpCreatePreMulSum", &own, scalar, sum.type, sum.residence, sum.communicator))
        return failure;
      const ncclResult_t result = rccl(name, source, target, count, type, own, in_hips_terms(rest, stream)...);
      rccl("ncclRedOpDestroy", own, sum.communicator);
      return result;
    });
  });
}

}  // namespace
}  // namespace cuferry::libraries::nccl

using namespace cuferry::libraries;
using namespace cuferry::libraries::nccl;

#define CUFERRY_VIA(family, symbol, name, Element, data_type, Index, ...) family(#symbol, __VA_ARGS__)
#include "via/nccl.def"

ncclResult_t ncclGetVersion(int* version) {
  return call([&] {
    succeed(rccl("ncclGetVersion", version));
    // A newer RCCL's additions are not here.
    *version = std::min(*version, NCCL_VERSION_CODE);
  });
}

const char* ncclGetErrorString(ncclResult_t result) { return text("ncclGetErrorString", result); }

const char* ncclGetLastError(ncclComm_t communicator) { return text("ncclGetLastError", communicator); }

// Our runtime must know of memory to copy it.
ncclResult_t ncclMemAlloc(void** memory, size_t size) {
  return call([&] { succeed(cudaMalloc(memory, size)); });
}

ncclResult_t ncclMemFree(void* memory) {
  return call([&] { succeed(cudaFree(memory)); });
}

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t* reducer, void* scalar, ncclDataType_t type,
                                      ncclScalarResidence_t residence, ncclComm_t communicator) {
  return call([&] {
    require(reducer && scalar && communicator && type < ncclNumTypes, ncclInvalidArgument);
    constexpr std::size_t sizes[ncclNumTypes] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};
    ScaledSum sum{communicator, type, residence, scalar, 0};
    if (residence != ncclScalarDevice) std::memcpy(&sum.copy, scalar, sizes[type]);
    const std::scoped_lock lock(scaled_sums().mutex);
    int number = ncclNumOps;
    while (!scaled_sums().by_number.try_emplace(number, sum).second) ++number;
    *reducer = ncclRedOp_t(number);
  });
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t reducer, ncclComm_t communicator) {
  return call([&] {
    find_scaled_sum(reducer, communicator);
    const std::scoped_lock lock(scaled_sums().mutex);
    scaled_sums().by_number.erase(reducer);
  });
}

// RCCL has a group too, for the calls that need no stream, such as those that make communicators.
ncclResult_t ncclGroupStart() {
  return call([] {
    succeed(rccl("ncclGroupStart"));
    if (!open_group) open_group = new Group;
    ++group_depth;
  });
}

ncclResult_t ncclGroupEnd() {
  return call([] {
    require(group_depth > 0, ncclInvalidUsage);
    const std::unique_ptr<Group> group(--group_depth == 0 ? std::exchange(open_group, nullptr) : nullptr);
    const ncclResult_t result = rccl("ncclGroupEnd");
    if (group && !group->empty() && (result == ncclSuccess || result == ncclInProgress)) launch(*group);
    succeed(result);
  });
}
