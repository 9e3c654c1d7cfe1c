// What kernels print, and when it appears among the host's lines.
#include <cstdio>

__global__ void formats() {
  printf("%d %i %u %x %X %o %c %%|%5d|%-5d|%05d|%+d|% d|%#x\n", -1, 2, 3U, 255, 255, 8, 'z', 1, 2, 3, 4, 5, 6);
  printf("%ld %lld %llu %llx %hd %hu\n", -1L << 40, 1LL << 41, ~0ULL, 1ULL << 60, short(-3), static_cast<unsigned short>(65535));
  printf("%c %f %.2f %10.3e %g %G %a %lf\n", 'a', 1.5F, 2.345, 12345.678, 1e-5, 1e20, 1.0, 0.25);
  printf("%s|%8s|%-8s|%.2s|%p|%s\n", "one", "two", "three", "four", reinterpret_cast<void*>(0x10), static_cast<char*>(nullptr));
}

__global__ void say(int number) { printf("kernel %d\n", number); }

int main() {
  formats<<<1, 1>>>();
  cudaDeviceSynchronize();
  say<<<1, 1>>>(1);
  cudaStreamSynchronize(0);
  puts("host 1");
  say<<<1, 1>>>(2);
  cudaLaunchHostFunc(0, [](void*) { puts("callback"); }, nullptr);
  cudaDeviceSynchronize();
  say<<<1, 1>>>(3);
  cudaDeviceReset();
  puts("host 2");
}
