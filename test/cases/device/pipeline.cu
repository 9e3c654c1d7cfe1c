// nvcc: -arch=sm_80 -std=c++17
// cuda::pipeline keeps producers and consumers in step, and a thread's own pipeline delivers its copies.
#include <cooperative_groups.h>
#include <cuda/pipeline>

#include "check.h"

const int STAGES = 2, BATCHES = 5, WIDTH = 32;

__global__ void stream_through(const int* in) {
  __shared__ int staged[STAGES][WIDTH], own[2 * WIDTH];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
  const bool produces = threadIdx.x >= WIDTH;
  const int lane = threadIdx.x % WIDTH;
  auto shared = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state,
                                    produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int batch = 0; batch < BATCHES; batch++) {
    if (produces) {
      shared.producer_acquire();
      cuda::memcpy_async(&staged[batch % STAGES][lane], in + batch * WIDTH + lane, sizeof(int), shared);
      shared.producer_commit();
    } else {
      shared.consumer_wait();
      CHECK_EQUAL(staged[batch % STAGES][lane ^ 1], batch * WIDTH + (lane ^ 1));
      shared.consumer_release();
    }
  }

  auto single = cuda::make_pipeline();
  single.producer_acquire();
  cuda::memcpy_async(own + threadIdx.x, in + lane, cuda::aligned_size_t<4>(sizeof(int)), single);
  single.producer_commit();
  cuda::pipeline_consumer_wait_prior<0>(single);
  CHECK_EQUAL(own[threadIdx.x], lane);
}

int main() {
  int* in = managed<int>(BATCHES * WIDTH);
  for (int i = 0; i < BATCHES * WIDTH; i++) in[i] = i;
  stream_through<<<2, 2 * WIDTH>>>(in);
  return verdict();
}
