// nvcc: -std=c++17 -lcurand
// cuRAND gives NVIDIA's numbers, in kernels and through the host API. The expected values are from its library.
#include <curand_kernel.h>

#include <cstring>

#include "../topics.h"
#include "../device/check.h"

typedef unsigned long long Digest;

template <class T>
__host__ __device__ void absorb(Digest& digest, T value) {
  Digest bits = 0;
  memcpy(&bits, &value, sizeof value);
  digest = scramble(digest ^ bits);
}

// Whole and uniform numbers are exact, and go into a digest. The others go into a sum.
struct Summary {
  Digest exact;
  double sum;
};

template <class State>
__device__ Summary draw(int thread) {
  Summary s = {};
  State state;
  curand_init(thread % 3 ? scramble(thread) : thread, scramble(thread + 99) >> (14 + thread % 50), scramble(thread + 999) >> thread, &state);
  absorb(s.exact, curand(&state));
  absorb(s.exact, curand_uniform(&state));
  absorb(s.exact, curand_uniform_double(&state));
  skipahead(thread * 1001ull, &state);
  skipahead_sequence(thread % 4, &state);
  for (int i = 1; i < 4; ++i) s.sum += i * curand_normal(&state);
  for (int i = 1; i < 4; ++i) s.sum += i * curand_normal_double(&state);
  for (int i = 1; i < 4; ++i) s.sum += i * curand_log_normal(&state, 0.25f, 0.5f);
  s.sum += curand_log_normal2_double(&state, 0.25, 0.5).y;
  absorb(s.exact, curand_poisson(&state, 7.5));
  absorb(s.exact, curand_poisson(&state, 5000));
  if constexpr (sizeof(State) == sizeof(curandStatePhilox4_32_10_t)) {
    absorb(s.exact, curand4(&state).w);
    absorb(s.exact, curand_uniform4(&state).y);
    absorb(s.exact, curand_uniform2_double(&state).y);
    s.sum += curand_normal4(&state).z;
  }
  absorb(s.exact, curand(&state));
  return s;
}

template <class State>
__global__ void draw_all(Summary* summaries) {
  summaries[threadIdx.x] = draw<State>(threadIdx.x);
}

void expect(int line, Summary got, Summary want, double tolerance) {
  if (got.exact == want.exact && fabs(got.sum - want.sum) <= tolerance) return;
  printf("line %d: {0x%016llx, %.4f}\n", line, got.exact, got.sum);
  ++host_failures;
}

template <class State>
void check_kernel(int line, Summary want) {
  Summary* summaries = managed<Summary>(64);
  draw_all<State><<<1, 64>>>(summaries);
  finish_kernels();
  Summary all = {};
  for (int i = 0; i < 64; ++i) absorb(all.exact, summaries[i].exact), all.sum += summaries[i].sum;
  expect(line, all, want, 0.002);
}

__global__ void draw_others(const unsigned* directions, float* sobol, unsigned* counts) {
  curandStateSobol32 points;
  curand_init(const_cast<unsigned*>(directions), threadIdx.x, &points);
  sobol[threadIdx.x] = threadIdx.x % 2 ? curand_normal(&points) : curand_uniform(&points);
  curandState state;
  curand_init(1, threadIdx.x, 0, &state);
  for (int i = 0; i < 500; ++i) counts[threadIdx.x * 500 + i] = curand_poisson(&state, 100);
}

// For the numbers that are not NVIDIA's own.
void check_poisson(const unsigned* counts, int size, double mean) {
  double sum = 0, squares = 0;
  for (int i = 0; i < size; ++i) sum += counts[i], squares += (counts[i] - mean) * (counts[i] - mean);
  CHECK_NEAR(sum / size, mean, 5 * sqrt(mean / size));
  CHECK_NEAR(squares / size, mean, 0.05 * mean);
}

void check_sobol_and_poisson() {
  curandDirectionVectors32_t* vectors;
  CHECK_CUDA(curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  unsigned *directions = managed<unsigned>(32), *counts = managed<unsigned>(32000);
  memcpy(directions, vectors[3000], sizeof *vectors);
  float *points = managed<float>(64), normal[64 * 3001], uniform[64 * 3001];
  draw_others<<<1, 64>>>(directions, points, counts);
  finish_kernels();
  check_poisson(counts, 32000, 100);

  curandGenerator_t generator;
  CHECK_CUDA(curandCreateGeneratorHost(&generator, CURAND_RNG_QUASI_SOBOL32));
  CHECK_CUDA(curandSetQuasiRandomGeneratorDimensions(generator, 3001));
  CHECK_CUDA(curandGenerateUniform(generator, uniform, 64 * 3001));
  CHECK_CUDA(curandSetGeneratorOffset(generator, 0));
  CHECK_CUDA(curandGenerateNormal(generator, normal, 64 * 3001, 0, 1));
  for (int i = 0; i < 64; ++i) CHECK_NEAR(points[i], (i % 2 ? normal : uniform)[64 * 3000 + i], 1e-5);
  CHECK_EQUAL(curandGenerateUniform(generator, uniform, 5), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  CHECK_EQUAL(curandSetPseudoRandomGeneratorSeed(generator, 1), CURAND_STATUS_TYPE_ERROR);
  CHECK_CUDA(curandDestroyGenerator(generator));

  CHECK_CUDA(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  for (double mean : {0.5, 30.0, 3000.0}) {
    CHECK_CUDA(curandGeneratePoisson(generator, counts, 32000, mean));
    finish_kernels();
    check_poisson(counts, 32000, mean);
  }
  CHECK_EQUAL(curandGenerateNormal(generator, points, 3, 0, 1), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  CHECK_EQUAL(curandGeneratePoisson(generator, counts, 1, -1), CURAND_STATUS_OUT_OF_RANGE);
  CHECK_CUDA(curandDestroyGenerator(generator));
}

// Each call goes on where the last one stopped, past the point at which all of cuRAND's threads have had a turn.
void check_generator(int line, curandRngType_t type, Summary want) {
  const int size = 270006;
  double* doubles = managed<double>(size);
  float* floats = reinterpret_cast<float*>(doubles);
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreate(&stream));
  for (auto create : {curandCreateGeneratorHost, curandCreateGenerator}) {
    curandGenerator_t generator;
    CHECK_CUDA(create(&generator, type));
    CHECK_CUDA(curandSetStream(generator, stream));
    const bool is_quasirandom = type >= CURAND_RNG_QUASI_DEFAULT;
    CHECK_CUDA(is_quasirandom ? curandSetQuasiRandomGeneratorDimensions(generator, 3)
                              : curandSetPseudoRandomGeneratorSeed(generator, 0x123456789));
    CHECK_CUDA(curandSetGeneratorOffset(generator, 1000001));
    Summary s = {};
    const auto take = [&](curandStatus_t status, const auto* numbers, int count, bool is_exact) {
      CHECK_CUDA(status);
      CHECK_CUDA(cudaStreamSynchronize(stream));
      for (int i = 0; i < count; ++i) is_exact ? absorb(s.exact, numbers[i]) : void(s.sum += numbers[i] * (i % 3 - 1));
    };
    take(type == CURAND_RNG_QUASI_SOBOL64 ? curandGenerateLongLong(generator, (Digest*)floats, 9)
                                          : curandGenerate(generator, (unsigned*)floats, 9), floats, 9, true);
    take(curandGenerateUniform(generator, floats, size), floats, size, true);
    take(curandGenerateNormal(generator, floats, 606, 1, 2), floats, 606, false);
    take(curandGenerateLogNormalDouble(generator, doubles, 6006, 0.25, 0.5), doubles, 6006, false);
    take(curandGenerateUniformDouble(generator, doubles, size), doubles, size, true);
    if (!is_quasirandom) CHECK_CUDA(curandSetPseudoRandomGeneratorSeed(generator, 7));
    take(curandGenerateUniform(generator, floats, 33), floats, 33, true);
    expect(line, s, want, 0.002);
    CHECK_CUDA(curandDestroyGenerator(generator));
  }
}

int main() {
  TOPIC(device_api) {
    check_kernel<curandState>(__LINE__, {0x75059c909d1b8800, 617.0902});
    check_kernel<curandStateMRG32k3a>(__LINE__, {0x9a935e328c8d9eb8, 712.3989});
    check_kernel<curandStatePhilox4_32_10_t>(__LINE__, {0x4cebe5bb47df6a40, 589.9696});
  }
  TOPIC(pseudorandom) {
    check_generator(__LINE__, CURAND_RNG_PSEUDO_DEFAULT, {0xaa2446d74256114e, -30.5205});
    check_generator(__LINE__, CURAND_RNG_PSEUDO_MRG32K3A, {0x2d5a9d0ed92113af, -169.3027});
    check_generator(__LINE__, CURAND_RNG_PSEUDO_PHILOX4_32_10, {0x049a1c6065e87148, 75.9351});
  }
  TOPIC(quasirandom) {
    check_generator(__LINE__, CURAND_RNG_QUASI_SOBOL32, {0x4adb3ddeb5046568, 18.4980});
    check_generator(__LINE__, CURAND_RNG_QUASI_SOBOL64, {0xab7340032d026bff, 18.4980});
  }
  TOPIC(sobol_and_poisson) check_sobol_and_poisson();
  return verdict();
}
