// What the kernels of host.cu do, for the mock HIP runtime to run in their place.
#include <atomic>
#include <cstring>
#include <functional>
#include <new>
#include <thread>

#include "abi/amd_bundle.h"

using namespace cuferry::amd;
using Symbols = const std::function<void*(const char*)>&;

namespace {

void post(Symbols symbol, unsigned stream, const char* format, int value) {
  const auto& services = *static_cast<Services*>(symbol(services_symbol));
  constexpr unsigned size = sizeof(Record) + 8;
  char* place = reinterpret_cast<char*>(services.mailbox + 1) + *services.reserved % services.mailbox->capacity;
  *services.reserved += size;
  auto* record = new (place) Record{0, stream, format, std::memcpy(place + sizeof(Record), &value, sizeof value)};
  __atomic_store_n(&record->size, size, __ATOMIC_RELEASE);
}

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
