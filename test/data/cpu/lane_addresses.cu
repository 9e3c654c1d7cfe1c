// Accesses whose addresses are a few bases and a constant for each lane, at the ends of mapped memory and where indices
// wrap. Each thread's code also runs on the host, which says what is right. Prints the topics that fail.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <utility>
#include <vector>

using Bytes = const std::uint8_t*;

#define THREAD(name, ...)                                                   \
  struct name {                                                             \
    static constexpr const char* topic = #name;                             \
    __host__ __device__ unsigned operator()(Bytes p, int t, int x) const { \
      __VA_ARGS__                                                           \
    }                                                                       \
  }

struct Block {
  std::uint16_t scale;
  std::uint16_t halves[8];
};

// These read the first byte that their threads have, and the last.
THREAD(packed_blocks, const Block& b = ((const Block*)p)[t / 2];
       return b.scale * 7u + (b.halves[t % 2 * 4] | unsigned(b.halves[t % 2 * 4 + 1]) << 16) + b.halves[t % 2 * 4 + 3];);
THREAD(branch_on_lane, Bytes b = p + t / 8 * 12; const int j = t % 8;
       return j < 4 ? b[j] + 3u * b[j + 8] : b[j - 4] ^ b[j] * 5u;);
THREAD(rows_of_any_pitch, return ((const unsigned*)p)[t / 4 * x + (t % 4 ^ 1)];);
THREAD(records_of_doubles, const double* r = (const double*)p + 3 * t; std::uint64_t a, b; memcpy(&a, r, 8);
       memcpy(&b, r + 2, 8); return (a >> 20) + 3 * b;);
THREAD(records_by_index, const unsigned* r = (const unsigned*)p + (t * t % x) * 3; return r[0] + 3 * r[1] + 5 * r[2];);
// These go across the place where their index wraps.
THREAD(unsigned_index, const unsigned i = unsigned(x) + t / 2; return p[i] + 256u * p[i + 1];);
THREAD(signed_index, const int i = int(unsigned(x) + t % 16 * 2); return p[i] + 256u * p[int(unsigned(i) + 1)];);
THREAD(negative_dividend, const int i = t - 64; return p[i / 4 * 8 + i % 4] + 3u * p[i / 4 * 8 + 4];);

template <class Thread>
__global__ void run(unsigned* out, Bytes p, int first, int end, int x) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= first && t < end) out[t] = Thread()(p, t, x);
  __syncwarp();
}

// Only threadIdx.x is known to be aligned, and halves of a warp leave the loop at different times.
__global__ void in_a_loop(unsigned* out, Bytes p, int count) {
  unsigned sum = 0;
  for (int block = threadIdx.x / 16; block < count; block += 4)
    sum = sum * 3 + branch_on_lane()(p + block * 24, threadIdx.x % 16, 0);
  __syncwarp();
  out[threadIdx.x] = sum;
}

__global__ void store_with_gaps(unsigned* out, int count) {
  if (threadIdx.x < count) out[threadIdx.x / 4 * 6 + threadIdx.x % 4] = threadIdx.x + 1;
}

// It cannot tell how its threads are divided into blocks along x.
__global__ void number_cells(unsigned* out) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * (gridDim.x * blockDim.x) + x] += x + 1000 * y + 1;
}

__host__ __device__ int dot(unsigned a, int b) {
#ifdef __CUDA_ARCH__
  return __dp4a(int(a), b, 0);
#else
  int sum = 0;
  for (int shift = 0; shift < 32; shift += 8) sum += std::int8_t(a >> shift) * std::int8_t(b >> shift);
  return sum;
#endif
}

// The sums of these just fit in 16 bits, or just do not.
THREAD(dot_products, const unsigned* w = (const unsigned*)p + t; const unsigned a = w[0], b = w[64], c = w[128];
       const int scale = std::int8_t(c >> 8);
       return unsigned((dot(a & 0x3f3f3f3f, b) + dot(c & 0x3f3f3f3f, b)) * scale) * 5 ^
              unsigned(dot(a & 0x7f7f7f7f, b) + dot(c & 0x07070707, b)) * 3 ^ unsigned(dot(a, b) * scale) ^
              unsigned(dot(b, c)) * std::uint16_t(a););

__host__ __device__ unsigned permute(unsigned a, unsigned b, unsigned selectors) {
  unsigned result = 0;
#ifdef __CUDA_ARCH__
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(selectors));
#else
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const auto byte = std::int8_t((selectors & 4 ? b : a) >> (selectors & 3) * 8);
    result |= unsigned(std::uint8_t(selectors & 8 ? byte >> 7 : byte)) << 8 * i;
  }
#endif
  return result;
}

THREAD(byte_permutes, const unsigned* w = (const unsigned*)p + t;
       return permute(w[0], w[64], w[128]) + 3 * permute(w[0], x, w[128] >> 16 & 0x7777););

namespace {

const std::size_t page = sysconf(_SC_PAGESIZE);
constexpr int most_threads = 192;
unsigned* out;
bool failed = false;

void expect(const char* topic, const std::vector<unsigned>& wanted) {
  if (cudaDeviceSynchronize() != cudaSuccess || std::memcmp(out, wanted.data(), 4 * wanted.size()) != 0) {
    std::printf("%s\n", topic);
    failed = true;
  }
  std::memset(out, 0, 4 * wanted.size());
}

void open_page(std::uint8_t* start) {
  mprotect(start, page, PROT_READ | PROT_WRITE);
  auto state = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(start) >> 12);
  for (std::size_t i = 0; i < page; ++i) start[i] = (state = state * 1664525 + 1013904223) >> 24;
}

template <class Thread>
void compare(Bytes p, int first, int end, int x) {
  std::vector<unsigned> wanted(most_threads);
  for (int t = first; t < end; ++t) wanted[t] = Thread()(p, t, x);
  for (const int row : {64, 48}) {
    run<Thread><<<most_threads / row, row>>>(out, p, first, end, x);
    expect(Thread::topic, wanted);
  }
}

// Each `group` threads have `bytes` bytes. The first that run start the page, or the last end it.
template <class Thread>
void at_both_ends(Bytes start, int group, int bytes, int x = 0) {
  for (const int first : {0, 8, 32}) compare<Thread>(start - first / group * bytes, first, 128, x);
  for (const int end : {128, 104, 8}) compare<Thread>(start + page - end / group * bytes, 0, end, x);
}

}  // namespace

int main() {
  constexpr std::int64_t half = 1LL << 31;
  void* space = mmap(nullptr, 4 * half, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (space == MAP_FAILED || cudaMallocManaged(&out, 1 << 16) != cudaSuccess) return 2;
  std::memset(out, 0, 1 << 16);
  std::uint8_t* const start = static_cast<std::uint8_t*>(space) + half;
  for (std::uint8_t* one : {start - half, start, start + half - page, start + 2 * half - page}) open_page(one);

  at_both_ends<packed_blocks>(start, 2, sizeof(Block));
  at_both_ends<branch_on_lane>(start, 8, 12);
  at_both_ends<rows_of_any_pitch>(start, 4, 16, 4);
  compare<rows_of_any_pitch>(start, 0, 128, 7);
  at_both_ends<records_of_doubles>(start, 1, 24);
  compare<records_by_index>(start + page - 12 * 5, 0, 100, 5);
  for (const int x : {0, -9, -32, -200}) compare<unsigned_index>(start, 0, 128, x);
  for (const int x : {0, INT32_MAX - 6, INT32_MAX - 30, INT32_MAX - 31}) compare<signed_index>(start, 0, 128, x);
  compare<negative_dividend>(start + 512, 0, 128, 0);

  for (const int count : {1, 7, 8}) {
    const Bytes p = start + page - count * 24;
    std::vector<unsigned> wanted(64);
    for (int t = 0; t < 64; ++t) {
      for (int block = t / 16; block < count; block += 4)
        wanted[t] = wanted[t] * 3 + branch_on_lane()(p + block * 24, t % 16, 0);
    }
    in_a_loop<<<1, 64>>>(out, p, count);
    expect("in_a_loop", wanted);
  }

  for (const int count : {64, 37}) {
    std::vector<unsigned> wanted(100);
    for (int t = 0; t < count; ++t) wanted[t / 4 * 6 + t % 4] = t + 1;
    store_with_gaps<<<1, 64>>>(out, count);
    expect("store_with_gaps", wanted);
  }

  for (const auto [blocks, row] : {std::pair{96, 1}, {7, 8}, {45, 2}, {10, 3}}) {
    std::vector<unsigned> wanted(blocks * row * 15 + 64);
    for (int i = 0; i < blocks * row * 15; ++i) wanted[i] = i % (blocks * row) + 1000 * (i / (blocks * row)) + 1;
    number_cells<<<dim3(blocks, 3), dim3(row, 5)>>>(out);
    expect("number_cells", wanted);
  }

  compare<byte_permutes>(start, 0, 64, 0x12f45678);
  compare<dot_products>(start, 0, 64, 0);
  const unsigned extremes[] = {0x80808080, 0x7f7f7f7f, 0xffffffff, 0x80ff807f};
  for (int i = 0; i < 192; ++i) reinterpret_cast<unsigned*>(start)[i] = extremes[i >> i / 64 * 2 & 3];
  compare<dot_products>(start, 0, 64, 0);
  if (!failed) std::printf("PASSED\n");
  return failed;
}
