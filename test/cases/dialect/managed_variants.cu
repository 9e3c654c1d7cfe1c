// nvcc:
// A __managed__ variable is one object for host and device, whatever its type, linkage and use.
#include "expect.cuh"

#define SHARED_STATE(type, name) __device__ __managed__ type name

struct Point { int x, y; };
SHARED_STATE(int, table)[4] = {1, 2, 3, 4};
static __managed__ Point point = {5, 6};
template <class T> __managed__ T total;
__managed__ int *indirect;
__managed__ int only_on_host = 8;
namespace {
__managed__ double ratio = 0.5;
}
int *const third = &table[2];

struct Early {
  int seen;
  Early() : seen(table[3]) {}
} early;

template <class T> __global__ void add(T step) { total<T> += step; }
__global__ void update(int *alias) {
  table[0] += point.x;
  point.y = table[1];
  *indirect = 30;
  *alias += 1;
  ratio *= 4;
}

static void set(int &target, int value) { target = value; }

int main(int count, char **) {
  EXPECT(early.seen, 4);
  point.x = 10;
  set(count > 5 ? point.y : table[1], 20);
  indirect = third;
  total<int> = 1;
  total<short> = 100;
  update<<<1, 1>>>(&only_on_host);
  add<<<1, 1>>>(2);
  add<short><<<1, 1>>>(3);
  finish_kernels();
  EXPECT(table[0], 11);
  EXPECT(point.y, 20);
  EXPECT(table[2], 30);
  EXPECT(only_on_host, 9);
  EXPECT(ratio, 2);
  EXPECT(total<int> + total<short>, 106);

  int value = 77;
  EXPECT(cudaMemcpyToSymbol(table, &value, sizeof value, 3 * sizeof(int)), cudaSuccess);
  finish_kernels();
  EXPECT(table[3], 77);
  EXPECT(cudaMemcpyFromSymbol(&value, only_on_host, sizeof value), cudaSuccess);
  EXPECT(value, 9);
  void *address = nullptr;
  EXPECT(cudaGetSymbolAddress(&address, point), cudaSuccess);
  EXPECT(address == &point, true);
  return verdict();
}
