// The other file of rdc.cu.
__device__ int offset;

__device__ int from_other_file(int x) { return offset + __shfl_xor_sync(0xffffffff, x, 1); }
