// A module for load_module.c.
__device__ int base = 40;

extern "C" __global__ void compute(int* result, int amount) { *result = base + amount; }
