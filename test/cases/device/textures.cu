// nvcc:
// Texture and surface objects of each shape: addressing, conversion, filtering and mipmaps.
#include <vector>

#include "../topics.h"
#include "check.h"

template <class T>
void fill(cudaArray_t array, cudaExtent extent, T (*texel)(int x, int y, int z)) {
  const size_t width = extent.width, height = max(extent.height, 1ul), depth = max(extent.depth, 1ul);
  std::vector<T> texels;
  for (size_t i = 0; i < width * height * depth; i++) texels.push_back(texel(i % width, i / width % height, i / width / height));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * sizeof(T), width, height);
  copy.dstArray = array;
  copy.extent = make_cudaExtent(width, height, depth);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK_CUDA(cudaMemcpy3D(&copy));
}

template <class T>
cudaResourceDesc array_of(T (*texel)(int, int, int), cudaExtent extent, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  CHECK_CUDA(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fill(resource.res.array.array, extent, texel);
  return resource;
}

cudaTextureObject_t texture_of(cudaResourceDesc resource, cudaTextureFilterMode filter, cudaTextureAddressMode mode = cudaAddressModeClamp,
                               bool normalized = false, cudaTextureReadMode read = cudaReadModeElementType) {
  cudaTextureDesc description = {};
  for (auto& axis : description.addressMode) axis = mode;
  description.filterMode = description.mipmapFilterMode = filter;
  description.normalizedCoords = normalized;
  description.readMode = read;
  description.borderColor[0] = -8;
  description.maxMipmapLevelClamp = 9;
  cudaTextureObject_t texture = 0;
  CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  return texture;
}

float ramp(int x, int y, int z) { return x + 16 * y + 256 * z; }
short2 extremes(int x, int, int) { return make_short2(x ? -32768 : 32767, -x); }

typedef cudaTextureObject_t Texture;

__global__ void addressing(Texture clamp, Texture wrap, Texture mirror, Texture border) {
  CHECK(tex1D<float>(clamp, 2.99f) == 2 && tex1D<float>(clamp, -5) == 0 && tex1D<float>(clamp, 1e9f) == 7);
  CHECK(tex1D<float>(wrap, 0) == 3.5f && tex1D<float>(wrap, -2.75f) == 1.5f);
  CHECK(tex1D<float>(mirror, 1.25f) == 5.5f && tex1D<float>(mirror, -0.25f) == 1.5f && tex1D<float>(mirror, 1) == 7);
  // A line is sampled at its upper edge, half way into the border.
  CHECK(tex1D<float>(border, 8) == -4.25f && tex1D<float>(border, -3) == -8);
  // Between two texels and the border, an H100 gives 1/512 more than the cpu target.
  CHECK_NEAR(tex1D<float>(border, 2.5f + 0.3f), (2 + 77 / 256.f - 8) / 2, 1 / 256.);
}

__global__ void shapes(Texture plane, Texture volume, Texture lines, Texture planes, Texture cube) {
  const float4 corners = tex2Dgather<float4>(plane, 2.25f, 1.25f, 0);
  CHECK(corners.x == 17 && corners.y == 18 && corners.z == 2 && corners.w == 1);
  float value;
  tex3D(&value, volume, 1.75f, 2, 1);
  CHECK_EQUAL(value, 1.25f + 24 + 128);
  // The corners' weights are rounded to 256ths: here 127, 28, 8, 2, 70, 16, 4 and 1.
  CHECK_EQUAL(tex3D<float>(volume, 0.5f + 47 / 256.f, 0.5f + 15 / 256.f, 0.5f + 91 / 256.f), (47 + 16 * 15) / 256.f + 91);
  CHECK(tex1DLayered<float>(lines, 2, 1) == 257.5f && tex2DLayered<float>(planes, 0.5f, 1, 9) == 520);
  CHECK(texCubemap<float>(cube, 2, 0.5f, -1.5f) == 19 && texCubemap<float>(cube, 0.5f, -2, 1.5f) == 770);
  CHECK_EQUAL(texCubemap<float>(cube, 0.5f, -1.5f, -2), 1280 + 49);
}

__global__ void formats(Texture integers, Texture units, Texture linear) {
  CHECK(tex1D<short2>(integers, 2).x == -32768 && tex1D<short2>(integers, 2).y == -2);
  CHECK(tex1D<float2>(units, 0).x == 1 && tex1D<float2>(units, 1).x == -1);
  CHECK(tex1Dfetch<int2>(linear, 3).y == 7 && tex1Dfetch<int2>(linear, 4).y == 0 && tex1Dfetch<int2>(linear, -1).y == 0);
}

__global__ void mipmaps(Texture blended, Texture nearest) {
  CHECK(tex2DLod<float>(blended, 0.5f, 0.5f, 0.25f) == 25 && tex2DLod<float>(blended, 0.5f, 0.5f, 7) == 200);
  CHECK(tex2DLod<float>(nearest, 0.5f, 0.5f, 0.4f) == 0 && tex2DLod<float>(nearest, 0.5f, 0.5f, 0.6f) == 100);
  CHECK_NEAR(tex2DGrad<float>(blended, 0.5f, 0.5f, make_float2(0.25f, 0), make_float2(0, 0.125f)), 100, 2);
}

__global__ void write_surface(cudaSurfaceObject_t surface) {
  surf3Dwrite(-1.f, surface, 4, 2, 1);
  surf3Dwrite(-2.f, surface, 16, 0, 0, cudaBoundaryModeZero);
}

__global__ void read_surface(cudaSurfaceObject_t surface) {
  CHECK(surf3Dread<float>(surface, 4, 2, 1) == -1 && surf3Dread<float>(surface, 0, 1, 0) == 16);
  CHECK(surf3Dread<float>(surface, 40, -1, 9, cudaBoundaryModeClamp) == 771);
  CHECK(surf3Dread<float>(surface, 4, 4, 1, cudaBoundaryModeZero) == 0);
}

// Gradients are in texels. What an H200 fetches at the centre is the level, and the second moments of its footprint.
const struct Footprint {
  unsigned anisotropy;
  bool blends_linearly;
  float bias;
  float2 along_x, along_y;
  float4 fetched;
} footprints[] = {
    {1, false, 0, {9.125, -3.437}, {-1.862, 0.007842}, {3.363, 33.44, 33.44, 0.3125}},
    {1, false, 0, {-0.3933, 2.306}, {0.2983, -1.781}, {1.57, 2.711, 2.711, 0.03906}},
    {2, false, 0, {-0.4659, 1.055}, {8.729, -8.588}, {2.566, 11.05, 11.17, -3.703}},
    {2, false, 0, {17.42, -12.48}, {2.17, 0.6223}, {3.414, 37.88, 35.88, -11.62}},
    {16, false, 0, {0.5262, 7.266}, {-12.21, 11.79}, {2.578, 18.31, 16.19, -12.06}},
    {16, false, 0, {8.436, -10.06}, {5.171, -1.605}, {1.641, 8.484, 12.06, -8.141}},
    {16, false, 0, {7, 0}, {0, 1}, {0, 4.266, 0.25, 0}},
    {16, false, 0, {3, 0}, {0, 0.25}, {0, 0.9141, 0.25, 0}},
    {16, false, 0, {4.5, 0}, {0, 1.5}, {0.6719, 2.371, 0.7539, 0.003906}},
    {5, false, 0, {10, 0}, {0, 2}, {1.195, 7.117, 1.586, 0.003906}},
    {4, true, 0, {10, 0}, {0, 2}, {1.324, 9.176, 1.973, 0.007812}},
    {16, false, 1, {4, 0}, {0, 0.5}, {0, 1.25, 0.25, 0}},
};
const int SIDE = 256;

__global__ void fetch_footprint(Texture texture, Footprint wanted) {
  const float2 a = {wanted.along_x.x / SIDE, wanted.along_x.y / SIDE}, b = {wanted.along_y.x / SIDE, wanted.along_y.y / SIDE};
  float4 results[2] = {tex2DGrad<float4>(texture, 0.5f, 0.5f, a, b)};
  asm("tex.grad.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %5}], {%6, %7}, {%8, %9};"
      : "=f"(results[1].x), "=f"(results[1].y), "=f"(results[1].z), "=f"(results[1].w)
      : "l"(texture), "f"(0.5f), "f"(a.x), "f"(a.y), "f"(b.x), "f"(b.y));
  const float tolerance = 0.07f * fmaxf(wanted.fetched.y, wanted.fetched.z);
  for (const float4 got : results) {
    CHECK_NEAR(got.x, wanted.fetched.x, 0.02);
    CHECK_NEAR(got.y, wanted.fetched.y, tolerance);
    CHECK_NEAR(got.z, wanted.fetched.z, tolerance);
    CHECK_NEAR(got.w, wanted.fetched.w, tolerance);
  }
}

void check_footprints() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  CHECK_CUDA(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(SIDE, SIDE, 0), 9));
  static int level;
  for (level = 0; level < 9; level++) {
    cudaArray_t array;
    CHECK_CUDA(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill<float4>(array, make_cudaExtent(SIDE >> level, SIDE >> level, 0), [](int x, int y, int) {
      const float u = (x + 0.5f) * (1 << level) - SIDE / 2, v = (y + 0.5f) * (1 << level) - SIDE / 2;
      return make_float4(level, u * u, v * v, u * v);
    });
  }
  for (const Footprint& footprint : footprints) {
    cudaTextureDesc description = {};
    description.filterMode = description.mipmapFilterMode = cudaFilterModeLinear;
    description.normalizedCoords = true;
    description.maxMipmapLevelClamp = 16;
    description.maxAnisotropy = footprint.anisotropy;
    description.disableTrilinearOptimization = footprint.blends_linearly;
    description.mipmapLevelBias = footprint.bias;
    Texture texture = 0;
    CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
    fetch_footprint<<<1, 1>>>(texture, footprint);
  }
}

void check_mipmaps() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  CHECK_CUDA(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(8, 8, 0), 3));
  static int level;
  for (level = 0; level < 3; level++) {
    cudaArray_t array;
    CHECK_CUDA(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill<float>(array, make_cudaExtent(8 >> level, 8 >> level, 0), [](int, int, int) { return 100.f * level; });
  }
  mipmaps<<<1, 1>>>(texture_of(resource, cudaFilterModeLinear, cudaAddressModeClamp, true),
                    texture_of(resource, cudaFilterModePoint, cudaAddressModeClamp, true));
}

int main() {
  const cudaTextureFilterMode point = cudaFilterModePoint, linear = cudaFilterModeLinear;
  int* words = managed<int>(256);
  for (int i = 0; i < 256; i++) words[i] = i;
  TOPIC(addressing) {
    const cudaResourceDesc line = array_of(ramp, make_cudaExtent(8, 0, 0));
    addressing<<<1, 1>>>(texture_of(line, point, cudaAddressModeWrap), texture_of(line, linear, cudaAddressModeWrap, true),
                         texture_of(line, linear, cudaAddressModeMirror, true), texture_of(line, linear, cudaAddressModeBorder));
  }
  TOPIC(shapes) {
    shapes<<<1, 1>>>(texture_of(array_of(ramp, make_cudaExtent(4, 4, 0), cudaArrayTextureGather), point),
                     texture_of(array_of(ramp, make_cudaExtent(4, 4, 4)), linear),
                     texture_of(array_of(ramp, make_cudaExtent(4, 0, 3), cudaArrayLayered), linear),
                     texture_of(array_of(ramp, make_cudaExtent(4, 4, 3), cudaArrayLayered), linear),
                     texture_of(array_of(ramp, make_cudaExtent(4, 4, 6), cudaArrayCubemap), point, cudaAddressModeClamp, true));
  }

  TOPIC(formats) {
    const cudaResourceDesc shorts = array_of(extremes, make_cudaExtent(4, 0, 0));
    cudaResourceDesc memory = {};
    memory.resType = cudaResourceTypeLinear;
    memory.res.linear = {words, cudaCreateChannelDesc<int2>(), 4 * sizeof(int2)};
    formats<<<1, 1>>>(texture_of(shorts, point), texture_of(shorts, point, cudaAddressModeClamp, false, cudaReadModeNormalizedFloat),
                      texture_of(memory, point));
  }
  TOPIC(mipmaps) check_mipmaps();
  TOPIC(footprints) check_footprints();

  TOPIC(surfaces) {
    const cudaResourceDesc block = array_of(ramp, make_cudaExtent(4, 4, 4), cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface = 0;
    CHECK_CUDA(cudaCreateSurfaceObject(&surface, &block));
    write_surface<<<1, 1>>>(surface);
    read_surface<<<1, 1>>>(surface);
  }
  return verdict();
}
