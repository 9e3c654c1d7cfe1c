// The kernels of wmma.cu with AMD's built-in functions. A wave does here what a warp does there.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#if defined(__GFX9__)
#define LANES 64
#define LENGTH 4
#define SUMS 4
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#define ROW(lane, i) ((lane) / 16 * 4 + (i))
#elif defined(__GFX11__)
#define LANES 32
#define LENGTH 16
#define SUMS 8
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#define ROW(lane, i) ((lane) / 16 + 2 * (i))
#else
#define LANES 32
#define LENGTH 8
#define SUMS 8
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#define ROW(lane, i) ((lane) / 16 * 8 + (i))
#endif

typedef half Operand __attribute__((ext_vector_type(LENGTH), aligned(LENGTH < 8 ? 8 : 16)));
typedef float Sums __attribute__((ext_vector_type(SUMS)));

#define THREAD ((int)__builtin_amdgcn_workitem_id_x())
#define BLOCK_X __builtin_amdgcn_workgroup_id_x()
#define BLOCK_Y __builtin_amdgcn_workgroup_id_y()
#define LANE (THREAD % LANES)
#define LOAD(space, start, stride) *(const space Operand*)((start) + LANE % 16 * (stride) + LANE / 16 * LENGTH % 16)

static void store(global float* c, Sums sums, int stride) {
  for (int i = 0; i < SUMS; ++i) c[ROW(LANE, i) * stride + LANE % 16] = sums[i];
}

static void synchronise() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void direct(const global half* a, const global half* b, global float* c, int rows, int columns, int depth) {
  const int row = (BLOCK_X * 256 + THREAD) / LANES * 16, column = BLOCK_Y * 16;
  if (row >= rows) return;
  Sums sums = 0;
#pragma unroll 1
  for (int k = 0; k < depth; k += 16) {
    sums = MULTIPLY(LOAD(global, a + row * depth + k, depth), LOAD(global, b + column * depth + k, depth), sums);
  }
  store(c + row * columns + column, sums, columns);
}

kernel __attribute__((reqd_work_group_size(4 * LANES, 1, 1))) void tiled(const global half* a, const global half* b,
                                                                         global float* c, int columns, int depth) {
  local half tiles[2][64][40] __attribute__((aligned(32)));
  const int row = THREAD / LANES / 2 * 32, column = THREAD / LANES % 2 * 32;
  Sums sums[2][2] = {};
#pragma unroll 1
  for (int k = 0; k < depth; k += 32) {
    for (int i = 0; i < 64 / LANES; ++i) {
      const int line = THREAD / 4 + 32 * i, along = THREAD % 4 * 8;
      *(local int4*)&tiles[0][line][along] = *(const global int4*)(a + (BLOCK_X * 64 + line) * depth + along + k);
      *(local int4*)&tiles[1][line][along] = *(const global int4*)(b + (BLOCK_Y * 64 + line) * depth + along + k);
    }
    synchronise();
    for (int step = 0; step < 32; step += 16) {
      Operand left[2], right[2];
      for (int i = 0; i < 2; ++i) {
        left[i] = LOAD(local, &tiles[0][row + 16 * i][step], 40);
        right[i] = LOAD(local, &tiles[1][column + 16 * i][step], 40);
      }
      for (int i = 0; i < 4; ++i) sums[i / 2][i % 2] = MULTIPLY(left[i / 2], right[i % 2], sums[i / 2][i % 2]);
    }
    synchronise();
  }
  c += (BLOCK_X * 64 + row) * columns + BLOCK_Y * 64 + column;
  for (int i = 0; i < 4; ++i) store(c + i / 2 * 16 * columns + i % 2 * 16, sums[i / 2][i % 2], columns);
}
