// clang copies a long struct byte by byte, and swaps a short one through local memory.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

struct Record {
  float4 fields[10];
};

__global__ void reverse_fields(Record* out, const Record* in) {
  __shared__ Record records[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Record& record = records[threadIdx.x];
  record = in[i];
  for (int low = 0; low < 5; ++low) {
    const float4 kept = record.fields[low];
    record.fields[low] = record.fields[9 - low];
    record.fields[9 - low] = kept;
  }
  __syncthreads();
  out[i] = records[threadIdx.x ^ 1];
}

int main() {
  constexpr int floats = sizeof(Record) / sizeof(float);
  const int count = sized(1 << 10, 1 << 19);
  const auto values = noise<float>(count * floats, 1);
  DeviceArray<float> in(values), out(values.size());
  const double time = time_on_device([&] {
    reverse_fields<<<count / 128, 128>>>(reinterpret_cast<Record*>(out.data()), reinterpret_cast<Record*>(in.data()));
  });
  const auto expected = [&](int i) { return values[(i / floats ^ 1) * floats + (9 - i % floats / 4) * 4 + i % 4]; };
  return report(time, matches(out.to_host(), expected));
}
