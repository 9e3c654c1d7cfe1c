// Writes one element past the end of a block.
__global__ void overrun(int* values) { values[threadIdx.x] = 1; }

int main() {
  int* values;
  cudaMalloc(&values, 31 * sizeof(int));
  overrun<<<1, 32>>>(values);
  return cudaDeviceSynchronize();
}
