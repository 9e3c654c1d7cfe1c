// cuRAND's host API: settings, checks, and the distributions that derive from uniform and normal numbers.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "runtime/include/cuferry/rand/distributions.h"
#include "runtime/libraries/common/status.hpp"
#include "runtime/libraries/rand/delivery.hpp"
#include "runtime/libraries/rand/engine.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::rand;

struct curandGenerator_st {
  Settings settings;
  bool is_on_host;
  cudaStream_t stream = nullptr;
  /// Made when it is first needed. Work in a stream keeps the one that it was given.
  std::shared_ptr<Engine> engine;
  /// How many numbers of Philox's present turn are used.
  std::size_t unfinished = 0;

  bool is_quasirandom() const { return settings.type >= CURAND_RNG_QUASI_DEFAULT; }

  const std::shared_ptr<Engine>& started() {
    if (engine) return engine;
    unfinished = settings.type == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? settings.offset % 4 : 0;
    engine = is_quasirandom() ? make_sobol_engine(settings) : make_pseudorandom_engine(settings);
    return engine;
  }

  template <class Value>
  void change(Value& setting, Value value) {
    if (std::exchange(setting, value) != value) engine.reset();
  }
};

namespace {

template <class Body>
curandStatus_t call(const Body& body) {
  return guarded(CURAND_STATUS_ALLOCATION_FAILED, body);
}

template <class Body>
curandStatus_t call(curandGenerator_t generator, const Body& body) {
  return generator ? call(body) : CURAND_STATUS_NOT_INITIALIZED;
}

/// Programs often ignore the status, and would then compute with numbers that were never written.
[[noreturn]] void lack(const char* what, curandStatus_t status) {
  std::fprintf(stderr, "cuferry: cuRAND has no %s on this target.\n", what);
  refuse(status);
}

curandStatus_t create(curandGenerator_t* generator, curandRngType_t type, bool is_on_host) {
  return call([&] {
    require(generator != nullptr, CURAND_STATUS_NOT_INITIALIZED);
    *generator = nullptr;
    curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
    switch (type) {
      case CURAND_RNG_QUASI_DEFAULT:
      case CURAND_RNG_QUASI_SOBOL32:
      case CURAND_RNG_QUASI_SOBOL64:
        ordering = CURAND_ORDERING_QUASI_DEFAULT;
        break;
      case CURAND_RNG_PSEUDO_DEFAULT:
      case CURAND_RNG_PSEUDO_XORWOW:
      case CURAND_RNG_PSEUDO_MRG32K3A:
      case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        break;
      case CURAND_RNG_PSEUDO_MTGP32:
      case CURAND_RNG_PSEUDO_MT19937:
        lack("Mersenne Twister", CURAND_STATUS_TYPE_ERROR);
      case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
      case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
        lack("scrambled Sobol generator", CURAND_STATUS_TYPE_ERROR);
      default:
        refuse(CURAND_STATUS_TYPE_ERROR);
    }
    *generator = new curandGenerator_st{{type, ordering}, is_on_host};
  });
}

/// `write` takes the engine and the place for the numbers.
template <class Number, class Write>
curandStatus_t generate(curandGenerator_t generator, Draw draw, Number* output, std::size_t count, const Write& write) {
  return call(generator, [&] {
    if (count == 0) return;
    Settings& settings = generator->settings;
    const bool has_long_bits = settings.type == CURAND_RNG_QUASI_SOBOL64;
    require(draw != (has_long_bits ? Draw::bits : Draw::long_bits), CURAND_STATUS_TYPE_ERROR);
    const bool in_pairs = draw == Draw::normal || draw == Draw::normal_double;
    const bool is_philox = settings.type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    const std::size_t unit = generator->is_quasirandom() ? settings.dimensions : in_pairs && !is_philox ? 2 : 1;
    require(count % unit == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    require(output != nullptr, CURAND_STATUS_LAUNCH_FAILURE);
    const auto work = [write, engine = generator->started(), count](void* place) {
      write(*engine, std::span(static_cast<Number*>(place), count));
    };
    // As in cuRAND, a new seed or ordering goes on from the number of whole turns that were taken.
    const std::size_t turn = is_philox ? 4 : unit;
    settings.offset += (generator->unfinished + count) / turn;
    generator->unfinished = (generator->unfinished + count) % turn;
    if (generator->is_on_host) return work(output);
    require(deliver(generator->stream, output, count * sizeof(Number), work), CURAND_STATUS_LAUNCH_FAILURE);
  });
}

template <class Number>
curandStatus_t generate_plain(curandGenerator_t generator, Draw draw, Number* output, std::size_t count) {
  return generate(generator, draw, output, count, [draw](Engine& engine, std::span<Number> numbers) {
    engine.fill(draw, numbers.data(), numbers.size());
  });
}

template <class Real>
curandStatus_t generate_normal(curandGenerator_t generator, Real* output, std::size_t count, Real mean, Real deviation,
                               bool is_logarithm) {
  constexpr Draw draw = sizeof(Real) == sizeof(float) ? Draw::normal : Draw::normal_double;
  return generate(generator, draw, output, count, [=](Engine& engine, std::span<Real> numbers) {
    engine.fill(draw, numbers.data(), numbers.size());
    for (Real& number : numbers) {
      number = is_logarithm ? __cuferry::log_normal(number, mean, deviation) : mean + deviation * number;
    }
  });
}

/// By inversion, so that quasirandom points keep their spread.
void write_poisson(Engine& engine, std::span<unsigned> counts, double mean) {
  const double reach = 10 * std::sqrt(mean) + 30;
  const auto least = static_cast<unsigned>(std::max(0.0, mean - reach));
  std::vector<double> cumulative(static_cast<std::size_t>(mean + reach) - least, 1);
  for (std::size_t index = 1; index < cumulative.size(); ++index) {
    cumulative[index] = cumulative[index - 1] * mean / static_cast<double>(least + index);
  }
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
  std::vector<float> uniform(counts.size());
  engine.fill(Draw::uniform, uniform.data(), uniform.size());
  std::ranges::transform(uniform, counts.begin(), [&](float share) {
    // A float rounds the last of the range up to 1, which would stand for the far end of the table.
    const double below = std::min<double>(share, 1 - 0x1p-26) * cumulative.back();
    return least + (std::ranges::lower_bound(cumulative, below) - cumulative.begin());
  });
}

template <class Word, std::size_t bits>
curandStatus_t get_directions(Word (**vectors)[bits], curandDirectionVectorSet_t set,
                              curandDirectionVectorSet_t plain) {
  return call([&] {
    if (set == plain + 1) lack("scrambled direction vectors", CURAND_STATUS_OUT_OF_RANGE);
    require(vectors && set == plain, CURAND_STATUS_OUT_OF_RANGE);
    *vectors = reinterpret_cast<Word(*)[bits]>(sobol_directions<Word>());
  });
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return call(generator, [&] { delete generator; });
}

curandStatus_t curandGetVersion(int* version) {
  if (!version) return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  if (!value || type > PATCH_LEVEL) return CURAND_STATUS_OUT_OF_RANGE;
  *value = type == MAJOR_VERSION ? CURAND_VER_MAJOR : type == MINOR_VERSION ? CURAND_VER_MINOR : CURAND_VER_PATCH;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return call(generator, [&] { generator->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return call(generator, [&] {
    require(!generator->is_quasirandom(), CURAND_STATUS_TYPE_ERROR);
    generator->change(generator->settings.seed, seed);
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return call(generator, [&] {
    generator->settings.offset = offset;
    generator->engine.reset();
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return call(generator, [&] {
    if (generator->is_quasirandom())
      return require(ordering == CURAND_ORDERING_QUASI_DEFAULT, CURAND_STATUS_OUT_OF_RANGE);
    if (ordering == CURAND_ORDERING_PSEUDO_SEEDED) lack("CURAND_ORDERING_PSEUDO_SEEDED", CURAND_STATUS_OUT_OF_RANGE);
    const auto last = generator->is_on_host ? CURAND_ORDERING_PSEUDO_LEGACY : CURAND_ORDERING_PSEUDO_DYNAMIC;
    require(ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= last, CURAND_STATUS_OUT_OF_RANGE);
    generator->change(generator->settings.ordering, ordering);
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned int dimensions) {
  return call(generator, [&] {
    require(generator->is_quasirandom(), CURAND_STATUS_TYPE_ERROR);
    require(dimensions >= 1 && dimensions <= 20000, CURAND_STATUS_OUT_OF_RANGE);
    if (dimensions > sobol_dimensions) lack("Sobol sequence of so many dimensions", CURAND_STATUS_OUT_OF_RANGE);
    generator->change(generator->settings.dimensions, dimensions);
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return call(generator, [&] {
    generator->engine.reset();
    generator->started();
  });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int* output, size_t count) {
  return generate_plain(generator, Draw::bits, output, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output, size_t count) {
  return generate_plain(generator, Draw::long_bits, output, count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
  return generate_plain(generator, Draw::uniform, output, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t count) {
  return generate_plain(generator, Draw::uniform_double, output, count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                    float deviation) {
  return generate_normal(generator, output, count, mean, deviation, false);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                          double deviation) {
  return generate_normal(generator, output, count, mean, deviation, false);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                       float deviation) {
  return generate_normal(generator, output, count, mean, deviation, true);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                             double deviation) {
  return generate_normal(generator, output, count, mean, deviation, true);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int* output, size_t count, double mean) {
  if (generator && count != 0 && !(mean > 0 && mean <= 400000)) return CURAND_STATUS_OUT_OF_RANGE;
  return generate(generator, Draw::uniform, output, count,
                  [mean](Engine& engine, std::span<unsigned> counts) { write_poisson(engine, counts, mean); });
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t* vectors[], curandDirectionVectorSet_t set) {
  return get_directions(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t* vectors[], curandDirectionVectorSet_t set) {
  return get_directions(vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}
