// The marked lines change 64 bits atomically. The others change 32, or run on the host.
#include <cstdint>

typedef unsigned long long Counter;

template <class T>
__device__ void count(T* cell) {
  atomicAdd(cell, T(1));  // error
}

__global__ void add(Counter* cell) { count(cell); }
__global__ void swap(uint64_t* cell) { atomicCAS((Counter*)cell, 0, 1); }  // error
__global__ void largest(long long* cell) { atomicMax(cell, 3ll); }         // error
__global__ void sum(double* cell) { atomicAdd(cell, 1.0); }                // error
__global__ void in_ptx(void* cell) { asm volatile("red.add.u64 [%0], 1;" : : "l"(cell)); }  // error

__global__ void narrow(unsigned* cells, Counter index) { atomicAdd(cells + index, 1); }
__global__ void pair(float* cells) { atomicAdd(cells, 1), atomicAdd(cells + 1, 2); }
__device__ void unused(Counter* cell) { atomicAdd(cell, 1); }
void on_host(Counter* cell) { __atomic_fetch_add(cell, 1, __ATOMIC_RELAXED); }
