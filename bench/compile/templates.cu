// Compile time: a library's file of instances, in which one tiled product is made for every format of weights, shape
// of tile and activation. Its cost is in instantiating, unrolling and generating many long kernels.
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>
#include <utility>

constexpr int depth_step = 32;

struct Floats {
  using Word = float;
  static constexpr int per_word = 1;
  static constexpr Word ones = 1;
  __device__ static float element(Word word, int) { return word; }
};

struct Halves {
  using Word = std::uint32_t;
  static constexpr int per_word = 2;
  static constexpr Word ones = 0x3c003c00;
  __device__ static float element(Word word, int i) { return __half2float(__ushort_as_half(word >> 16 * i)); }
};

template <int bits>
struct Integers {
  using Word = std::uint32_t;
  static constexpr int per_word = 32 / bits;
  static constexpr Word ones = ~0U / ((1U << bits) - 1);
  __device__ static float element(Word word, int i) { return int(word << (32 - bits * (i + 1))) >> (32 - bits); }
};

struct Identity {
  __device__ static float of(float x) { return x; }
};

struct Gate {
  __device__ static float of(float x) { return x / (1 + expf(-x)); }
};

template <class Body, int... indices>
__device__ __forceinline__ void unrolled(std::integer_sequence<int, indices...>, Body body) {
  (body(std::integral_constant<int, indices>()), ...);
}

template <int count, class Body>
__device__ __forceinline__ void unrolled(Body body) {
  unrolled(std::make_integer_sequence<int, count>(), body);
}

// A warp sums `rows` rows of weights against `columns` vectors, which its block keeps in shared memory.
template <class Format, int rows, int columns, class Activation>
__global__ void __launch_bounds__(128)
    multiply(const typename Format::Word* weights, const float* vectors, float* results, int height, int depth) {
  constexpr int span = depth_step * Format::per_word;
  __shared__ float tile[columns][span];
  const int lane = threadIdx.x % 32, first_row = (blockIdx.x * 4 + threadIdx.x / 32) * rows;
  float sums[rows][columns] = {};
  for (int start = 0; start < depth; start += span) {
    unrolled<columns>([&](auto column) {
      for (int k = threadIdx.x; k < span; k += 128) tile[column.value][k] = vectors[column.value * depth + start + k];
    });
    __syncthreads();
    unrolled<rows>([&](auto row) {
      const auto word = weights[(min(first_row + row.value, height - 1) * depth + start) / Format::per_word + lane];
#pragma unroll
      for (int i = 0; i < Format::per_word; ++i) {
#pragma unroll
        for (int column = 0; column < columns; ++column) {
          sums[row.value][column] += Format::element(word, i) * tile[column][lane * Format::per_word + i];
        }
      }
    });
    __syncthreads();
  }
  unrolled<rows * columns>([&](auto cell) {
    constexpr int row = decltype(cell)::value / columns, column = decltype(cell)::value % columns;
    float sum = sums[row][column];
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
    if (lane == 0 && first_row + row < height) results[column * height + first_row + row] = Activation::of(sum);
  });
}

// With all weights 1 and all inputs 2, each result is twice the depth; so large a sum passes the gate unchanged.
template <class Format, int rows, int columns, class Activation>
bool is_right() {
  constexpr int height = 19, depth = 512, words = height * depth / Format::per_word;
  typename Format::Word* weights;
  float* numbers;
  cudaMallocManaged(&weights, words * sizeof *weights);
  cudaMallocManaged(&numbers, columns * (depth + height) * sizeof *numbers);
  for (int i = 0; i < words; ++i) weights[i] = Format::ones;
  for (int i = 0; i < columns * (depth + height); ++i) numbers[i] = 2;
  float* results = numbers + columns * depth;
  multiply<Format, rows, columns, Activation>
      <<<(height + 4 * rows - 1) / (4 * rows), 128>>>(weights, numbers, results, height, depth);
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < columns * height; ++i) right &= results[i] == 2 * depth;
  cudaFree(weights);
  cudaFree(numbers);
  return right;
}

template <class Format, int... columns>
bool all_shapes_are_right() {
  return ((is_right<Format, 1, columns, Gate>() && is_right<Format, 2, columns, Identity>() &&
           is_right<Format, 4, columns, Gate>()) &&
          ...);
}

template <class... Formats>
bool all_are_right() {
  return (all_shapes_are_right<Formats, 1, 2, 4, 6>() && ...);
}

int main() { std::puts(all_are_right<Floats, Halves, Integers<8>, Integers<4>>() ? "PASSED" : "FAILED"); }
