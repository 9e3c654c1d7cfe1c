// The toolkit's headers need none of the host's.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>
#include <curand_kernel.h>
#include <math_constants.h>
#include <mma.h>

extern "C" __global__ void compute(int* result) {
  namespace groups = cooperative_groups;
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
  nvcuda::wmma::fill_fragment(tile, 5.0f);
  curandState state;
  curand_init(1, 0, 0, &state);
  const float product = __half2float(__hmul(__float2half(3), __float2half(4)));
  // 20 + 12 + 5 + 5
  *result = groups::reduce(groups::coalesced_threads(), 20, groups::plus<int>()) + int(product) + int(tile.x[0]) +
            int(cuCabsf(make_cuFloatComplex(3, 4))) + (curand_uniform(&state) > 1);
}
