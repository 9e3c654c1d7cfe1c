// Runs the kernels of by_hand.ptx, from the module that the argument names.
#include <cuda.h>

#include <cstdio>
#include <vector>

CUmodule module;
int* out;
bool right = true;

void expect(const char* name, std::vector<void*> arguments, std::vector<int> want) {
  CUfunction kernel;
  arguments.insert(arguments.begin(), &out);
  if (cuModuleGetFunction(&kernel, module, name) ||
      cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 16, nullptr, arguments.data(), nullptr) || cuCtxSynchronize()) {
    printf("%s does not run\n", name);
    right = false;
  }
  for (size_t i = 0; i < want.size(); ++i) {
    if (out[i] != want[i]) printf("%s, value %zu: got %d, want %d\n", name, i, out[i], want[i]);
    right &= out[i] == want[i];
  }
}

int main(int, char** argv) {
  cudaMallocManaged(&out, 256);
  if (cuModuleLoad(&module, argv[1])) return 1;

  CUdeviceptr unseen;
  int value = 0;
  right = !cuModuleGetGlobal(&unseen, nullptr, module, "unseen") && !cuMemcpyDtoH(&value, unseen, 4) && value == 41;
  expect("variables", {}, {-3, 5, 4, -2, 8, 0});

  unsigned char which = 1;
  alignas(8) int record[] = {0, 0, 0, 19};
  expect("calls", {&which, record}, {42, 25, 2, 4, 120, 19, 11});
  expect("distances", {}, {2, 3, 4, 5});
  size_t size = 64;
  expect("stack", {&size}, {6});

  const float texels[] = {0, 1, 2, 3, 4, 5, 6, 7};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc image{cudaResourceTypeArray};
  cudaMallocArray(&image.res.array.array, &format, 4, 2, cudaArraySurfaceLoadStore | cudaArrayTextureGather);
  cudaMemcpy2DToArray(image.res.array.array, 0, 0, texels, 16, 16, 2, cudaMemcpyHostToDevice);
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&texture, &image, &sampling, nullptr);
  cudaCreateSurfaceObject(&surface, &image);
  expect("images", {&texture, &surface}, {11, 4, 45, 4, 2, 3, 0, 9});
  puts(right ? "PASSED" : "FAILED");
  return !right;
}
