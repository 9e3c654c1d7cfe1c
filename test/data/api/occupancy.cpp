// Prints cuda_occupancy.h's answers for the compute capabilities that cuferry's targets report.
#include <cuda_occupancy.h>

#include <cstdio>
#include <initializer_list>

int main() {
  for (int capability : {60, 70, 75, 80, 86, 89, 90})
    for (int registers : {0, 32, 41, 128, 255})
      for (size_t shared : {0, 1000, 20000, 50000}) {
        cudaOccDeviceProp device;
        device.computeMajor = capability / 10;
        device.computeMinor = capability % 10;
        device.maxThreadsPerBlock = 1024;
        device.maxThreadsPerMultiprocessor = 2048;
        device.regsPerBlock = device.regsPerMultiprocessor = 65536;
        device.warpSize = 32;
        device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 49152;
        device.sharedMemPerMultiprocessor = 65536;
        device.reservedSharedMemPerBlock = capability >= 80 ? 1024 : 0;
        device.numSms = 8;
        cudaOccFuncAttributes kernel;
        kernel.maxThreadsPerBlock = 1024;
        kernel.numRegs = registers;
        const cudaOccDeviceState state;
        int grid = -1, block = -1;
        printf("%d", cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &device, &kernel, &state, shared));
        printf(" sm_%d %d %zu: %d %d", capability, registers, shared, grid, block);
        for (int threads : {1, 96, 256, 1000, 2000}) {
          cudaOccResult result;
          cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared);
          printf(" %d", result.activeBlocksPerMultiprocessor);
        }
        puts("");
      }
}
