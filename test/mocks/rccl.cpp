// A mock librccl for the ranks of one thread, over the mock HIP runtime. Like the real one it starts nothing before a
// group ends, takes a rank's device from HIP, and needs a stream of that device for each rank. It has floats only.
// Results arrive late, so a runtime that does not wait for them is found out.
#include <nccl.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

extern "C" {
int hipGetDevice(int* device);
int hipStreamSynchronize(cudaStream_t stream);
int hipStreamAddCallback(cudaStream_t stream, void (*callback)(cudaStream_t, int, void*), void* data, unsigned flags);
}

struct ncclComm {
  int rank, ranks, device;
  bool blocks = true;
  std::vector<std::function<void()>> pending;
};

namespace {

struct Call {
  enum Kind { all_reduce, all_gather, broadcast, send, receive } kind;
  const float* source;
  float* target;
  size_t count;
  int peer;
  float scale;
  ncclComm_t communicator;
  cudaStream_t stream;
};

int depth;
std::vector<Call> calls;
std::map<int, float> scales;
std::map<cudaStream_t, int> stream_devices;

struct Delivery {
  std::vector<float> values;
  float* target;
};

void deliver(cudaStream_t stream, Delivery delivery) {
  const auto arrive = [](cudaStream_t, int, void* data) {
    const auto* late = static_cast<Delivery*>(data);
    usleep(5000);
    std::copy(late->values.begin(), late->values.end(), late->target);
    delete late;
  };
  hipStreamAddCallback(stream, arrive, new Delivery(std::move(delivery)), 0);
}

/// A rank's nth call of a kind meets the nth of each other rank.
const Call& partner(const Call& call, int rank) {
  const bool is_paired = call.kind == Call::receive;
  int number = 0;
  for (const Call* other = calls.data(); other != &call; ++other) {
    number +=
        other->kind == call.kind && other->communicator == call.communicator && (!is_paired || other->peer == rank);
  }
  for (const Call& other : calls) {
    const bool matches =
        is_paired ? other.kind == Call::send && other.peer == call.communicator->rank : other.kind == call.kind;
    if (matches && other.communicator->rank == rank && number-- == 0) return other;
  }
  // The real one would hang.
  abort();
}

std::vector<float> result_of(const Call& call) {
  std::vector<float> values(call.kind == Call::all_reduce ? call.count : 0);
  for (int rank = 0; rank < call.communicator->ranks; ++rank) {
    if (call.kind >= Call::broadcast && rank != call.peer) continue;
    const Call& other = partner(call, rank);
    for (size_t i = 0; i < call.count; ++i) {
      call.kind == Call::all_reduce ? void(values[i] += other.scale * other.source[i])
                                    : values.push_back(other.source[i]);
    }
  }
  return values;
}

ncclResult_t add(const Call& call, ncclDataType_t type) {
  const int device = call.communicator->device;
  if (type != ncclFloat || stream_devices.try_emplace(call.stream, device).first->second != device)
    return ncclInvalidArgument;
  ncclGroupStart();
  calls.push_back(call);
  return ncclGroupEnd();
}

}  // namespace

ncclResult_t ncclGroupStart() { return ++depth, ncclSuccess; }

ncclResult_t ncclGroupEnd() {
  if (depth == 0) return ncclInvalidUsage;
  if (--depth != 0) return ncclSuccess;
  ncclResult_t result = ncclSuccess;
  for (const Call& call : calls) hipStreamSynchronize(call.stream);
  for (const Call& call : calls) {
    if (call.kind == Call::send) continue;
    const auto start = [stream = call.stream, delivery = Delivery{result_of(call), call.target}] {
      deliver(stream, delivery);
    };
    call.communicator->blocks ? start()
                              : (result = ncclInProgress, call.communicator->pending.emplace_back(start), void());
  }
  calls.clear();
  return result;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t communicator, ncclResult_t* state) {
  *state = communicator->pending.empty() ? ncclSuccess : ncclInProgress;
  for (const auto& start : communicator->pending) start();
  communicator->pending.clear();
  return ncclSuccess;
}

ncclResult_t ncclGetVersion(int* version) { return *version = 22707, ncclSuccess; }
const char* ncclGetErrorString(ncclResult_t result) { return result == ncclSuccess ? "no error" : "an error"; }
ncclResult_t ncclGetUniqueId(ncclUniqueId* id) { return id->internal[127] = 42, ncclSuccess; }

ncclResult_t ncclCommInitRankConfig(ncclComm_t* communicator, int ranks, ncclUniqueId id, int rank,
                                    ncclConfig_t* config) {
  if (id.internal[127] != 42 || (ranks > 1 && depth == 0) || (config && config->magic != 0xcafebeef))
    return ncclInvalidUsage;
  *communicator = new ncclComm{rank, ranks, -1, !config || config->blocking != 0, {}};
  hipGetDevice(&(*communicator)->device);
  return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t* communicator, int ranks, ncclUniqueId id, int rank) {
  return ncclCommInitRankConfig(communicator, ranks, id, rank, nullptr);
}

ncclResult_t ncclCommInitAll(ncclComm_t* communicators, int ranks, const int* devices) {
  for (int rank = 0; rank < ranks; ++rank)
    communicators[rank] = new ncclComm{rank, ranks, devices ? devices[rank] : rank, true, {}};
  return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t communicator) { return delete communicator, ncclSuccess; }
ncclResult_t ncclCommCount(ncclComm_t communicator, int* ranks) { return *ranks = communicator->ranks, ncclSuccess; }
ncclResult_t ncclCommUserRank(ncclComm_t communicator, int* rank) { return *rank = communicator->rank, ncclSuccess; }

ncclResult_t ncclCommCuDevice(ncclComm_t communicator, int* device) {
  return communicator ? (*device = communicator->device, ncclSuccess) : ncclInvalidArgument;
}

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t* reducer, void* scalar, ncclDataType_t, ncclScalarResidence_t,
                                      ncclComm_t) {
  *reducer = ncclRedOp_t(1000 + scales.size());
  return scales[*reducer] = *static_cast<float*>(scalar), ncclSuccess;
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t reducer, ncclComm_t) {
  return scales.erase(reducer) ? ncclSuccess : ncclInvalidArgument;
}

ncclResult_t ncclAllReduce(const void* source, void* target, size_t count, ncclDataType_t type, ncclRedOp_t reducer,
                           ncclComm_t communicator, cudaStream_t stream) {
  const float scale = reducer == ncclSum ? 1 : scales.at(reducer);
  return add({Call::all_reduce, static_cast<const float*>(source), static_cast<float*>(target), count, 0, scale,
              communicator, stream},
             type);
}

ncclResult_t ncclAllGather(const void* source, void* target, size_t count, ncclDataType_t type, ncclComm_t communicator,
                           cudaStream_t stream) {
  return add({Call::all_gather, static_cast<const float*>(source), static_cast<float*>(target), count, 0, 1,
              communicator, stream},
             type);
}

ncclResult_t ncclBroadcast(const void* source, void* target, size_t count, ncclDataType_t type, int root,
                           ncclComm_t communicator, cudaStream_t stream) {
  return add({Call::broadcast, static_cast<const float*>(source), static_cast<float*>(target), count, root, 1,
              communicator, stream},
             type);
}

ncclResult_t ncclSend(const void* source, size_t count, ncclDataType_t type, int peer, ncclComm_t communicator,
                      cudaStream_t stream) {
  return add({Call::send, static_cast<const float*>(source), nullptr, count, peer, 1, communicator, stream}, type);
}

ncclResult_t ncclRecv(void* target, size_t count, ncclDataType_t type, int peer, ncclComm_t communicator,
                      cudaStream_t stream) {
  return add({Call::receive, nullptr, static_cast<float*>(target), count, peer, 1, communicator, stream}, type);
}
