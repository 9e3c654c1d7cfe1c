// The sequence behind a generator of the host API: which number goes where in the caller's array.
#pragma once

#include <memory>
#include <mutex>

#include <curand.h>

namespace cuferry::libraries::rand {

struct Settings {
  curandRngType_t type;
  curandOrdering_t ordering;
  unsigned long long seed = 0;
  unsigned long long offset = 0;
  unsigned dimensions = 1;
};

enum class Draw { bits, long_bits, uniform, uniform_double, normal, normal_double };

class Engine {
 public:
  virtual ~Engine() = default;

  /// Writes the next `count` numbers, of the type that `draw` implies. Streams may call it side by side.
  void fill(Draw draw, void* output, std::size_t count) {
    const std::scoped_lock lock(mutex_);
    fill_alone(draw, output, count);
  }

 private:
  virtual void fill_alone(Draw draw, void* output, std::size_t count) = 0;

  std::mutex mutex_;
};

std::shared_ptr<Engine> make_pseudorandom_engine(const Settings& settings);
std::shared_ptr<Engine> make_sobol_engine(const Settings& settings);

/// How many dimensions have direction numbers here. cuRAND has 20,000.
extern const unsigned sobol_dimensions;
/// Word is unsigned or unsigned long long. Each dimension has a word for each of its bits.
template <class Word>
Word* sobol_directions();

}  // namespace cuferry::libraries::rand
