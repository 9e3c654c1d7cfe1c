// For the mocks of ROCm's libraries: a handle has one workspace, so it may pass to another stream only if that waits.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <utility>

inline std::map<void*, cudaStream_t> streams;  // of the handles that live
inline std::map<cudaEvent_t, cudaStream_t> recorded_in;
inline std::pair<cudaStream_t, cudaStream_t> last_ordered;
inline bool last_was_unordered = false;

inline bool may_pass(void* handle, cudaStream_t stream) {
  const cudaStream_t earlier = std::exchange(streams.try_emplace(handle, stream).first->second, stream);
  return earlier == stream || last_ordered == std::pair(earlier, stream) || std::exchange(last_was_unordered, false);
}

extern "C" {
// A stream that is destroyed or captured needs no order.
int hipStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const cudaError_t error = cudaStreamIsCapturing(stream, status);
  last_was_unordered = error || *status;
  return error;
}
int hipGetLastError() { return cudaGetLastError(); }
int hipEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }
int hipEventDestroy(cudaEvent_t event) { return cudaEventDestroy(event); }
int hipEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecord(event, recorded_in[event] = stream);
}
int hipStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  last_ordered = {recorded_in.at(event), stream};
  return cudaStreamWaitEvent(stream, event, flags);
}
}
