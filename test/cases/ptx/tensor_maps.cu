// nvcc: -arch=sm_90a -std=c++17 -lcuda
// Tensor maps are checked, and bulk copies move bytes, as on an H200. Each topic tries pseudo-random maps, and must
// give the checksum that CUDA 13.0 gave on that GPU.
#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <vector>

constexpr int shared_bytes = 16384, global_bytes = 1 << 19, tensor_start = 4096, most_bytes = 8192;
enum Action { load, store, add, minimum, maximum, increment, decrement, bit_and, bit_or, bit_xor };

struct Copy {
  int action, rank, is_im2col, shared_offset, plain_type, plain_bytes;
  int at[5];
  unsigned short offsets[3];
};

#define AT1 "{%3}"
#define AT2 "{%3, %4}"
#define AT3 "{%3, %4, %5}"
#define AT4 "{%3, %4, %5, %6}"
#define AT5 "{%3, %4, %5, %6, %7}"
#define OFFSETS3 "{%8}"
#define OFFSETS4 "{%8, %9}"
#define OFFSETS5 "{%8, %9, %10}"
#define ISSUE(text)                                                                                               \
  asm volatile(text ::"r"(tile), "l"(map), "r"(barrier), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), "r"(c.at[3]), \
               "r"(c.at[4]), "h"(c.offsets[0]), "h"(c.offsets[1]), "h"(c.offsets[2])                              \
               : "memory")
#define TO_SHARED(n) "cp.async.bulk.tensor." #n "d.shared::cluster.global"
#define TO_GLOBAL(n) "cp.async.bulk.tensor." #n "d.global.shared::cta"
#define TILED(n)                                                                          \
  if (c.rank == n && !c.is_im2col && c.action == load)                                    \
    ISSUE(TO_SHARED(n) ".tile.mbarrier::complete_tx::bytes [%0], [%1, " AT##n "], [%2];"); \
  if (c.rank == n && !c.is_im2col && c.action == store) ISSUE(TO_GLOBAL(n) ".bulk_group [%1, " AT##n "], [%0];");
#define IM2COL(n)                                                                                                 \
  if (c.rank == n && c.is_im2col && c.action == load)                                                             \
    ISSUE(TO_SHARED(n) ".im2col.mbarrier::complete_tx::bytes [%0], [%1, " AT##n "], [%2], " OFFSETS##n ";");      \
  if (c.rank == n && c.is_im2col && c.action == store)                                                            \
    ISSUE(TO_GLOBAL(n) ".im2col_no_offs.bulk_group [%1, " AT##n "], [%0];");
#define REDUCE(name, text) \
  if (c.action == name)    \
    ISSUE("cp.reduce.async.bulk.tensor.2d.global.shared::cta." text ".bulk_group [%1, " AT2 "], [%0];");
#define PLAIN(number, text)                                                                                       \
  if (c.plain_type == number)                                                                                     \
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." text " [%0], [%1], %2;" ::"l"(tensor), "r"(tile), \
                 "r"(c.plain_bytes)                                                                               \
                 : "memory");
constexpr int plain_types = 10;

// One thread copies. `memory` is the block's shared memory before and after, and `counted` what the barrier was told.
__global__ void copy(const CUtensorMap* map, Copy c, char* tensor, uint4* memory, int* counted) {
  __shared__ alignas(1024) uint4 own[shared_bytes / 16];
  __shared__ alignas(8) uint64_t state;
  const unsigned tile = __cvta_generic_to_shared(own) + c.shared_offset, barrier = __cvta_generic_to_shared(&state);
  for (int i = 0; i < shared_bytes / 16; ++i) own[i] = memory[i];
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier) : "memory");
  asm volatile("fence.proxy.async;" ::: "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "n"(most_bytes + 1) : "memory");
  if (c.plain_bytes > 0) {
    PLAIN(0, "add.u32") PLAIN(1, "min.s32") PLAIN(2, "max.u64") PLAIN(3, "inc.u32") PLAIN(4, "xor.b64")
    PLAIN(5, "add.f32") PLAIN(6, "add.f64") PLAIN(7, "add.noftz.f16") PLAIN(8, "add.noftz.bf16") PLAIN(9, "min.f16")
  } else {
    asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map) : "memory");
    asm volatile("prefetch.tensormap [%0];" ::"l"(map));
    if (c.rank == 2) ISSUE("cp.async.bulk.prefetch.tensor.2d.L2.global [%1, " AT2 "];");
    TILED(1) TILED(2) TILED(3) TILED(4) TILED(5) IM2COL(3) IM2COL(4) IM2COL(5)
    REDUCE(add, "add") REDUCE(minimum, "min") REDUCE(maximum, "max") REDUCE(increment, "inc") REDUCE(decrement, "dec")
    REDUCE(bit_and, "and") REDUCE(bit_or, "or") REDUCE(bit_xor, "xor")
  }
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  // The size of a load is what is asked here, so there is nothing to wait for but time.
  for (const long long start = clock64(); clock64() - start < 100000;) continue;
  int left = most_bytes + 1;
  for (unsigned done = 0; !done && left > 0; --left) {
    asm volatile("mbarrier.complete_tx.shared.b64 [%0], 1;" ::"r"(barrier) : "memory");
    // Loads are whole rows of 16 bytes, and each test that fails gives up the processor.
    if ((left - 1) % 16 != 0) continue;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(barrier) : "memory");
  }
  *counted = left;
  for (int i = 0; i < shared_bytes / 16; ++i) memory[i] = own[i];
}

// Makes it a map of 3 dimensions of bfloat16, with every field changed.
__global__ void rewrite(CUtensorMap* map, char* tensor) {
  __shared__ alignas(128) uint4 own[8];
  if (threadIdx.x == 0) {
    for (int i = 0; i < 8; ++i) own[i] = reinterpret_cast<uint4*>(map)[i];
#define REPLACE(field, rest) "tensormap.replace.tile." field ".shared::cta.b1024." rest ";"
    asm volatile(REPLACE("global_address", "b64 [%0], %1") REPLACE("rank", "b32 [%0], 2")
                 REPLACE("box_dim", "b32 [%0], 0, 32") REPLACE("box_dim", "b32 [%0], 1, 6")
                 REPLACE("box_dim", "b32 [%0], 2, 3") REPLACE("global_dim", "b32 [%0], 0, 40")
                 REPLACE("global_dim", "b32 [%0], 1, 5") REPLACE("global_dim", "b32 [%0], 2, 4")
                 REPLACE("global_stride", "b64 [%0], 0, 96") REPLACE("global_stride", "b64 [%0], 1, 1024")
                 REPLACE("element_stride", "b32 [%0], 0, 1") REPLACE("element_stride", "b32 [%0], 1, 2")
                 REPLACE("element_stride", "b32 [%0], 2, 1") REPLACE("elemtype", "b32 [%0], 10")
                 REPLACE("interleave_layout", "b32 [%0], 0") REPLACE("swizzle_mode", "b32 [%0], 2")
                 REPLACE("fill_mode", "b32 [%0], 1")::"r"(unsigned(__cvta_generic_to_shared(own))), "l"(tensor + 64)
                 : "memory");
  }
  __syncwarp();
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
               ::"l"(map), "r"(unsigned(__cvta_generic_to_shared(own))) : "memory");
}

uint32_t seed;
int between(int low, int high) { return low + int((seed = seed * 1664525 + 1013904223) >> 8) % (high - low + 1); }
template <class T>
T one_of(std::initializer_list<T> choices) { return choices.begin()[between(0, choices.size() - 1)]; }

char *global, *memory;
CUtensorMap* device_map;
int* counted;

struct Trial : Copy {
  int type, interleave, swizzle, promotion, fill, address_offset, lower[3], upper[3];
  cuuint64_t size[6], stride[6];
  cuuint32_t box[6], step[6], pixels;
  bool only_encodes, moves, is_rewritten;

  int element() const { return "1244882482444"[type] - '0'; }
  bool is_float() const { return type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16; }

  // `inner` is the bytes in a row of the box.
  void shape(int inner, int most_step) {
    const int unit = 16 / element();
    box[0] = inner / element(), step[0] = 1;
    size[0] = between(1, 160) / element() + 1;
    at[0] = unit * between(action == load ? -1 : 0, size[0] / unit);
    for (int i = 1; i < rank; ++i) {
      stride[i - 1] = i == 1 ? 192 + 32 * between(0, 1) : stride[i - 2] * size[i - 1] + 32 * between(0, 1);
      size[i] = between(2, rank == 2 ? 20 : 4);
      box[i] = between(1, rank == 2 ? 20 : rank == 3 ? 5 : rank == 4 ? 3 : 2);
      step[i] = between(1, most_step);
      at[i] = between(action == load ? -1 : 0, size[i] - 1);
    }
    shared_offset = 128 * between(0, 8);
    fill = is_float() && between(0, 1);
  }

  void tiled(int most_step) {
    type = between(0, 12), rank = between(1, 5), swizzle = between(0, 3);
    shape(swizzle ? 16 << swizzle : 16 * between(1, 8), most_step);
  }

  void im2col() {
    is_im2col = true, type = one_of({1, 2, 6, 7}), rank = between(3, 5), swizzle = between(0, 3);
    shape(swizzle ? 16 << swizzle : 16 * between(1, 4), action == load ? 2 : 1);
    step[rank - 1] = 1, at[rank - 1] = between(0, 1), pixels = between(1, 40);
    for (int i = 0; i < rank - 2; ++i) {
      lower[i] = action == load ? between(-2, 0) : 0;
      upper[i] = between(-1, action == load ? 1 : 0);
      at[i + 1] = between(lower[i], int(size[i + 1]) - 1 + upper[i]);
      offsets[i] = between(0, 2);
    }
  }

  void interleaved() {
    type = one_of({1, 2}), rank = between(3, 4), interleave = between(1, 2);
    swizzle = interleave == 2 ? 1 : one_of({0, 0, 1, 2, 3});
    shape(16, 1);
    size[0] = between(2, 6), box[0] = one_of({1, 2, 3, 4, 8}), at[0] = between(action == load ? -1 : 0, 2);
  }

  CUresult encode(CUtensorMap* map) const {
    char* address = global + tensor_start + address_offset;
    const auto kind = CUtensorMapDataType(type);
    const auto layout = CUtensorMapInterleave(interleave);
    const auto pattern = CUtensorMapSwizzle(swizzle);
    const auto cache = CUtensorMapL2promotion(promotion);
    const auto outside = CUtensorMapFloatOOBfill(fill);
    return is_im2col ? cuTensorMapEncodeIm2col(map, kind, rank, address, size, stride, lower, upper, box[0], pixels, step,
                                               layout, pattern, cache, outside)
                     : cuTensorMapEncodeTiled(map, kind, rank, address, size, stride, box, step, layout, pattern, cache,
                                              outside);
  }

  // One argument takes a value at or beyond a limit.
  void strain() {
    only_encodes = true;
    const int i = between(0, rank - 1), corner = rank == 3 ? 32768 : rank == 4 ? 128 : 16;
    switch (between(0, is_im2col ? 14 : 11)) {
      case 0: type = between(0, 16); break;
      case 1: rank = one_of({0, 1, 2, 6}); break;
      case 2: address_offset = one_of({8, 16, 32}); break;
      case 3: size[i] = one_of({0ULL, 1ULL << 32, (1ULL << 32) + 1}); break;
      case 4: stride[i] = one_of({0ULL, 8ULL, 16ULL, 48ULL, (1ULL << 40) - 32, 1ULL << 40}); break;
      case 5: box[i] = one_of({0, 1, 3, 64, 256, 257}); break;
      case 6: step[i] = one_of({0, 8, 9}); break;
      case 7: interleave = between(0, 3); break;
      case 8: swizzle = between(0, 7); break;
      case 9: promotion = between(0, 4); break;
      case 10: fill = between(0, 2); break;
      case 11: for (int j = 1; j < rank; ++j) box[j] = one_of({4, 16, 64, 256}); break;
      case 12: pixels = one_of({0, 256, 1024, 1025}); break;
      case 13: lower[i % (rank - 2)] = one_of({-corner - 1, -corner, 1, 2, 3, 4, corner - 1}); break;
      default: upper[i % (rank - 2)] = one_of({-corner, -2, -3, -4, -5, corner - 1, corner});
    }
  }
};

const struct Topic {
  const char* name;
  int trials;
  void (*choose)(Trial&, int);
  uint32_t recorded;
} topics[] = {
    {"loads", 80, [](Trial& t, int) { t.tiled(1); }, 0xd65be585},
    {"loads with element strides", 30, [](Trial& t, int) { t.tiled(3); }, 0xa3c77d3a},
    {"stores", 60, [](Trial& t, int) { t.action = store, t.tiled(2); }, 0xb5708670},
    {"checks of tiled maps", 600, [](Trial& t, int) { t.tiled(2), t.strain(); }, 0x3d9dfe54},
    {"checks of interleaved maps", 300, [](Trial& t, int) { t.interleaved(), t.strain(); }, 0x41550feb},
    {"checks of im2col maps", 600, [](Trial& t, int) { t.im2col(), t.strain(); }, 0x05679424},
    {"a new address", 2, [](Trial& t, int) { t.tiled(1), t.moves = true; }, 0xe3726a63},
    {"reductions without a map", plain_types,
     [](Trial& t, int i) { t.action = add, t.plain_type = i, t.plain_bytes = 4096; }, 0xe5dc02ec},
    {"im2col loads", 50, [](Trial& t, int) { t.im2col(); }, 0x7631451e},
    {"im2col stores", 20, [](Trial& t, int) { t.action = store, t.im2col(); }, 0xbd642543},
    {"reductions", 24,
     [](Trial& t, int i) {
       const int rows[][2] = {{add, 2},     {add, 3},       {add, 4},       {add, 6},     {add, 9},     {add, 7},
                              {minimum, 2}, {minimum, 3},   {minimum, 4},   {minimum, 5}, {minimum, 6}, {minimum, 9},
                              {maximum, 3}, {maximum, 6},   {maximum, 9},   {increment, 2}, {decrement, 2}, {bit_and, 2},
                              {bit_or, 2},  {bit_xor, 4},   {add, 8},       {add, 10},    {add, 11},    {add, 12}};
       t.action = rows[i][0], t.type = rows[i][1], t.rank = 2, t.swizzle = 3, t.shape(128, 1);
       t.size[0] = 150 / t.element(), t.size[1] = t.box[1] = 20, t.at[0] = 32 / t.element(), t.at[1] = 1;
     }, 0xa9ca4681},
    {"rows narrower than the swizzle", 24,
     [](Trial& t, int i) {
       t.action = i % 3 == 2, t.type = 2, t.rank = between(2, 3), t.swizzle = between(1, 3);
       t.shape(16 * between(1, (1 << t.swizzle) - 1), 1);
     }, 0xac715be3},
    {"a stride along rows", 12,
     [](Trial& t, int i) { t.action = i % 3 == 2, t.type = 2, t.rank = 2, t.shape(32 * between(1, 3), 1), t.step[0] = between(2, 3); }, 0xa6b7e779},
    {"interleaved loads", 40, [](Trial& t, int) { t.interleaved(); }, 0xabfe8382},
    {"interleaved loads with element strides", 12,
     [](Trial& t, int) { t.interleaved(), t.step[0] = between(1, 3), t.step[1] = between(1, 2), t.step[2] = between(1, 2); }, 0xd090fac5},
    {"interleaved stores", 12, [](Trial& t, int) { t.action = store, t.interleaved(); }, 0xeaa52bea},
};

uint32_t checksum(uint32_t sum, const void* bytes, size_t size) {
  for (size_t i = 0; i < size / 4; ++i) sum = ((sum ^ static_cast<const uint32_t*>(bytes)[i]) * 16777619) ^ sum >> 15;
  return sum;
}

// Reductions get no NaN or infinity.
std::vector<uint16_t> pattern(size_t bytes, unsigned factor, int action) {
  std::vector<uint16_t> words(bytes / 2);
  for (size_t i = 0; i < words.size(); ++i) words[i] = (i * factor + 1) & (action < add ? 0xffff : 0xb9ff);
  return words;
}

uint32_t run(Trial t) {
  alignas(128) CUtensorMap map;
  Trial encoded = t;
  if (t.is_rewritten) encoded = {}, encoded.rank = 2, encoded.shape(16, 1);
  int outcome[] = {t.plain_bytes > 0 ? 0 : encoded.encode(&map), 0, 0};
  std::vector<uint16_t> result;
  if (outcome[0] == 0 && !t.only_encodes) {
    if (t.moves) outcome[0] = cuTensorMapReplaceAddress(&map, global + 2 * tensor_start);
    cudaMemcpy(device_map, &map, sizeof map, cudaMemcpyHostToDevice);
    cudaMemcpy(global, pattern(1 << 17, 40503, t.action).data(), 1 << 17, cudaMemcpyHostToDevice);
    cudaMemcpy(memory, pattern(shared_bytes, t.action == load ? 0 : 25173, t.action).data(), shared_bytes, cudaMemcpyHostToDevice);
    if (t.is_rewritten) rewrite<<<1, 32>>>(device_map, global + tensor_start);
    copy<<<1, 1>>>(device_map, t, global + tensor_start, reinterpret_cast<uint4*>(memory), counted);
    outcome[1] = cudaMemcpy(&outcome[2], counted, sizeof(int), cudaMemcpyDeviceToHost);
    result.resize((t.action == load ? shared_bytes : 1 << 17) / 2);
    cudaMemcpy(result.data(), t.action == load ? memory : global, 2 * result.size(), cudaMemcpyDeviceToHost);
  }
  return checksum(checksum(1, outcome, sizeof outcome), result.data(), 2 * result.size());
}

bool a_rewritten_map_is_as_one_encoded() {
  Trial t{};
  t.type = CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, t.rank = 3, t.swizzle = 2, t.fill = 1, t.address_offset = 64;
  const int rows[][5] = {{40, 96, 32, 1, 16}, {5, 1024, 6, 2, 1}, {4, 0, 3, 1, 2}};
  for (int i = 0; i < 3; ++i) {
    t.size[i] = rows[i][0], t.stride[i] = rows[i][1], t.box[i] = rows[i][2], t.step[i] = rows[i][3], t.at[i] = rows[i][4];
  }
  const uint32_t encoded = run(t);
  t.is_rewritten = true;
  return run(t) == encoded && cudaGetLastError() == cudaSuccess;
}

int main() {
  cudaMalloc(&global, global_bytes);
  cudaMalloc(&memory, shared_bytes);
  cudaMalloc(&device_map, sizeof *device_map);
  cudaMalloc(&counted, sizeof *counted);
  bool right = a_rewritten_map_is_as_one_encoded();
  if (!right) puts("a rewritten map differs");
  for (const Topic& topic : topics) {
    uint32_t sum = 0;
    for (int i = 0; i < topic.trials; ++i) {
      Trial trial{};
      seed = (strlen(topic.name) * 1000 + i) * 2654435761;
      topic.choose(trial, i);
      sum = sum * 31 + run(trial);
    }
    if (sum != topic.recorded) printf("%s: got 0x%08x, want 0x%08x\n", topic.name, sum, topic.recorded);
    right &= sum == topic.recorded;
  }
  puts(right ? "PASSED" : "FAILED");
  return !right;
}
