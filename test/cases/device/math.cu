// nvcc: -std=c++17 --expt-relaxed-constexpr
// The math library's overloads, special values and accuracy, on the device and on the host.
#include <cuComplex.h>
#include <math_constants.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <type_traits>

#include "../topics.h"
#include "check.h"

#define HAS_TYPE(T, expression) static_assert(std::is_same<decltype(expression), T>::value, #expression)

__host__ __device__ void overloads(float half, int two) {
  HAS_TYPE(float, sin(half));
  HAS_TYPE(float, std::sqrt(half));
  HAS_TYPE(double, sqrt(two));
  HAS_TYPE(double, pow(half, two));
  HAS_TYPE(float, rsqrt(half));
  HAS_TYPE(float, exp10(half));
  HAS_TYPE(float, abs(half));
  HAS_TYPE(double, max(half, 1.0));
  HAS_TYPE(unsigned, min(two, 1u));
  HAS_TYPE(long long, abs(1ll));
  CHECK_EQUAL(min(-two, 1u), 1);
  CHECK_EQUAL(max(half, NAN), half);
  CHECK_EQUAL(llmax(-two, 1), 1);
  CHECK_EQUAL(std::abs(-3l * two), 6);
  CHECK_EQUAL(std::max(half, 2.f), 2);
  CHECK_EQUAL(lround(-5 * half), -3);
  CHECK_EQUAL(std::llrint(5 * half), 2);
  CHECK_EQUAL(ilogb(half), -1);
  CHECK_EQUAL(std::scalbn(half, two), 2);
  CHECK(std::isnan(half / 0 * 0) && isinf(half / 0) && !isfinite(half / 0) && signbit(-half));
  int exponent, quotient;
  float whole, sine, cosine;
  CHECK(std::frexp(12 * half, &exponent) == 0.75f && exponent == 3);
  CHECK(std::modf(-5 * half, &whole) == -0.5f && whole == -2);
  CHECK(remquo(-29.0, 1.0 + two, &quotient) == 1 && quotient < 0 && (-quotient & 7) == 2);
  sincos(half, &sine, &cosine);
  CHECK_NEAR(sine + 2 * cosine, 2.2345906623849484, 1e-6);
  CHECK(sinpi(3.0 * two) == 0 && cospif(half) == 0 && sinpif(-half) == -1 && cospi(1e300 * half) == 1);
  CHECK(erfinv(2.0 * half) == HUGE_VAL && isnan(erfinvf(3 * half)) && erfcinv(1.0 * two) == -HUGE_VAL);
  CHECK(normcdfinv(half) == 0 && normcdf(-HUGE_VAL * half) == 0 && erfcx(-60.0 * half) == HUGE_VAL);
  const cuDoubleComplex z = make_cuDoubleComplex(6 * half, 4), w = cuCdiv(cuCfma(z, z, z), z);
  CHECK_NEAR(cuCabs(z) + cuCreal(w) + 2 * cuCimag(w), 17, 1e-14);
}

__global__ void on_device(float half, int two) {
  overloads(half, two);
  CHECK(__saturatef(NAN * half) == 0 && __saturatef(3 * half) == 1 && __fdividef(1e38f, 2e38f * two * half) == 0);
  CHECK(lrint(1e30 * half) == LONG_MAX && isinf(CUDART_INF_F * half) && isnan(CUDART_NAN * half));
  CHECK_NEAR(norm3d(1e300 * two, 3e300, 6e300), 7e300, 3e285);
  CHECK_NEAR(rnorm4df(half, half, half, -half) + rhypotf(6 * half, 4), 1.2, 3e-7);
  CHECK(isinf(norm3df(NAN, HUGE_VALF, half)));
  CHECK_NEAR(__expf(half) + __logf(half) + __sinf(half) + __powf(half, 3) + __exp10f(half), 4.72227728891, 1e-5);
}

long double bessel_i(int order, long double x) { return std::cyl_bessel_il(order, fabsl(x)) * (order && x < 0 ? -1 : 1); }
long double normal(long double x) { return erfcl(-x / sqrtl(2)) / 2; }
long double sine_pi(long double x) { return sinl(M_PIl * (x - rintl(x))) * (llrintl(x) & 1 ? -1 : 1); }

// Solves rising(x) = y by bisection.
template <class Function>
long double solve(Function rising, long double y) {
  long double low = -40, high = 40;
  for (int step = 0; step < 90; step++) (rising((low + high) / 2) < y ? low : high) = (low + high) / 2;
  return low;
}

// X(function, least argument, greatest argument, exact value at x, tolerance in units of the last place)
#define FUNCTIONS(X)                                                                              \
  X(rsqrt, 1e-3, 1e3, 1 / sqrtl(x), 2)                                                            \
  X(rcbrt, -50, 50, 1 / cbrtl(x), 4)                                                              \
  X(sinpi, -9, 9, sine_pi(x), 2)                                                                  \
  X(cospi, -9, 9, sine_pi(x + 0.5l), 2)                                                           \
  X(erfinv, -0.999, 0.999, solve(erfl, x), 8)                                                     \
  X(erfcinv, 1e-9, 1.999, -solve([](long double t) { return erfcl(-t); }, x), 8)                  \
  X(erfcx, -5, 60, expl(x * x) * erfcl(x), 8)                                                     \
  X(normcdf, -12, 6, normal(x), 8)                                                                \
  X(normcdfinv, 1e-9, 0.49, solve(normal, x), 8)                                                  \
  X(cyl_bessel_i0, -60, 60, bessel_i(0, x), 16)                                                   \
  X(cyl_bessel_i1, -60, 60, bessel_i(1, x), 16)                                                   \
  X(exp10, -30, 30, powl(10, x), 2)                                                               \
  X(sin, -100, 100, sinl(x), 2)                                                                   \
  X(tanh, -5, 5, tanhl(x), 2)                                                                     \
  X(log1p, -0.9, 9, log1pl(x), 2)                                                                 \
  X(tgamma, 0.1, 20, tgammal(x), 10)

const int SAMPLES = 256;

#define KERNEL(function, low, high, exact, ulps) \
  template <class T>                             \
  __global__ void apply_##function(const T* in, T* out) { out[threadIdx.x] = function(in[threadIdx.x]); }
FUNCTIONS(KERNEL)

template <class T, class Exact>
void check_accuracy(const char* name, void (*kernel)(const T*, T*), double low, double high, Exact exact, int ulps) {
  static T *in = managed<T>(SAMPLES), *out = managed<T>(SAMPLES);
  for (int i = 0; i < SAMPLES; i++) in[i] = low + (high - low) * (i == 0 ? 0 : scramble(i) / 0x1p64);
  kernel<<<1, SAMPLES>>>(in, out);
  finish_kernels();
  double worst = 0;
  for (int i = 0; i < SAMPLES; i++) {
    const long double want = exact(in[i]);
    const double error = fabsl(out[i] - want) / ldexpl(std::numeric_limits<T>::epsilon(), ilogbl(want));
    if (!(error <= worst)) worst = error;
  }
  if (!(worst <= ulps)) printf("%s, %zu bytes\n", name, sizeof(T));
  CHECK_NEAR(worst, 0, ulps);
}

__global__ void far_tail(double y) { CHECK_NEAR(erfcinv(y), 26.644806559364765, 1e-12); }

int main() {
  TOPIC(overloads) {
    overloads(0.5f, 2);
    on_device<<<1, 1>>>(0.5f, 2);
  }
  TOPIC(far_tail) far_tail<<<1, 1>>>(1e-310);
#define MEASURE(function, low, high, exact, ulps)                                                        \
  check_accuracy(#function, apply_##function<float>, low, high, [](long double x) { return exact; }, ulps); \
  check_accuracy(#function, apply_##function<double>, low, high, [](long double x) { return exact; }, ulps);
  TOPIC(accuracy) { FUNCTIONS(MEASURE) }
  TOPIC(constants) CHECK(CUDART_PI == M_PI && CUDART_LN2_F == float(M_LN2) && CUDART_PI_LO == sin(M_PI));
  return verdict();
}
