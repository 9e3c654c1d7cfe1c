// nvcc: -O2
// A warp that has not parted does each access in all its lanes before the next, in a block of any shape.
#include "check.h"

__device__ int rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

__global__ void read_then_write(int* cells) { cells[rank()] = cells[rank() ^ 31]; }

__global__ void write_then_read(int* cells) {
  __shared__ int notes[128];
  notes[rank()] = cells[rank()];
  cells[rank()] = notes[rank() ^ 31];
}

// Every lane reads its warp's cell, and then the first overwrites it.
__global__ void read_before_leader(int* cells, int* bases) {
  int* base = bases + rank() / 32;
  cells[rank()] = *base;
  if (rank() % 32 == 0) *base = -1;
}

__global__ void write_over(int* cells, int last) {
  cells[rank()] = 0;
  if (rank() % 32 == 0) cells[rank() + last] = 1;
}

// Most lanes skip the write, and must not go on to the next iteration's read before it.
__global__ void take_turns(int* cells, int* bases, int count) {
  int* base = bases + rank() / 32 * 32;
  int sum = 0;
#pragma unroll 1
  for (int turn = 0; turn < count; ++turn) {
    const int seen = base[turn];
    sum += seen;
    if (rank() % 32 == 31 - turn) base[turn + 1] = seen + 1;
  }
  cells[rank()] = sum;
}

// The lanes that skip the write must not begin the loop that reads it.
__global__ void write_then_loop(int* cells, int* bases, int count) {
  if (rank() % 32 == 31) bases[rank() / 32] = 7;
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < count; ++i) sum += bases[rank() / 32 + i / 64];
  cells[rank()] = sum;
}

// Rows made of threadIdx.x alone.
__global__ void flat_rows(int* cells) {
  const unsigned row = threadIdx.x / 16, column = threadIdx.x % 16;
  cells[row * 16 + column] = cells[(row ^ 1) * 16 + 15 - column];
}

__global__ void through_a_table(int** table) { table[0][rank()] = table[1][rank() ^ 31]; }

__global__ void two_parameters(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x ^ 31]; }

// The lane is not threadIdx.x % 32 here, although the kernel never reads another index.
__global__ void lanes_of_rows(int* cells) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  cells[lane] = cells[lane + 32];
}

int main() {
  int *cells = zeroed<int>(128), *bases = zeroed<int>(128);
  int** table = zeroed<int*>(2);
  table[0] = table[1] = cells;
  const auto number = [&] {
    for (int i = 0; i < 128; ++i) cells[i] = i;
  };
  const auto expect_mirrored = [&] {
    FINISH();
    for (int i = 0; i < 128; ++i) EXPECT(cells[i] == (i ^ 31));
    number();
  };
  for (const dim3 block : {dim3(128), dim3(32, 4), dim3(16, 8), dim3(8, 4, 4), dim3(1, 128), dim3(2, 2, 32)}) {
    number();
    read_then_write<<<1, block>>>(cells);
    expect_mirrored();
    write_then_read<<<1, block>>>(cells);
    expect_mirrored();
    through_a_table<<<1, block>>>(table);
    expect_mirrored();
    for (int warp = 0; warp < 4; ++warp) bases[warp] = warp;
    read_before_leader<<<1, block>>>(cells, bases);
    FINISH();
    for (int i = 0; i < 128; ++i) EXPECT(cells[i] == i / 32);
    write_over<<<1, block>>>(cells, 31);
    FINISH();
    for (int i = 0; i < 128; ++i) EXPECT(cells[i] == (i % 32 == 31));
    for (int i = 0; i < 128; ++i) bases[i] = 0;
    take_turns<<<1, block>>>(cells, bases, 20);
    FINISH();
    for (int i = 0; i < 128; ++i) EXPECT(cells[i] == 190);
    write_then_loop<<<1, block>>>(cells, bases, 10);
    FINISH();
    for (int i = 0; i < 128; ++i) EXPECT(cells[i] == 70);
  }
  number();
  flat_rows<<<1, 128>>>(cells);
  expect_mirrored();
  two_parameters<<<1, 128>>>(cells, cells);
  expect_mirrored();
  lanes_of_rows<<<1, dim3(16, 2)>>>(cells);
  FINISH();
  for (int i = 0; i < 32; ++i) EXPECT(cells[i] == i + 32);
  puts("PASSED");
}
