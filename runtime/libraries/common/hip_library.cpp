// The search follows the HIP runtime that the process has loaded, since a library of another ROCm would bring its own.
#include "runtime/libraries/common/hip_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace cuferry::libraries {
namespace {

using Folders = std::vector<std::string>;

int add_runtime_folder(dl_phdr_info* object, std::size_t /*size*/, void* folders) {
  const std::string_view path = object->dlpi_name;
  // The second is DTK's name for it.
  for (const char* runtime : {"/libamdhip64.so", "/libgalaxyhip.so"}) {
    const std::size_t name = path.rfind(runtime);
    if (name != std::string_view::npos) static_cast<Folders*>(folders)->emplace_back(path.substr(0, name + 1));
  }
  return 0;
}

// Each ends in a slash, but for the empty one, which is the loader's own search.
Folders search_folders() {
  Folders folders;
  dl_iterate_phdr(add_runtime_folder, &folders);
  folders.emplace_back();
  for (const char* variable : {"ROCM_PATH", "DTKROOT"}) {
    if (const char* root = std::getenv(variable); root && *root) folders.push_back(std::string(root) + "/lib/");
  }
  folders.insert(folders.end(), {"/opt/rocm/lib/", "/opt/dtk/lib/"});
  return folders;
}

void* open_library(const char* file, const char* stands_for) {
  std::string reason = "it was not found";
  for (const std::string& folder : search_folders()) {
    // The name without a version comes only with the development package.
    for (const char* version : {"", ".7", ".6", ".5", ".4", ".3", ".2", ".1", ".0"}) {
      const std::string path = folder + "lib" + file + ".so" + version;
      if (void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) return handle;
      const std::string error = dlerror();
      if (!error.starts_with(path + ": cannot open shared object file")) reason = error;
    }
  }
  std::fprintf(stderr, "cuferry: %s needs lib%s.so on this target, and %s%s. Install %s, or set ROCM_PATH.\n",
               stands_for, file, reason.starts_with("it ") ? "" : "it cannot be loaded: ", reason.c_str(), file);
  return nullptr;
}

template <class... Arguments>
bool runtime_does(const char* name, Arguments... arguments) {
  static const HipLibrary runtime("amdhip64", "CUDA's libraries");
  const auto function = runtime.find<int(Arguments...)>(name);
  return function && function(arguments...) == 0;
}

}  // namespace

HipLibrary::HipLibrary(const char* file, const char* stands_for)
    : file_(file), handle_(open_library(file, stands_for)) {}

bool HipLibrary::has(const char* symbol) const { return handle_ && dlsym(handle_, symbol); }

void* HipLibrary::address(const char* symbol) const {
  if (!handle_) return nullptr;
  void* found = dlsym(handle_, symbol);
  if (!found) std::fprintf(stderr, "cuferry: the installed lib%s.so has no %s.\n", file_, symbol);
  return found;
}

void order_streams(ihipStream_t* earlier, ihipStream_t* later) {
  const auto is_running = [](ihipStream_t* stream) {
    int capture = 0;
    return runtime_does("hipStreamIsCapturing", stream, &capture) && capture == 0;
  };
  // A stream that has been destroyed has no work left, and its error is not the program's.
  if (!is_running(earlier) || !is_running(later)) {
    runtime_does("hipGetLastError");
    return;
  }
  constexpr unsigned untimed = 2;
  void* event = nullptr;
  if (!runtime_does("hipEventCreateWithFlags", &event, untimed)) return;
  if (runtime_does("hipEventRecord", event, earlier)) runtime_does("hipStreamWaitEvent", later, event, 0U);
  runtime_does("hipEventDestroy", event);
}

}  // namespace cuferry::libraries
