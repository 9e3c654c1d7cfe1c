/* The device library's types, used from a file that is not CUDA. It is compiled as C and as C++. */
#include <cuComplex.h>
#include <cuda_fp8.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <stdio.h>

static __host__ __device__ float last(float4 v) { return v.w; }

int main(void) {
  const cuComplex z = make_cuComplex(3, last(make_float4(0, 0, 0, 4)));
  int right = fabsf(cuCabsf(cuCdivf(cuCmulf(z, z), z)) - 5) < 1e-5f && sizeof(__half2_raw) == 4 && CUDART_PI_F > 3.14f;
#ifdef __cplusplus
  const half third = half(1) / half(3.0);
  right = right && __half_as_ushort(third) == 0x3555 && float(nv_bfloat16(third)) == 171 / 512.f;
  right = right && float(__nv_fp8_e4m3(third)) == 11 / 32.f;
#endif
  puts(right ? "PASSED" : "FAILED");
  return !right;
}
