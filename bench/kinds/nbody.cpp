// The OpenMP twin of nbody.cu, vectorised over the other bodies.
#include "bench/kinds/nbody.hpp"

using namespace cuferry::bench;

static void accelerate(float* out, const float* bodies, int count) {
  const float *x = bodies, *y = x + count, *z = y + count, *mass = z + count;
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int j = 0; j < count; ++j) {
      const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      const float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + NBody::softening);
      const float pull = mass[j] * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    out[i] = ax;
    out[count + i] = ay;
    out[2 * count + i] = az;
  }
}

int main() {
  const NBody problem;
  std::vector<float> out(3 * problem.count);
  const double time = time_on_host([&] { accelerate(out.data(), problem.bodies.data(), problem.count); });
  return report(time, problem.solved_by(out));
}
