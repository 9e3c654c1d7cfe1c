// What cuFFT's entry points ask of a back end. They have checked everything, and failures are thrown as a cufftResult.
#pragma once

#include <memory>
#include <vector>

#include <cufft.h>

namespace cuferry::libraries::fft {

using Sizes = std::vector<long long>;

/// Where the elements of one side are, counted in that side's elements.
struct Layout {
  /// The extents of the array that holds a signal. Empty for the basic layout, which then holds for both sides.
  Sizes embedding;
  long long stride = 1;
  long long distance = 0;
};

struct Problem {
  cufftType type;
  /// The last varies fastest.
  Sizes lengths;
  long long batch = 1;
  Layout input;
  Layout output;

  bool is_double() const { return type >= CUFFT_Z2Z; }
  bool has_real_input() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  bool has_real_output() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
};

struct Execution {
  cudaStream_t stream;
  void* input;
  void* output;
  /// CUFFT_FORWARD or CUFFT_INVERSE.
  int direction;
};

/// Work in a stream shares the ownership, so a plan may be destroyed before its work has run.
class Transform : public std::enable_shared_from_this<Transform> {
 public:
  explicit Transform(Problem problem) : problem(std::move(problem)) {}
  virtual ~Transform() = default;
  virtual void execute(const Execution& execution) = 0;

  const Problem problem;
};

std::shared_ptr<Transform> make_transform(const Problem& problem);

}  // namespace cuferry::libraries::fft
