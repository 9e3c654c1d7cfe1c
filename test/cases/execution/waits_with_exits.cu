// nvcc: -O2 -arch=sm_80
// A thread that waits lets the others run, whatever else may end its loop and however it polls.
#include <cstring>

#include "check.h"

struct Limited {
  __device__ void operator()(int* turn, int mine, int) const {
    for (long long tries = 0; tries < 1ll << 40 && atomicAdd(turn, 0) != mine; ++tries) {
    }
  }
};

struct Timed {
  __device__ void operator()(int* turn, int mine, int) const {
    const long long start = clock64();
    while (*static_cast<volatile int*>(turn) != mine && clock64() - start < 1ll << 40) __nanosleep(20);
  }
};

struct Cancellable {
  __device__ void operator()(int* turn, int mine, int cancelled) const {
    while (*static_cast<volatile int*>(turn) != mine) {
      if (cancelled) return;
    }
  }
};

// It has the shape of a retry, but goes on while the exchange succeeds.
struct UntilChanged {
  __device__ void operator()(int* turn, int mine, int) const {
    for (int seen = atomicAdd(turn, 0), before; seen != mine;) {
      do {
        before = seen;
        seen = atomicCAS(turn, before, before);
      } while (seen == before);
    }
  }
};

// This is stricter than nvcc, whose build of it starves on a GPU.
struct Counting {
  __device__ void operator()(int* turn, int mine, int) const {
    for (unsigned tries = 0; tries < 2'000'000'000 && atomicOr(turn, 0) != mine; ++tries) turn[1 + mine] = tries;
  }
};

// The last thread goes first, so that no order of running them helps.
template <class Wait>
__global__ void take_turns(int* turn, int* order, int cancelled) {
  const int rank = threadIdx.y * blockDim.x + threadIdx.x, mine = blockDim.x * blockDim.y - 1 - rank;
  Wait()(turn, mine, cancelled);
  order[mine] = atomicAdd(turn, 1);
}

template <class Wait>
void check() {
  for (const dim3 block : {dim3(40), dim3(8, 6)}) {
    const int threads = block.x * block.y;
    int *turn = zeroed<int>(1 + threads), *order = zeroed<int>(threads);
    take_turns<Wait><<<1, block>>>(turn, order, 0);
    FINISH();
    for (int i = 0; i < threads; ++i) EXPECT(order[i] == i);
  }
}

// A NaN differs from itself, so this retry goes on until another warp puts a number there.
__global__ void retry_on_nan(int* word) {
  if (threadIdx.x == 32) atomicExch(word, __float_as_int(1));
  if (threadIdx.x != 0) return;
  float seen = __int_as_float(*word), expected;
  do {
    expected = seen;
    seen = __int_as_float(atomicCAS(word, __float_as_int(expected), __float_as_int(expected + 1)));
  } while (seen != expected);
}

int main() {
  check<Limited>();
  check<Timed>();
  check<Cancellable>();
  check<UntilChanged>();
  check<Counting>();

  int* word = zeroed<int>(1);
  *word = 0x7fffffff;
  retry_on_nan<<<1, 64>>>(word);
  FINISH();
  EXPECT(*word == 0x40000000);
  puts("PASSED");
}
