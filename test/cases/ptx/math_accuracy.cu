// nvcc: -O2
// The math functions that are inlined stay within CUDA's documented error, and agree with libm on special values.
// An argument gives the number of samples, and prints the worst error of each function.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

int samples = 20000;
bool verbose = false;
int failures = 0;

template <class T>
T random_input(std::mt19937_64& random) {
  const T unit = std::uniform_real_distribution<T>(-1, 1)(random);
  switch (random() % 8) {
    case 0: {
      const unsigned long long bits = random();
      T any;
      std::memcpy(&any, &bits, sizeof any);
      return any;
    }
    case 1: return 1 + std::ldexp(unit, -int(random() % std::numeric_limits<T>::digits));
    case 2: return std::ldexp(unit, int(random() % 64) - 32);
    case 3: return unit * (std::numeric_limits<T>::max_exponent + 60);
    case 4: return T(int(random() % 100000) * (M_PI / 2));
    case 5: return std::round(unit * 20);
    case 6: return unit * 6;
    default: return unit * 2;
  }
}

template <class T>
std::vector<T> special_inputs() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (T value : {T(0), Limits::denorm_min(), Limits::min(), T(0.5), T(1), T(2), T(3), T(10), T(1e20), Limits::max(),
                  Limits::infinity(), Limits::quiet_NaN()}) {
    values.insert(values.end(), {value, -value});
  }
  return values;
}

// In units of the last place, from the correctly rounded result, as CUDA's table counts.
template <class T>
double error_of(T got, T want) {
  if (std::isnan(got) || std::isnan(want)) return std::isnan(got) == std::isnan(want) ? 0 : INFINITY;
  if (std::signbit(got) != std::signbit(want)) return INFINITY;
  long long a = 0, b = 0;
  std::memcpy(&a, &got, sizeof got);
  std::memcpy(&b, &want, sizeof want);
  return std::llabs(a - b);
}

template <class T>
void check(const char* name, double bound, void (*kernel)(T*, const T*, int), long double (*exact)(long double, long double)) {
  T *x, *y;
  cudaMallocManaged(&x, samples * sizeof(T));
  cudaMallocManaged(&y, samples * sizeof(T));
  std::mt19937_64 random(1);
  const std::vector<T> special = special_inputs<T>();
  const int count = special.size();
  for (int i = 0; i < samples; ++i) {
    x[i] = i < count * count ? special[i / count] : random_input<T>(random);
    y[i] = i < count * count ? special[i % count] : random_input<T>(random);
  }
  const std::vector<T> inputs(x, x + samples);
  kernel<<<(samples + 127) / 128, 128>>>(x, y, samples);
  cudaDeviceSynchronize();
  double worst = -1;
  int at = 0;
  for (int i = 0; i < samples; ++i) {
    const double error = error_of(x[i], T(exact(inputs[i], y[i])));
    if (error > worst) worst = error, at = i;
  }
  failures += worst > bound;
  if (worst > bound || verbose) printf("%s(%a, %a) = %a: %g ulp of %g\n", name, inputs[at], y[at], x[at], worst, bound);
  cudaFree(x);
  cudaFree(y);
}

// Name, bound in float, bound in double, arguments.
#define FUNCTIONS(F)                                                                                          \
  F(exp, 2, 1, (x)) F(exp2, 2, 1, (x)) F(exp10, 2, 1, (x)) F(expm1, 1, 1, (x)) F(log, 1, 1, (x))              \
  F(log2, 1, 1, (x)) F(log10, 2, 1, (x)) F(log1p, 1, 1, (x)) F(sin, 2, 2, (x)) F(cos, 2, 2, (x))              \
  F(tan, 4, 2, (x)) F(atan, 2, 2, (x)) F(atan2, 3, 2, (x, y)) F(pow, 4, 2, (x, y)) F(tanh, 2, 1, (x))         \
  F(erf, 2, 2, (x)) F(cbrt, 1, 1, (x)) F(sinh, 3, 2, (x)) F(asin, 2, 2, (x)) F(acos, 2, 2, (x))               \
  F(hypot, 3, 2, (x, y)) F(cosh, 2, 2, (x)) F(round, 0, 0, (x)) F(rint, 0, 0, (x)) F(fmod, 0, 0, (x, y))  \
  F(erfc, 4, 4, (x))

#define KERNEL(T, function, arguments)                                \
  __global__ void run_##function(T* first, const T* second, int n) {  \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;              \
    if (i >= n) return;                                               \
    [[maybe_unused]] const T x = first[i], y = second[i];             \
    first[i] = function arguments;                                    \
  }
#define KERNELS(name, in_float, in_double, arguments) KERNEL(float, name##f, arguments) KERNEL(double, name, arguments)
FUNCTIONS(KERNELS)

#define CHECK(name, in_float, in_double, arguments)                                          \
  {                                                                                          \
    const auto exact = [](long double x, long double y) { return name##l arguments; };       \
    check<float>(#name "f", in_float, run_##name##f, exact);                                 \
    check<double>(#name, in_double, run_##name, exact);                                      \
  }

// Some constant exponents have ways of their own.
template <class T, int halves>
__global__ void run_constant_power(T* first, const T*, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) first[i] = pow(first[i], T(halves / 2.0));
}

template <int... halves>
void check_constant_powers() {
  (check<float>("constant powf", 4, run_constant_power<float, halves>, [](long double x, long double) { return powl(x, halves / 2.0); }), ...);
  (check<double>("constant pow", 2, run_constant_power<double, halves>, [](long double x, long double) { return powl(x, halves / 2.0); }), ...);
}

int main(int argc, char** argv) {
  if (argc > 1) samples = atoi(argv[1]), verbose = true;
  FUNCTIONS(CHECK)
  check_constant_powers<-2, -1, 1, 3, 6>();
  puts(failures == 0 ? "PASSED" : "FAILED");
  return failures != 0;
}
