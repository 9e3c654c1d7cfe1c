// nvcc: -arch=sm_90 -std=c++17
// cuda::pipeline keeps producers and consumers in step, and a thread's own pipeline delivers its copies.
#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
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

// Each thread leaves after its own number of batches: by quit() before a barrier, or by its destructor. CUDA's manual lets
// the others go on, though on an H200 with CUDA 13.0 they wait for ever.
__global__ void leave_early(int producers) {
  __shared__ int staged[STAGES][2 * WIDTH];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
  const auto block = cooperative_groups::this_thread_block();
  const auto batches_of = [](int thread) { return thread * 7 % (BATCHES + 1); };
  const int thread = threadIdx.x, partner = producers ? thread % producers : thread ^ 5;
  auto shared = producers ? cuda::make_pipeline(block, &state, size_t(producers)) : cuda::make_pipeline(block, &state);
  for (int batch = 0; batch < batches_of(thread); batch++) {
    if (!producers || thread < producers) {
      shared.producer_acquire();
      staged[batch % STAGES][thread] = 100 * batch + thread;
      shared.producer_commit();
    }
    if (thread < producers) continue;
    shared.consumer_wait();
    if (batch < batches_of(partner)) CHECK_EQUAL(staged[batch % STAGES][partner], 100 * batch + partner);
    shared.consumer_release();
  }
  if (producers) return;
  const bool is_last = shared.quit();
  CHECK_EQUAL(__syncthreads_count(is_last), 1);
}

// What a producer has committed outlasts it, and nothing more arrives.
__global__ void outlive_producer() {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
  auto shared = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state, size_t(2));
  if (threadIdx.x == 0) shared.producer_acquire(), shared.producer_commit(), shared.quit();
  __syncthreads();
  if (threadIdx.x == 1) shared.quit();
  __syncthreads();
  if (threadIdx.x < 2) return;
  CHECK(shared.consumer_wait_for(cuda::std::chrono::seconds(10)));
  shared.consumer_release();
  CHECK(!shared.consumer_wait_for(cuda::std::chrono::microseconds(10)));
}

__global__ void meet_twice() {
  __shared__ __mbarrier_t barrier;
  __shared__ int values[2 * WIDTH];
  if (threadIdx.x == 0) __mbarrier_init(&barrier, blockDim.x);
  __syncthreads();
  values[threadIdx.x] = threadIdx.x;
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) __nanosleep(20);
  CHECK_EQUAL(values[threadIdx.x ^ WIDTH], threadIdx.x ^ WIDTH);
  __mbarrier_arrive_and_drop(&barrier);
  while (!__mbarrier_test_wait_parity(&barrier, true)) __nanosleep(20);
}

int main() {
  meet_twice<<<2, 2 * WIDTH>>>();
  int* in = managed<int>(BATCHES * WIDTH);
  for (int i = 0; i < BATCHES * WIDTH; i++) in[i] = i;
  stream_through<<<2, 2 * WIDTH>>>(in);
#ifdef __CUFERRY_LOWERING__
  for (const int producers : {0, 6, WIDTH}) leave_early<<<2, 2 * WIDTH>>>(producers);
  outlive_producer<<<1, 4>>>();
#endif
  return verdict();
}
