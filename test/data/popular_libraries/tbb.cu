// nvcc: -ltbb
#include <tbb/tbb.h>

#include "check.cuh"

int main() {
  tbb::concurrent_vector<int> all;
  tbb::parallel_for(0, 100, [&](int i) { all.push_back(i); });
  const auto add = [&](tbb::blocked_range<int> part, int sum) {
    for (int i = part.begin(); i < part.end(); ++i) sum += all[i];
    return sum;
  };
  HOLDS(tbb::parallel_reduce(tbb::blocked_range<int>(0, 100), 0, add, std::plus<int>()) == 4950);
  return verdict();
}
