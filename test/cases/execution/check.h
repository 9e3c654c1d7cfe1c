// What the programs of this folder share: managed arrays, and checks that end the program.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition)                                \
  do {                                                   \
    if (!(condition)) {                                  \
      printf("line %d: not %s\n", __LINE__, #condition); \
      exit(1);                                           \
    }                                                    \
  } while (0)

#define FINISH() EXPECT(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess)

template <class T>
T* zeroed(size_t count) {
  T* memory = nullptr;
  EXPECT(cudaMallocManaged(&memory, count * sizeof(T)) == cudaSuccess);
  EXPECT(cudaMemset(memory, 0, count * sizeof(T)) == cudaSuccess);
  FINISH();
  return memory;
}
