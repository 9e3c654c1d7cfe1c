// nvcc: -O2 -arch=sm_90
// memcpy and its kin need no alignment, whatever the types of their pointers, on the device and on the host.
#include <cstring>
#include <initializer_list>

#include "check.h"

struct Reader {
  __host__ __device__ explicit Reader(const uint4* from) : end(__builtin_memcpy(&value, from, sizeof value)) {}

  uint4 value;
  void* end;
};

__host__ __device__ __noinline__ void shuffle_bytes(uint4* to, const uint4* from) {
  __builtin_memcpy(to, from, sizeof *to);
  memcpy(to + 1, from, sizeof *to);
  __builtin_memset(to + 2, 7, sizeof *to);
  [=] { __builtin_memcpy(&to[3], &from[0], sizeof *to); }();
  const Reader reader(from);
  __builtin_memcpy(to + 4, &reader.value, sizeof *to);
}

__global__ void shuffle_on_device(uint4* to, const uint4* from) { shuffle_bytes(to, from); }

int main() {
  for (const bool on_device : {true, false}) {
    unsigned char *from = zeroed<unsigned char>(17) + 1, *to = zeroed<unsigned char>(83) + 3;
    for (int i = 0; i < 16; ++i) from[i] = 20 + i;
    if (on_device) {
      shuffle_on_device<<<1, 1>>>(reinterpret_cast<uint4*>(to), reinterpret_cast<uint4*>(from));
    } else {
      shuffle_bytes(reinterpret_cast<uint4*>(to), reinterpret_cast<uint4*>(from));
    }
    FINISH();
    for (int i = 0; i < 80; ++i) EXPECT(to[i] == (i / 16 == 2 ? 7 : 20 + i % 16));
  }
  puts("PASSED");
}
