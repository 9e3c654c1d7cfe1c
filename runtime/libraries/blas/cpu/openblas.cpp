// OpenBLAS is opened rather than linked. A program may bring another BLAS, or define dgemm_ in terms of cuBLAS.
#include "runtime/libraries/blas/cpu/openblas.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <stdexcept>

#include <cuda_runtime_api.h>

namespace cuferry::libraries::blas::cpu {
namespace {

void* open_library() {
  for (const char* path : {CUFERRY_OPENBLAS, "libopenblas.so.0"}) {
    if (void* library = dlopen(path, RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  std::fprintf(stderr, "cuferry: this CUDA library needs OpenBLAS on this target: %s. Install libopenblas0.\n",
               dlerror());
  return nullptr;
}

void* library() {
  static void* const opened = open_library();
  return opened;
}

std::atomic<int> calls_in_progress;
std::atomic<pid_t> calling_process, ending_thread;

// This runs after the program's destructors, and before those of OpenBLAS, which was loaded later.
[[gnu::destructor(101)]] void wait_for_calls() {
  ending_thread = gettid();
  while (calls_in_progress > 0 && calling_process == getpid()) usleep(1000);
}

}  // namespace

bool load_openblas() {
  int threads = 0;
  if (cudaDeviceGetAttribute(&threads, cudaDevAttrMultiProcessorCount, 0) != cudaSuccess || !library()) return false;
  calling_process = getpid();
  // OpenBLAS does not know of a control group's limit.
  if (reinterpret_cast<int (*)()>(find_symbol("openblas_get_num_threads"))() > threads)
    reinterpret_cast<void (*)(int)>(find_symbol("openblas_set_num_threads"))(threads);
  return true;
}

InOpenBlas::InOpenBlas() {
  ++calls_in_progress;
  if (ending_thread == 0 || ending_thread == gettid()) return;
  --calls_in_progress;
  for (;;) pause();
}

InOpenBlas::~InOpenBlas() { --calls_in_progress; }

void* find_symbol(const std::string& name) {
  void* symbol = dlsym(library(), name.c_str());
  if (!symbol) throw std::runtime_error("this OpenBLAS has no " + name);
  return symbol;
}

char letter_of(cublasOperation_t operation) { return "NTC"[operation]; }
char letter_of(cublasFillMode_t fill) { return "LU"[fill]; }
char letter_of(cublasDiagType_t diagonal) { return "NU"[diagonal]; }
char letter_of(cublasSideMode_t side) { return "LR"[side]; }

char prefix_of(cudaDataType type) { return (is_complex(type) ? "cz" : "sd")[real_type(type) == CUDA_R_64F]; }

}  // namespace cuferry::libraries::blas::cpu
