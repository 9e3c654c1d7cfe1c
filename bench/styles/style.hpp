// Times one way of writing a kernel, and prints the line that bench/cpu reads.
#pragma once

#include <cstring>

#include "bench/support/device.hpp"

namespace cuferry::bench {

// `launch` gets an array of zeros for its result. A wrong result ends the program.
template <class T, class Problem, class Launch>
void measure_style(const char* name, const Problem& problem, size_t outputs, Launch launch) {
  const char* only = std::getenv("CUFERRY_BENCH_STYLE");
  if (only && std::strcmp(only, name) != 0) return;
  DeviceArray<T> out(outputs);
  out.clear();
  const double time = time_on_device([&] { launch(out); });
  if (!problem.solved_by(out.to_host())) {
    std::printf("%s\nFAILED\n", name);
    std::exit(EXIT_FAILURE);
  }
  std::printf("%.2f us %s\n", time, name);
}

}  // namespace cuferry::bench
