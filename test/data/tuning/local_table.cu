// LLVM replaces this array by a constant in global memory, which must then not be read as local memory.
__global__ void encode(char* text) {
  char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
  text[threadIdx.x] = digits[text[threadIdx.x]];
}
