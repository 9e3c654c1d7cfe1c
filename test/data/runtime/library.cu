// A shared library with a static runtime of its own. NAME tells two builds of it apart.
static __global__ void add(int* value, int amount) { *value += amount; }

extern "C" int* NAME(int* value, int amount, cudaStream_t stream) {
  if (!value && (cudaMalloc(&value, sizeof *value) || cudaMemset(value, 0, sizeof *value))) return nullptr;
  add<<<1, 1, 0, stream>>>(value, amount);
  return cudaGetLastError() ? nullptr : value;
}
