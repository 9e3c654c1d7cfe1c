// nvcc:
// Launches, asm statements and pragmas in nvcc's spellings: in a header, in templates, and put together by macros.
#include "expect.cuh"
#include "spelling_variants.cuh"

[[deprecated]] __device__ int old_way() { return 1; }

__global__ void registers(int *out) {
  int lane, thread, again;
  READ_REGISTER(laneid, lane);
  asm volatile("mov.u32 %0, %tid.x;" : "=r"(thread));
  asm volatile("mov.u32 %0, " LANE ";" : "=r"(again));
  atomicAdd(out, lane + 10 * thread + 100 * again);
}

PRAGMA(nv_diagnostic push)
PRAGMA(nv_diag_suppress 177, 1215)
__global__ void loops(int *out, int n) {
  UNROLL
  int sum = old_way();
  UNROLL
  UNROLL_TWICE
  EACH(i, 4) sum += i;
  if (n > 0) {
    sum += triangle<-1>(n) + triangle<2>(n);
    UNROLL
  }
  out[0] = sum;
  out[1] = smaller<true>(-n, n);
  out[2] = smaller<false>(-n, n);
}
PRAGMA(nv_diagnostic pop)

int main() {
  int *out = results();
  LAUNCH(count<1>, out);
  count<1> OPEN 2, 5 CLOSE(out + 1);
  count<1><<<GRID, {2}>>>(out + 2);
  launch_in_template<short>(out + 3);
  registers<<<1, 4>>>(out + 4);
  loops<<<1, 1>>>(out + 5, 5);
  finish_kernels();
  EXPECT(out[0], 4);
  EXPECT(out[1], 10);
  EXPECT(out[2], 12);
  EXPECT(out[3], 42);
  EXPECT(out[4], 666);
  EXPECT(out[5], 27);
  EXPECT(out[6], -5);
  EXPECT(out[7], 5);
  EXPECT(Stream<int>() << 1, 2);
  EXPECT(sizeof "k << <1, 1>> >()", 17);
  return verdict();
}
