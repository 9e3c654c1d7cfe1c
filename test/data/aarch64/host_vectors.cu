// nvcc: -O2 -Xcompiler -mcpu=neoverse-n1
// Host code uses Arm's own headers and g++'s types for vectors, and the device pass reads them too.
#include <arm_acle.h>
#include <arm_neon.h>

#include <cstdio>

// From version 2.38, glibc's <math.h> has such lines for every compiler that says it is g++.
typedef __Float32x4_t Floats;
typedef __SVFloat32_t Scalable;
__attribute__((__aarch64_vector_pcs__)) Floats vector_cosine(Floats);
Scalable scalable_cosine(Scalable, __SVBool_t);

struct Batch {
  float32x4_t values;
#ifdef __ARM_FEATURE_DOTPROD
  int padding[5];
#endif
  int last;
};

__global__ void read(const Batch* batch, int* out) { *out = batch->last; }

#ifdef __LITTLE_ENDIAN__
#error g++ does not define this
#endif

static bool lanes_are_in_order() {
  const float values[] = {0.5f, 1.5f, 2.5f, 3.5f};
  const float32x4_t all = vld1q_f32(values);
  float zipped[4];
  vst1q_f32(zipped, vzip1q_f32(all, vrndmq_f32(all)));
  return vgetq_lane_f32(all, 0) == 0.5f && all[3] == 3.5f && vget_low_f32(all)[1] == 1.5f && zipped[2] == 1.5f &&
         zipped[3] == 1 && vextq_f32(all, vdupq_n_f32(9), 1)[3] == 9;
}

int main() {
  Batch* batch;
  cudaMallocManaged(&batch, sizeof *batch);
  batch->values = vmulq_n_f32(vdupq_n_f32(2), 3);
  batch->last = vaddvq_s32(vdotq_s32(vdupq_n_s32(0), vdupq_n_s8(2), vdupq_n_s8(-3)));
  read<<<1, 1>>>(batch, batch->padding);
  const bool has_run = cudaDeviceSynchronize() == cudaSuccess;
  const bool is_right = batch->padding[0] == -96 && vaddvq_f32(batch->values) == 24 && __crc32b(0, 1) == 0x77073096;
  puts(has_run && is_right && lanes_are_in_order() ? "PASSED" : "FAILED");
}
