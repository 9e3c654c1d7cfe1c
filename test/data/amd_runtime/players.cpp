// What the kernels of host.cu and children.cu do, for the mock HIP runtime to run in their place.
#include <atomic>
#include <cstring>
#include <functional>
#include <new>
#include <thread>

#include "abi/amd_bundle.h"
#include "children.h"
#include "lowering/amd/library/requests.hpp"

using namespace cuferry::amd;
using Symbols = const std::function<void*(const char*)>&;

namespace {

// The value whose record says that its text did not fit.
constexpr int cut_short = 9;

void post(Symbols symbol, uint16_t stream, const char* format, int value) {
  const auto& services = *static_cast<Services*>(symbol(services_symbol));
  constexpr unsigned size = sizeof(Record) + 8;
  char* place = reinterpret_cast<char*>(services.mailbox + 1) + *services.reserved % services.mailbox->capacity;
  *services.reserved += size;
  auto* record = new (place) Record{0, stream, value == cut_short, format, std::memcpy(place + sizeof(Record), &value, sizeof value)};
  __atomic_store_n(&record->size, size, __ATOMIC_RELEASE);
}

struct Appended {
  long long* digits;
  int digit;
};

// One thread's calls, as cuda_device_runtime_api.h makes them.
struct PlayedRuntime {
  Status ask(unsigned operation, __cuferry_device_call&& call = {}) { return serve(grid, operation, call, last); }

  unsigned long long query(unsigned operation, int which, unsigned long long value = 0, const void* kernel = nullptr) {
    __cuferry_device_call call{.__query = {which, value, kernel}};
    return serve(grid, operation, call, last) == success ? call.__query.__value : 0;
  }

  const Child* child(unsigned bound) {
    const Child* kernel = grid.children;
    while (kernel->most_threads != bound) ++kernel;
    return kernel;
  }

  void launch(unsigned bound, Where where, unsigned threads, const auto& parameters) {
    const Child* kernel = child(bound);
    auto* buffer = reinterpret_cast<void*>(query(__cuferry_get_parameter_buffer, 0, sizeof parameters));
    if (!buffer) return;
    std::memcpy(buffer, &parameters, sizeof parameters);
    ask(__cuferry_launch_device,
        {.__stream = reinterpret_cast<void*>(where), .__launch = {kernel, buffer, {1, 1, 1}, {threads, 1, 1}, 0}});
  }

  void append(Where where, unsigned threads, long long* digits, int digit) {
    launch(32, where, threads, Appended{digits, digit});
  }
  void act(Where where, unsigned threads, Part part) { launch(64, where, threads, part); }
  void fill(void* to, int byte, size_t size) { ask(__cuferry_fill, {.__transfer = {to, nullptr, size, 0, size, 1, byte}}); }
  void copy(void* to, void* from, size_t size) { ask(__cuferry_copy, {.__transfer = {to, from, size, size, size, 1, 0}}); }
  int warp_size() { return query(__cuferry_get_attribute, 10); }
  size_t pending_limit() { return query(__cuferry_get_limit, 4); }
  int device() { return query(__cuferry_get_device, 0); }
  int device_count() { return query(__cuferry_get_device_count, 0); }
  int occupancy(int threads, size_t shared_bytes) { return query(__cuferry_get_occupancy, threads, shared_bytes, child(64)); }
  int last_error() { return ask(__cuferry_get_last_error); }
  void synchronize() { ask(__cuferry_synchronize); }

  Requests& grid;
  Status last = success;
};

}  // namespace

extern "C" {

void play_add(const char* packed, unsigned threads, Symbols symbol) {
  struct Parameters {
    char step;
    int* values;
  };
  const auto& [step, values] = *reinterpret_cast<const Parameters*>(packed);
  for (unsigned i = 0; i < threads; ++i) values[i] += step * *static_cast<int*>(symbol("factor"));
  ++**static_cast<int**>(symbol("launches"));
}

void play_append(const char* packed, unsigned, Symbols) {
  const auto& [digits, digit] = *reinterpret_cast<const Appended*>(packed);
  *digits = *digits * 10 + digit;
}

void play_act(const char* packed, unsigned threads, Symbols) {
  struct Parameters {
    Part part;
    char last;
    Requests* requests;
  };
  const auto& parameters = *reinterpret_cast<const Parameters*>(packed);
  for (unsigned i = 0; i < threads; ++i) perform_part(PlayedRuntime{*parameters.requests}, i, parameters.part);
}

void play_note_launch_kind(const char* packed, unsigned, Symbols) {
  struct Parameters {
    int* kinds;
    char place;
    uint64_t is_cooperative;
  };
  const auto& [kinds, place, is_cooperative] = *reinterpret_cast<const Parameters*>(packed);
  kinds[place] = is_cooperative;
}

void play_hold(const char* packed, unsigned, Symbols) {
  while (!**reinterpret_cast<std::atomic<int>* const*>(packed)) std::this_thread::yield();
}

void play_say(const char* packed, unsigned, Symbols symbol) {
  post(symbol, 1, "device says %03d\n", *reinterpret_cast<const int*>(packed));
}

void play_fail(const char*, unsigned, Symbols symbol) {
  post(symbol, 2, "assertion %d failed\n", 1);
  static_cast<Services*>(symbol(services_symbol))->mailbox->fault = assertion_fault;
}

void play_measure_heap(const char* packed, unsigned, Symbols symbol) {
  const auto& services = *static_cast<Services*>(symbol(services_symbol));
  **reinterpret_cast<size_t* const*>(packed) = services.heap[services.heap_bytes - 1] ? 0 : services.heap_bytes;
}
}
