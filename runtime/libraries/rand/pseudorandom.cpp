// cuRAND deals an array out to many threads, each with a subsequence of its own. These lanes take turns in that order.
#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "runtime/include/curand_kernel.h"
#include "runtime/libraries/rand/engine.hpp"

namespace cuferry::libraries::rand {
namespace {

using Philox = curandStatePhilox4_32_10_t;

template <class State>
void next_subsequence(State& state) {
  skipahead_sequence(1, &state);
}
void next_subsequence(curandStateMRG32k3a_t& state) { skipahead_subsequence(1, &state); }

template <class State>
class Lanes : public Engine {
 public:
  Lanes(const Settings& settings, std::size_t count)
      : states_(count), lane_(settings.offset / turn % count), used_(settings.offset % turn) {
    State state;
    curand_init(settings.seed, 0, settings.offset / turn / count * turn, &state);
    for (std::size_t lane = 0; lane < count; ++lane, next_subsequence(state)) {
      states_[lane] = state;
      if (lane < lane_) skipahead(turn, &states_[lane]);
    }
  }

 private:
  static constexpr bool is_philox = std::is_same_v<State, Philox>;
  /// The words that a lane gives in a turn.
  static constexpr unsigned turn = is_philox ? 4 : 1;

  void fill_alone(Draw draw, void* output, std::size_t count) override {
    if constexpr (is_philox) {
      if (draw == Draw::bits) deal<unsigned>(output, count, [](State* state) { return curand4(state); });
      if (draw == Draw::uniform) deal<float>(output, count, [](State* state) { return curand_uniform4(state); });
      if (draw == Draw::normal) deal<float>(output, count, [](State* state) { return curand_normal4(state); });
      if (draw == Draw::uniform_double)
        deal<double>(output, count, [](State* state) { return curand_uniform4_double(state); });
      if (draw == Draw::normal_double)
        deal<double>(output, count, [](State* state) { return curand_normal4_double(state); });
    } else {
      if (draw == Draw::bits) deal<unsigned>(output, count, [](State* state) { return curand(state); });
      if (draw == Draw::uniform) deal<float>(output, count, [](State* state) { return curand_uniform(state); });
      if (draw == Draw::normal) deal<float>(output, count, [](State* state) { return curand_normal2(state); });
      if (draw == Draw::uniform_double)
        deal<double>(output, count, [](State* state) { return curand_uniform_double(state); });
      if (draw == Draw::normal_double)
        deal<double>(output, count, [](State* state) { return curand_normal2_double(state); });
    }
  }

  /// A lane moves on only when all of its turn's numbers are used. The next call takes what is left of them.
  template <class Number, class Take>
  void deal(void* output, std::size_t count, const Take& take) {
    auto* next = static_cast<Number*>(output);
    while (count != 0) {
      State state = states_[lane_];
      const auto taken = take(&state);
      constexpr std::size_t bytes = sizeof taken;
      const auto numbers = std::bit_cast<std::array<Number, bytes / sizeof(Number)>>(taken);
      for (; used_ < numbers.size() && count != 0; --count) *next++ = numbers[used_++];
      if (used_ < numbers.size()) return;
      used_ = 0;
      states_[lane_] = state;
      if (++lane_ == states_.size()) lane_ = 0;
    }
  }

  std::vector<State> states_;
  std::size_t lane_;
  std::size_t used_;
};

}  // namespace

std::shared_ptr<Engine> make_pseudorandom_engine(const Settings& settings) {
  const bool is_legacy = settings.ordering == CURAND_ORDERING_PSEUDO_LEGACY;
  if (settings.type == CURAND_RNG_PSEUDO_MRG32K3A) {
    return std::make_shared<Lanes<curandStateMRG32k3a_t>>(settings, is_legacy ? 4096 : 81920);
  }
  if (settings.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) {
    return std::make_shared<Lanes<Philox>>(settings, 65536);
  }
  return std::make_shared<Lanes<curandStateXORWOW_t>>(settings, 4096);
}

}  // namespace cuferry::libraries::rand
