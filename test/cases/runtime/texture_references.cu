// nvcc:
// only: cpu
// Texture and surface references, as CUDA 10 had them. A launch sees them as they were when it was made.
#include <unistd.h>

#include "../topics.h"
#include "expect.h"

texture<int, 1, cudaReadModeElementType> numbers;
static texture<float, cudaTextureType2D> image;
texture<float> never_bound, never_used;
surface<void, 2> canvas;
namespace colour {
texture<uchar4, 1, cudaReadModeNormalizedFloat> pixels;
}

// The names are still the program's to use.
struct Material {
  int texture;
};
template <class T>
bool is_plain(T material) {
  return material.texture < 1;
}
namespace own {
template <int size>
struct surface {
  char bytes[size];
};
static_assert(sizeof(surface<3>) == 3, "");
}  // namespace own

template <class T>
__device__ __noinline__ T through_a_copy(texture<T, 1> reference, int index) {
  return tex1Dfetch(reference, index);
}

__global__ void read_numbers(int* out) { out[threadIdx.x] = tex1Dfetch(numbers, threadIdx.x) + through_a_copy(numbers, 0); }
__global__ void read_others(float* out) {
  out[0] = tex2D(image, 1.25f, 0.5f);
  out[1] = tex2Dgather(image, 1, 1).y;
  out[2] = tex1Dfetch(colour::pixels, 0).y;
  out[3] = tex1D(never_bound, 3) + tex1Dfetch(never_bound, 5);
}
__global__ void paint() {
  float old;
  surf2Dread(&old, canvas, 4 * threadIdx.x, threadIdx.y);
  surf2Dwrite(old + surf2Dread<float>(canvas, 64, 0, cudaBoundaryModeZero) + 100, canvas, 4 * threadIdx.x, threadIdx.y);
}

static void rebinding() {
  const int values[] = {1, 2, 30, 40};
  int *source = device_array<int>(4), *out = device_array<int>(9);
  OK(cudaMemcpy(source, values, sizeof values, cudaMemcpyHostToDevice));
  cudaStream_t slow, fast;
  OK(cudaStreamCreateWithFlags(&slow, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithFlags(&fast, cudaStreamNonBlocking));
  OK(cudaBindTexture(nullptr, numbers, source, 2 * sizeof(int)));
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(fast, cudaStreamCaptureModeGlobal));
  read_numbers<<<1, 3, 0, fast>>>(out + 6);
  OK(cudaStreamEndCapture(fast, &graph));
  OK(cudaGraphInstantiate(&executable, graph));
  read_numbers<<<1, 3, 0, slow>>>(out);
  OK(cudaLaunchHostFunc(slow, [](void*) { usleep(20000); }, nullptr));
  read_numbers<<<1, 3, 0, slow>>>(out);
  size_t offset = 1;
  OK(cudaBindTexture(&offset, numbers, source + 2));
  EXPECT(offset, 0);
  read_numbers<<<1, 3, 0, fast>>>(out + 3);
  OK(cudaGraphLaunch(executable, fast));
  OK(cudaUnbindTexture(numbers));
  OK(cudaDeviceSynchronize());
  const int wanted[] = {2, 3, 1, 60, 70, 30, 2, 3, 1};
  for (int i = 0; i < 9; ++i) EXPECT(fetch(out + i), wanted[i]);
  FAILS(cudaGetTextureAlignmentOffset(&offset, numbers), cudaErrorInvalidTextureBinding);
}

static void sampling() {
  const float texels[] = {0, 8, 16, 24};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  OK(cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore));
  OK(cudaMemcpyToArray(array, 0, 0, texels, sizeof texels, cudaMemcpyHostToDevice));
  uchar4* pixel = device_array<uchar4>(1);
  OK(cudaMemset(pixel, 51, sizeof *pixel));
  float* out = device_array<float>(4);
  OK(cudaBindTextureToArray(image, array));
  OK(cudaBindTexture(nullptr, colour::pixels, pixel, sizeof *pixel));
  OK(cudaBindTexture(nullptr, never_used, out));
  read_others<<<1, 1>>>(out);
  CHECK(fetch(out) == 8 && fetch(out + 1) == 24 && fetch(out + 2) == 0.2f && fetch(out + 3) == 0);
  image.filterMode = cudaFilterModeLinear;
  OK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, dim3(2, 2)>>>();
  read_others<<<1, 1>>>(out);
  EXPECT(fetch(out), 106);

  float* plane;
  size_t pitch;
  OK(cudaMallocPitch(&plane, &pitch, 8, 2));
  OK(cudaMemcpy2D(plane, pitch, texels, 8, 8, 2, cudaMemcpyHostToDevice));
  OK(cudaBindTexture2D(nullptr, &image, plane, &format, 2, 2, pitch));
  OK(cudaFreeArray(array));
  read_others<<<1, 1>>>(out);
  CHECK(fetch(out) == 6 && fetch(out + 1) == 24);

  numbers.filterMode = cudaFilterModeLinear;
  FAILS(cudaBindTexture2D(nullptr, numbers, plane, 2, 2, pitch), cudaErrorInvalidFilterSetting);
  const textureReference stranger = numbers;
  FAILS(cudaBindTexture(nullptr, stranger, plane), cudaErrorInvalidTexture);
}

int main() {
  CHECK(is_plain(Material{0}));
  TOPIC(rebinding) rebinding();
  TOPIC(sampling) sampling();
  return verdict();
}

// A program for CUDA 12 may have its own.
struct texture {};
int surface;
