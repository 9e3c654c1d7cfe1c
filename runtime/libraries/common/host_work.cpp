// Only the public API is used, so the work reaches whichever copy of the runtime serves the process.
#include "runtime/libraries/common/host_work.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>

#include <cuda_runtime_api.h>

namespace cuferry::libraries {
namespace {

using Work = std::function<void()>;

void run(void* work) {
  try {
    (*static_cast<Work*>(work))();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuferry: a library's work in a stream failed: %s\n", error.what());
    std::abort();
  }
}

void destroy(void* work) { delete static_cast<Work*>(work); }

void run_once(void* work) {
  run(work);
  destroy(work);
}

// The graph owns the work, and shares it with its clones and executables.
cudaError_t record(cudaStream_t stream, cudaGraph_t graph, std::unique_ptr<Work> work) {
  cudaUserObject_t owner = nullptr;
  if (const auto error = cudaUserObjectCreate(&owner, work.get(), destroy, 1, cudaUserObjectNoDestructorSync))
    return error;
  Work* owned = work.release();
  if (const auto error = cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove)) {
    cudaUserObjectRelease(owner, 1);
    return error;
  }
  return cudaLaunchHostFunc(stream, run, owned);
}

}  // namespace

cudaError_t enqueue(cudaStream_t stream, Work work) {
  auto status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  if (const auto error = cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, nullptr, nullptr)) return error;
  auto kept = std::make_unique<Work>(std::move(work));
  if (status != cudaStreamCaptureStatusNone) return record(stream, graph, std::move(kept));
  Work* pending = kept.release();
  const auto error = cudaLaunchHostFunc(stream, run_once, pending);
  if (error) destroy(pending);
  return error;
}

cudaError_t run_after(cudaStream_t stream, const Work& work) {
  if (const auto error = cudaStreamSynchronize(stream)) return error;
  work();
  return cudaSuccess;
}

}  // namespace cuferry::libraries
