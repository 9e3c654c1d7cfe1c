// Sobol's sequence for the host API, from Joe and Kuo's direction numbers as Boost has them.
#include <sys/mman.h>

#include <bit>
#include <boost/random/detail/sobol_table.hpp>

#include "runtime/include/curand_kernel.h"
#include "runtime/libraries/rand/engine.hpp"

// It needs the keywords that curand_kernel.h brings.
#include "runtime/include/cuferry/device/special_functions.h"

namespace cuferry::libraries::rand {
namespace {

using Table = boost::random::detail::qrng_tables::sobol;

/// Bratley and Fox's recurrence. The first dimension has no polynomial.
template <class Word>
void compute_directions(unsigned dimension, Word* directions) {
  constexpr unsigned bits = sizeof(Word) * 8;
  const unsigned polynomial = dimension == 0 ? 0 : Table::polynomial(dimension - 1);
  const unsigned degree = dimension == 0 ? bits : std::bit_width(polynomial) - 1;
  for (unsigned bit = 0; bit < degree; ++bit) {
    directions[bit] = Word(dimension == 0 ? 1 : Table::minit(dimension - 1, bit)) << (bits - 1 - bit);
  }
  for (unsigned bit = degree; bit < bits; ++bit) {
    directions[bit] = directions[bit - degree] >> degree;
    for (unsigned back = 1; back <= degree; ++back) {
      if (polynomial >> (degree - back) & 1) directions[bit] ^= directions[bit - back];
    }
  }
}

/// The dimensions that we lack are unreadable, so a program that counts on them stops instead of using other numbers.
template <class Word>
Word* make_directions() {
  constexpr std::size_t bits = sizeof(Word) * 8;
  constexpr std::size_t row = bits * sizeof(Word);
  constexpr std::size_t page = 1 << 16;
  constexpr std::size_t readable = (Table::max_dimension * row + page - 1) / page * page;
  void* memory = mmap(nullptr, 20000 * row + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || mprotect(memory, readable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  Word* directions = reinterpret_cast<Word*>(static_cast<char*>(memory) + readable - Table::max_dimension * row);
  for (unsigned dimension = 0; dimension < Table::max_dimension; ++dimension) {
    compute_directions(dimension, directions + dimension * bits);
  }
  return directions;
}

template <class State, class Word>
class Sobol : public Engine {
 public:
  explicit Sobol(const Settings& settings)
      : directions_(sobol_directions<Word>()), dimensions_(settings.dimensions), index_(settings.offset) {}

 private:
  template <class Real>
  static Real normal(Word point) {
    const double tail = __cuferry::sobol_tail<Real>(point);
    const double depth = __cuferry::__root_two * __cuferry::inverse_erfc<Real>(2 * std::abs(tail));
    return tail < 0 ? depth : -depth;
  }

  void fill_alone(Draw draw, void* output, std::size_t count) override {
    if (draw == Draw::bits || draw == Draw::long_bits) write<Word>(output, count, [](Word point) { return point; });
    if (draw == Draw::uniform) write<float>(output, count, [](Word point) { return __cuferry::unit_float(point); });
    if (draw == Draw::uniform_double)
      write<double>(output, count, [](Word point) { return __cuferry::unit_double(point); });
    if (draw == Draw::normal) write<float>(output, count, normal<float>);
    if (draw == Draw::normal_double) write<double>(output, count, normal<double>);
  }

  /// All of the first dimension comes first.
  template <class Number, class Convert>
  void write(void* output, std::size_t count, const Convert& convert) {
    auto* next = static_cast<Number*>(output);
    const std::size_t points = count / dimensions_;
    for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
      State state;
      curand_init(directions_ + dimension * sizeof(Word) * 8, index_, &state);
      for (std::size_t point = 0; point < points; ++point) *next++ = convert(curand(&state));
    }
    index_ += points;
  }

  const Word* directions_;
  std::size_t dimensions_;
  Word index_;
};

}  // namespace

const unsigned sobol_dimensions = Table::max_dimension;

template <class Word>
Word* sobol_directions() {
  static Word* const directions = make_directions<Word>();
  return directions;
}
template unsigned* sobol_directions();
template unsigned long long* sobol_directions();

std::shared_ptr<Engine> make_sobol_engine(const Settings& settings) {
  if (settings.type == CURAND_RNG_QUASI_SOBOL64) {
    return std::make_shared<Sobol<curandStateSobol64_t, unsigned long long>>(settings);
  }
  return std::make_shared<Sobol<curandStateSobol32_t, unsigned>>(settings);
}

}  // namespace cuferry::libraries::rand
