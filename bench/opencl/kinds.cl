// The kernels of bench/kinds in OpenCL C, line for line. It has no shuffles, so the reduction and the scan are `tree`
// and `hillis_steele` of bench/styles.

kernel void triad(global float* out, global const float* a, global const float* b, float scale, int count) {
  const int i = get_global_id(0);
  if (i < count) out[i] = a[i] + scale * b[i];
}

kernel void smooth(global float* out, global const float* in, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  const int i = y * side + x;
  out[i] = 0.5f * in[i] + 0.125f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

kernel void wave(global float* out, global const float* points, int count) {
  const int i = get_global_id(0);
  if (i >= count) return;
  const float x = points[i];
  out[i] = native_exp(-x) * native_sin(2 * x) + native_log(1 + x) / native_sqrt(1 + x * x);
}

kernel void multiply(global float* out, global const float* a, global const float* b, int side) {
  local float a_tile[32][32], b_tile[32][32];
  const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < side; start += 32) {
    a_tile[y][x] = a[row * side + start + x];
    b_tile[y][x] = b[(start + y) * side + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 32; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * side + column] = sum;
}

kernel void accelerate(global float* out, global const float* bodies, float softening, int count) {
  local float4 others[128];
  const int i = get_global_id(0), t = get_local_id(0);
  const float x = bodies[i], y = bodies[count + i], z = bodies[2 * count + i];
  float ax = 0, ay = 0, az = 0;
  for (int j = t; j < count; j += 128) {
    others[t] = (float4)(bodies[j], bodies[count + j], bodies[2 * count + j], bodies[3 * count + j]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 128; ++k) {
      const float4 other = others[k];
      const float dx = other.x - x, dy = other.y - y, dz = other.z - z;
      const float inverse = native_rsqrt(dx * dx + dy * dy + dz * dz + softening);
      const float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull, ay += dy * pull, az += dz * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = ax, out[count + i] = ay, out[2 * count + i] = az;
}

kernel void count_bytes(global uint* out, global const uchar* bytes, int count) {
  local uint counts[256];
  const int t = get_local_id(0);
  counts[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < count; i += get_global_size(0)) atomic_inc(&counts[bytes[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[t], counts[t]);
}

kernel void tree(global int* out, global const float* values, int count) {
  local float sums[256];
  const uint t = get_local_id(0), i = get_global_id(0);
  sums[t] = i < count ? values[i] * values[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint reach = get_local_size(0) / 2; reach > 0; reach >>= 1) {
    if (t < reach) sums[t] += sums[t + reach];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t != 0) return;
  int seen = *out, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(out, expected, as_int(as_float(expected) + sums[0]));
  } while (seen != expected);
}

kernel void hillis_steele(global int* out, global int* totals, global const int* values, int count) {
  local int sums[256];
  const int t = get_local_id(0), i = get_global_id(0);
  sums[t] = i < count ? values[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = 1; distance < get_local_size(0); distance *= 2) {
    const int before = t >= distance ? sums[t - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[t] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < count) out[i] = sums[t];
  if (t == 255) totals[get_group_id(0)] = sums[t];
}

kernel void add_totals(global int* out, global const int* totals, int count) {
  const int i = get_global_id(0);
  if (get_group_id(0) > 0 && i < count) out[i] += totals[get_group_id(0) - 1];
}
