// A large struct that a kernel takes by value and changes is copied in words, so that ptxas can keep it in registers.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

struct Table {
  float entries[48];
};

__global__ void look_up(float* out, Table table, int changed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  table.entries[changed] = -1;
  out[i] = table.entries[blockIdx.x % 48];
}

int main() {
  const int count = sized(1 << 14, 1 << 22);
  const auto values = noise<float>(48, 1);
  Table table;
  std::copy(values.begin(), values.end(), table.entries);
  DeviceArray<float> out(count);
  const double time = time_on_device([&] { look_up<<<count / 128, 128>>>(out.data(), table, 7); });
  return report(time, matches(out.to_host(), [&](int i) { return i / 128 % 48 == 7 ? -1 : values[i / 128 % 48]; }));
}
