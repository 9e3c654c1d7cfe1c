// nvcc: -O2 -arch=sm_90
// The quick ways for whole blocks, full gangs and small quotients give way at their edges, in any shape of block.
#include <climits>
#include <initializer_list>

#include "check.h"

constexpr int most = 1024;
const dim3 shapes[] = {256, 64, 48, 33, 1, {16, 3}, {64, 2, 2}, {5, 7}};

// Values trade places round a barrier, a private array outlives it, and each row has a tree that thins out.
__global__ void trees(int* out, int rounds) {
  __shared__ int cells[most];
  const int x = threadIdx.x, t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + x;
  int a = t, b = 3, own[4] = {t, 2 * t, 3 * t, 4 * t};
  for (int round = 0; round < rounds; ++round) {
    const int held = a;
    a = b, b = held;
    own[(t + round) % 4] += round;
    __syncthreads();
  }
  cells[t] = a + 2 * b + own[rounds % 4];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (x < half && x + half < blockDim.x) cells[t] += cells[t + half];
    __syncthreads();
  }
  if (x == 0) out[t / blockDim.x] = cells[t];
}

void check_trees() {
  int* out = zeroed<int>(most);
  for (const dim3 shape : shapes) {
    for (const int rounds : {0, 3}) {
      trees<<<1, shape>>>(out, rounds);
      FINISH();
      for (int row = 0; row < int(shape.y * shape.z); ++row) {
        int sum = 0;
        for (int t = row * shape.x; t < int((row + 1) * shape.x); ++t) {
          sum += rounds ? 3 + 2 * t + 4 * t : 2 * t + 6;
          for (int round = 0; round < rounds; ++round) sum += (t + round) % 4 == 3 ? round : 0;
        }
        EXPECT(out[row] == sum);
      }
    }
  }
}

// The index may wrap inside a block, whose first and last threads then both pass the test.
__global__ void bounded(int* out, unsigned start, unsigned bound) {
  __shared__ int inside[most];
  const unsigned i = start + blockIdx.x * blockDim.x + threadIdx.x;
  inside[threadIdx.x] = (i < bound) + 2 * (int(i) > 0);
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = inside[blockDim.x - 1 - threadIdx.x];
}

void check_bounds() {
  int* out = zeroed<int>(most);
  for (const unsigned threads : {128, 40}) {
    for (const unsigned start : {0u, 1u, -50u, INT_MAX - 50u}) {
      for (const unsigned bound : {0u, 128u, 129u, 200u, -20u}) {
        bounded<<<3, threads>>>(out, start, bound);
        FINISH();
        for (unsigned k = 0; k < 3 * threads; ++k) {
          const unsigned i = start + k / threads * threads + threads - 1 - k % threads;
          EXPECT(out[k] == (i < bound) + 2 * (int(i) > 0));
        }
      }
    }
  }
}

// `rare` is null where no iteration reads it.
__host__ __device__ unsigned walk(const unsigned* in, const unsigned* rare, unsigned t, unsigned start, unsigned n) {
  unsigned sum = 0;
  for (unsigned i = start + t; i - start < n && i != 77; i += 32) sum = sum * 3 + (i < 200 ? in[i - start] : 5);
  for (unsigned j = 0; j < n; ++j) {
    if (j != t) sum = sum * 5 + rare[t] + j;
  }
  return sum;
}

__global__ void walks(unsigned* out, const unsigned* in, const unsigned* rare, unsigned start, unsigned n) {
  out[threadIdx.x] = walk(in, rare, threadIdx.x, start, n);
}

void check_loops() {
  unsigned *out = zeroed<unsigned>(most), *in = zeroed<unsigned>(most);
  for (int i = 0; i < most; ++i) in[i] = i * i;
  for (const unsigned threads : {64, 21}) {
    for (const unsigned start : {0u, 100u, -100u}) {
      for (const unsigned n : {0, 1, 64, 65, 333}) {
        const unsigned* rare = n ? in : nullptr;
        walks<<<1, threads>>>(out, in, rare, start, n);
        FINISH();
        for (unsigned t = 0; t < threads; ++t) EXPECT(out[t] == walk(in, rare, t, start, n));
      }
    }
  }
}

template <class T>
__host__ __device__ void divide(T* out, T x, T same, T own) {
  out[0] = x / same, out[1] = x % same, out[2] = x / own, out[3] = x % own, out[4] = x / 7, out[5] = x % 16;
}

template <class T>
__global__ void divisions(T* out, const T* in, T same) {
  divide<T>(out + 6 * threadIdx.x, in[threadIdx.x], same, in[threadIdx.x] % 2 ? same : 3);
}

template <class T>
void check_divisions() {
  T *out = zeroed<T>(6 * 64), *in = zeroed<T>(64);
  for (const long long same : {1LL, 3LL, 49LL, -49LL, 65537LL, (1LL << 30) - 1, -(1LL << 30), 1LL * INT_MAX, (1LL << 40) + 5}) {
    for (const long long middle : {0LL, same, 1000 * same, 1LL << 30, -(1LL << 30), 1LL << 31, 1LL << 32, 1LL << 55}) {
      for (int t = 0; t < 64; ++t) in[t] = middle + t - 40;
      divisions<T><<<1, 64>>>(out, in, same);
      FINISH();
      for (int t = 0; t < 64; ++t) {
        T wanted[6];
        divide<T>(wanted, in[t], same, in[t] % 2 ? same : 3);
        for (int k = 0; k < 6; ++k) EXPECT(out[6 * t + k] == wanted[k]);
      }
    }
  }
}

// It runs long enough for the runtime to change variants, and no count is lost when it does.
__global__ void chains(unsigned* counts) {
  unsigned steps = 0;
  for (unsigned x = (blockIdx.x * blockDim.x + threadIdx.x) % 1000 + 1; x != 1; ++steps) x = x % 2 ? 3 * x + 1 : x / 2;
  atomicAdd(&counts[steps % 2], steps);
}

void check_change_of_variant() {
  unsigned* counts = zeroed<unsigned>(2);
  chains<<<4000, 100>>>(counts);
  FINISH();
  EXPECT(counts[0] + counts[1] == 400 * 59542);
}

int main() {
  check_trees();
  check_bounds();
  check_loops();
  check_divisions<int>();
  check_divisions<unsigned>();
  check_divisions<long long>();
  check_divisions<unsigned long long>();
  check_change_of_variant();
  puts("PASSED");
}
