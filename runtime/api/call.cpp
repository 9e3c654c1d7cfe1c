// The lock, each thread's state, initialisation, and what becomes of them in a forked child.
#include "runtime/api/call.hpp"

#include <pthread.h>

#include <cstdlib>
#include <mutex>
#include <stdexcept>

namespace cuferry::runtime {
namespace {

constinit std::mutex api_mutex;
constinit bool initialized = false;
constinit bool forked_after_initialization = false;
constinit thread_local Thread* thread_state = nullptr;

// A thread_local with a destructor would be gone before the main thread's static destructors call us.
pthread_key_t create_thread_key() {
  pthread_key_t key;
  pthread_key_create(&key, [](void* state) {
    if (forked_after_initialization) return;
    const std::lock_guard lock(api_mutex);
    delete static_cast<Thread*>(state);
    thread_state = nullptr;
  });
  const auto unlock_in_child = [] {
    forked_after_initialization = initialized;
    api_mutex.unlock();
  };
  pthread_atfork([] { api_mutex.lock(); }, [] { api_mutex.unlock(); }, unlock_in_child);
  return key;
}

// Scripts hide every device to make a program take its path without CUDA. Any other list is for a GPU's driver.
bool devices_are_hidden() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible && (*visible == '\0' || *visible == '-');
}

}  // namespace

Thread& this_thread() {
  if (!thread_state) {
    static const pthread_key_t key = create_thread_key();
    thread_state = new Thread;
    pthread_setspecific(key, thread_state);
  }
  return *thread_state;
}

void initialize() {
  if (initialized) return;
  require(!devices_are_hidden(), cudaErrorNoDevice);
  platform().device_count();
  initialized = true;
}

cudaError_t run_call(CallKind kind, void (*body)(const void*), const void* closure) noexcept {
  Thread& thread = this_thread();
  // A signal handler that exits, or a user object's destructor, has interrupted a call.
  if (thread.in_call) return cudaErrorNotPermitted;
  // The child has none of the threads that did the work.
  if (forked_after_initialization) return thread.last_error = cudaErrorInitializationError;

  Error error{cudaSuccess, false};
  thread.in_call = true;
  thread.call = kind;
  try {
    const std::lock_guard lock(api_mutex);
    if (kind.needs_device) {
      require(!thread.in_callback, cudaErrorNotPermitted);
      require(initialized || !kind.driver, cudaErrorInitializationError);
      initialize();
    }
    body(closure);
  } catch (const Error& thrown) {
    error = thrown;
  } catch (const std::bad_alloc&) {
    error = {cudaErrorMemoryAllocation};
  } catch (const std::length_error&) {
    error = {cudaErrorMemoryAllocation};
  }
  thread.in_call = false;
  if (error.remembered && !kind.driver) thread.last_error = error.code;
  return error.code;
}

Unlocked::Unlocked() { api_mutex.unlock(); }

Unlocked::~Unlocked() { api_mutex.lock(); }

void run_callback(const std::function<void()>& callback) {
  Thread& thread = this_thread();
  thread.in_callback = true;
  callback();
  thread.in_callback = false;
}

}  // namespace cuferry::runtime
