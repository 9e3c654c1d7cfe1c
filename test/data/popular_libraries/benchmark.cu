// nvcc: -lbenchmark
#include <benchmark/benchmark.h>

#include "check.cuh"

static void launch(benchmark::State &state) {
  for (auto _ : state) {
    int value = result_of(twice, 1);
    double constant = 1;
    benchmark::DoNotOptimize(value);
    benchmark::DoNotOptimize(constant);
    benchmark::DoNotOptimize(value + 1);
    benchmark::ClobberMemory();
    HOLDS(value == 2 && constant == 1);
  }
}
BENCHMARK(launch)->Iterations(2);

int main() {
  HOLDS(benchmark::RunSpecifiedBenchmarks() == 1);
  return verdict();
}
