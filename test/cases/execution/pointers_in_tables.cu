// nvcc: -O2 -arch=sm_90
// A pointer that a kernel loads from memory may point to local, shared or parameter memory, however it got there.
// No variable of shared or constant memory escapes here, since that alone would make the compiler wary of every kernel.
#include <cstring>

#include "check.h"

using Table = int**;

struct Row {
  int cells[4];
};

__device__ __noinline__ void put(Table table, int* pointer) { *table = pointer; }
__device__ __noinline__ int* same(int* pointer) { return pointer; }

// `zero` keeps the compiler from forwarding the store to the load.
template <int way>
__device__ int round_trip(int* pointer, Table table, int zero) {
  if (way == 0) *table = pointer;
  if (way == 1) put(table, pointer);
  if (way == 2) *table = same(pointer);
  if (way == 3) memcpy(table, &pointer, sizeof pointer + zero);
  if (way == 4) atomicExch(reinterpret_cast<unsigned long long*>(table), reinterpret_cast<size_t>(pointer));
  if (way == 5) asm volatile("st.u64 [%0], %1;" ::"l"(table), "l"(pointer) : "memory");
  table[zero][1] += 5;
  return table[zero][0] + pointer[1];
}

template <int way>
__global__ void in_local(Table table, int zero, int* out) {
  Row row = {{10, 20}};
  *out = round_trip<way>(row.cells, table, zero);
}

template <int way>
__global__ void in_parameter(Row row, Table table, int zero, int* out) {
  *out = round_trip<way>(row.cells, table, zero);
}

// The address is made of a number.
__global__ void in_shared(Table table, int zero, int* out) {
  unsigned address;
  asm volatile("mov.u32 %0, 1024;" : "=r"(address));
  int* cells = static_cast<int*>(__cvta_shared_to_generic(address));
  cells[0] = 10, cells[1] = 20;
  *out = round_trip<0>(cells, table, zero);
}

template <int way>
void check(Table table, int* out) {
  in_local<way><<<1, 1>>>(table, 0, out);
  in_parameter<way><<<1, 1>>>(Row{{10, 20}}, table, 0, out + 1);
  FINISH();
  EXPECT(out[0] == 35 && out[1] == 35);
  out[0] = out[1] = 0;
}

int main() {
  Table table = zeroed<int*>(1);
  int* out = zeroed<int>(2);
  check<0>(table, out);
  check<1>(table, out);
  check<2>(table, out);
  check<3>(table, out);
  check<4>(table, out);
  check<5>(table, out);
  in_shared<<<1, 1, 2048>>>(table, 0, out);
  FINISH();
  EXPECT(out[0] == 35);
  puts("PASSED");
}
