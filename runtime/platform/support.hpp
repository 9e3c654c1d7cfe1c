// Small tools that the API layer and the platforms share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <thread>
#include <utility>

namespace cuferry::runtime {

// Static constructors and destructors of the program call the runtime, and its threads outlive main, so each of its
// singletons is made on first use and never destroyed.
template <class T>
T& immortal() {
  static T* const instance = new T;
  return *instance;
}

template <class... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};
template <class... Functions>
Overloaded(Functions...) -> Overloaded<Functions...>;

constexpr std::size_t round_up(std::size_t value, std::size_t step) { return (value + step - 1) / step * step; }

// Waits for what sends no signal. It overshoots by about a sixteenth of the wait, and by a millisecond at most.
template <class Predicate>
void poll_until(const Predicate& done) {
  using Clock = std::chrono::steady_clock;
  for (const auto start = Clock::now(); !done();)
    std::this_thread::sleep_for(std::min<Clock::duration>((Clock::now() - start) / 16, std::chrono::milliseconds(1)));
}

}  // namespace cuferry::runtime
