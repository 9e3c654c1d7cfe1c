// nvcc: -O2
// Operations that trap or are undefined on a CPU give a GPU's results, in one lane and in many.
#include <climits>
#include <cmath>

#include "check.h"

struct Case {
  int a, b;
  float x;
  int quotient, left, right, to_int;
  unsigned logical_right, to_unsigned;
  long long wide_quotient;
};

__device__ void compute(Case& c) {
  c.quotient = c.a / c.b;
  c.wide_quotient = c.a * 0x100000000LL / c.b;
  c.left = c.a << c.b;
  c.right = c.a >> c.b;
  c.logical_right = (unsigned)c.a >> c.b;
  c.to_int = (int)c.x;
  c.to_unsigned = (unsigned)c.x;
}

__global__ void each_lane(Case* cases) { compute(cases[threadIdx.x]); }
__global__ void each_block(Case* cases) { compute(cases[blockIdx.x]); }

struct Wide {
  char tag;
  __int128 value;
};
__global__ void divide_wide(Wide wide, char after, __int128* out) { out[threadIdx.x] = wide.value / (after + threadIdx.x); }

int main() {
  for (const bool in_lanes : {true, false}) {
    Case* c = zeroed<Case>(4);
    c[0] = {7, 0, 3e9f};
    c[1] = {INT_MIN, -1, -3e9f};
    c[2] = {-100, 33, NAN};
    c[3] = {-100, 3, 5e9f};
    if (in_lanes) each_lane<<<1, 4>>>(c);
    if (!in_lanes) each_block<<<4, 1>>>(c);
    FINISH();
    EXPECT(c[0].quotient == -1 && c[1].quotient == INT_MIN && c[2].quotient == -3 && c[3].quotient == -33);
    EXPECT(c[3].wide_quotient == -100 * 0x100000000LL / 3);
    EXPECT(c[2].left == 0 && c[2].right == -1 && c[2].logical_right == 0 && c[3].left == -800 && c[3].right == -13);
    EXPECT(c[0].to_int == INT_MAX && c[1].to_int == INT_MIN && c[2].to_int == 0);
    EXPECT(c[0].to_unsigned == 3000000000u && c[1].to_unsigned == 0 && c[2].to_unsigned == 0);
    EXPECT(c[3].to_unsigned == UINT_MAX);
  }
  __int128* out = zeroed<__int128>(20);
  const __int128 value = -((__int128)12345 << 90);
  divide_wide<<<1, 20>>>({1, value}, 3, out);
  FINISH();
  for (int t = 0; t < 20; ++t) EXPECT(out[t] == value / (3 + t));
  puts("PASSED");
}
