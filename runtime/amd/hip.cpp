// Finds the HIP runtime, starts it, and notices its end.
#include "runtime/amd/hip.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "runtime/platform/support.hpp"

namespace cuferry::runtime::hip {
namespace {

constinit void* library = nullptr;
constinit std::atomic<bool> unloading{false};
constinit pid_t starting_process = 0;

struct LastWork {
  std::mutex mutex;
  std::vector<std::pair<std::weak_ptr<void>, std::function<void()>>> jobs;
};

// One that the process holds already comes first, since two cannot share a GPU's memory.
void* open_library(std::string& trouble) {
  std::vector<std::pair<std::string, int>> places{{"", RTLD_NOLOAD}};
  if (const char* root = secure_getenv("ROCM_PATH"); root && *root) places.emplace_back(root + std::string("/lib/"), 0);
  places.insert(places.end(), {{"", 0}, {"/opt/rocm/lib/", 0}});
  for (const auto& [folder, mode] : places) {
    for (const char* name : {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"}) {
      const std::string path = folder + name;
      if (void* found = dlopen(path.c_str(), RTLD_LAZY | RTLD_NODELETE | mode)) return found;
      // A library that is there, and lacks one of its own, is worth naming.
      const char* reason = dlerror();
      const bool absent = !reason || std::string_view(reason).starts_with(path + ": cannot open");
      if (!absent && trouble.empty()) trouble = reason;
    }
  }
  return nullptr;
}

void unload() {
  // A forked child has none of the GPU's memory.
  if (getpid() == starting_process) {
    auto& last = immortal<LastWork>();
    std::unique_lock lock(last.mutex);
    const auto jobs = std::move(last.jobs);
    lock.unlock();
    for (const auto& [owner, work] : jobs) {
      if (const auto held = owner.lock()) work();
    }
  }
  unloading = true;
}

const Runtime* start() {
  std::string trouble;
  library = open_library(trouble);
  if (!library) {
    complain("this program was built for AMD GPUs, and cannot load the HIP runtime: " +
             (trouble.empty() ? "libamdhip64.so was not found" : trouble) +
             "; install ROCm, or set ROCM_PATH to where it is");
    return nullptr;
  }
  auto started = std::make_unique<Runtime>();
  if (started->count_devices.attempt(&started->device_count) != cudaSuccess || started->device_count <= 0) {
    complain(
        "this program was built for AMD GPUs, and the HIP runtime finds none; see whether rocminfo lists one, and "
        "whether you may open /dev/kfd");
    return nullptr;
  }
  started->get_version.attempt(&started->version);
  started->version /= 100000;
  // Exit handlers run in reverse order, so this one runs before HIP's own.
  starting_process = getpid();
  std::atexit(unload);
  return started.release();
}

}  // namespace

cudaError_t code_of(Status status) {
  return status >= 0 && status < cudaErrorUnknown ? static_cast<cudaError_t>(status) : cudaErrorUnknown;
}

std::string name_of(Status status) {
  const auto name = reinterpret_cast<const char* (*)(Status)>(find_symbol("hipGetErrorName"));
  return name ? name(status) : "error " + std::to_string(status);
}

void check(Status status, const char* function) {
  if (status == cudaSuccess) return;
  const cudaError_t code = code_of(status);
  if (code == cudaErrorMemoryAllocation || code == cudaErrorCudartUnloading) fail(code);
  if (!find_symbol(function)) fail(code, std::string("the HIP runtime lacks ") + function + "; install a newer ROCm");
  fail(code, function + (" failed with " + name_of(status)));
}

void* find_symbol(const char* name) { return dlsym(library, name); }

bool is_unloading() { return unloading.load(std::memory_order_relaxed); }

void before_unloading(std::weak_ptr<void> owner, std::function<void()> work) {
  auto& last = immortal<LastWork>();
  const std::lock_guard lock(last.mutex);
  std::erase_if(last.jobs, [](const auto& job) { return job.first.expired(); });
  last.jobs.emplace_back(std::move(owner), std::move(work));
}

const Runtime& runtime() {
  static const Runtime* const started = start();
  require(started != nullptr, cudaErrorNoDevice);
  return *started;
}

}  // namespace cuferry::runtime::hip
