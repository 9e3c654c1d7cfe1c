// What every benchmark shares, CUDA or not: its size, its input, the timing loop and the lines that bench/run reads.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace cuferry::bench {

// bench/run sets the variable for a GPU. A kernel and its twin get their size from the same call.
inline int sized(int for_cpu, int for_gpu) { return std::getenv("CUFERRY_BENCH_LARGE") ? for_gpu : for_cpu; }

constexpr int blocks_for(int items, int per_block) { return (items + per_block - 1) / per_block; }

// Repeatable values spread evenly over [0, limit).
template <class T>
std::vector<T> noise(size_t count, uint64_t seed, double limit = 1) {
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    value = static_cast<T>(static_cast<double>(seed >> 40) * 0x1p-24 * limit);
  }
  return values;
}

// Compares every `step`th element with expected(index). The tolerance is absolute below 1 and relative above.
template <class T, class Expected>
bool matches(const std::vector<T>& actual, Expected expected, double tolerance = 0, int step = 1) {
  for (int i = 0; i < static_cast<int>(actual.size()); i += step) {
    const double wanted = expected(i);
    const double got = actual[i];
    if (!(std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted)))) {
      std::printf("element %d is %.9g, not %.9g\n", i, got, wanted);
      return false;
    }
  }
  return true;
}

// The least of several runs, since other load only ever adds time. One run returns its own microseconds.
template <class TimedRun>
double best_of(TimedRun timed_run) {
  constexpr int fewest_runs = 5, most_runs = 50;
  constexpr double enough_microseconds = 200'000;
  timed_run();
  double best = timed_run(), total = best;
  for (int runs = 1; runs < fewest_runs || (runs < most_runs && total < enough_microseconds); ++runs) {
    const double microseconds = timed_run();
    best = std::min(best, microseconds);
    total += microseconds;
  }
  return best;
}

template <class Work>
double time_on_host(Work work) {
  return best_of([&] {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  });
}

// Returns the program's exit status.
inline int report(double microseconds, bool correct) {
  std::printf("%.2f us\n%s\n", microseconds, correct ? "PASSED" : "FAILED");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace cuferry::bench
