// Transforms by hipFFT, whose types, directions, layouts and results have cuFFT's values. Its plans are pointers.
#include <algorithm>
#include <climits>

#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/hip_streams.hpp"
#include "runtime/libraries/common/status.hpp"
#include "runtime/libraries/fft/transform.hpp"

namespace cuferry::libraries::fft {
namespace {

template <class... Arguments>
cufftResult try_call(const char* name, Arguments... arguments) {
  static const HipLibrary library("hipfft", "cuFFT");
  const auto function = library.find<cufftResult(Arguments...)>(name);
  return function ? function(arguments...) : CUFFT_SETUP_FAILED;
}

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  if (const cufftResult result = try_call(name, arguments...)) refuse(result);
}

template <class... Arguments>
bool try_runtime(const char* name, Arguments... arguments) {
  static const HipLibrary library("amdhip64", "cuFFT");
  const auto function = library.find<int(Arguments...)>(name);
  return function && function(arguments...) == 0;
}

/// `count` places that are `step` bytes apart.
struct Axis {
  std::size_t count, step;
};

/// The bytes of the output, as few axes as describe them. The first is a run of adjacent bytes.
std::vector<Axis> output_axes(const Problem& problem) {
  const Layout& layout = problem.output;
  if (layout.embedding.empty()) return {};
  const std::size_t element = std::size_t{problem.is_double() ? 8U : 4U} * (problem.has_real_output() ? 1 : 2);
  std::vector<Axis> axes{{std::size_t(problem.batch), layout.distance * element}};
  std::size_t step = layout.stride * element;
  for (std::size_t i = problem.lengths.size(); i-- > 0; step *= layout.embedding[i]) {
    const bool is_halved = problem.has_real_input() && i + 1 == problem.lengths.size();
    axes.push_back({std::size_t(is_halved ? problem.lengths[i] / 2 + 1 : problem.lengths[i]), step});
  }
  std::ranges::sort(axes, {}, &Axis::step);
  std::vector<Axis> joined{{element, 1}};
  for (const Axis& axis : axes) {
    if (axis.step == joined.back().count * joined.back().step)
      joined.back().count *= axis.count;
    else if (axis.count > 1)
      joined.push_back(axis);
  }
  return joined;
}

/// Copies the places of the first `rank` axes, of which there are at least two.
void copy_places(char* to, const char* from, const std::vector<Axis>& axes, std::size_t rank, ihipStream_t* stream) {
  const auto [count, step] = axes[rank - 1];
  if (rank == 2) {
    require(try_runtime("hipMemcpy2DAsync", to, step, from, step, axes[0].count, count, cudaMemcpyDefault, stream),
            CUFFT_EXEC_FAILED);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) copy_places(to + i * step, from + i * step, axes, rank - 1, stream);
}

/// Older versions of hipFFT have no plans with 64-bit sizes.
int narrow(long long size) {
  require(size <= INT_MAX, CUFFT_NOT_SUPPORTED);
  return static_cast<int>(size);
}

std::vector<int> narrow(const Sizes& sizes) {
  std::vector<int> narrowed;
  for (const long long size : sizes) narrowed.push_back(narrow(size));
  return narrowed;
}

class HipTransform : public Transform {
 public:
  using Transform::Transform;
  ~HipTransform() override {
    if (plan_) try_call("hipfftDestroy", plan_);
    if (scratch_) try_runtime("hipFree", scratch_);
  }

  void plan() {
    std::vector<int> lengths = narrow(problem.lengths);
    std::vector<int> input = narrow(problem.input.embedding);
    std::vector<int> output = narrow(problem.output.embedding);
    std::size_t work_size = 0;
    call("hipfftCreate", &plan_);
    call("hipfftMakePlanMany", plan_, static_cast<int>(lengths.size()), lengths.data(),
         input.empty() ? nullptr : input.data(), narrow(problem.input.stride), narrow(problem.input.distance),
         output.empty() ? nullptr : output.data(), narrow(problem.output.stride), narrow(problem.output.distance),
         problem.type, narrow(problem.batch), &work_size);
    if (axes_.size() < 2) return;
    std::size_t bytes = 1;
    for (const auto [count, step] : axes_) bytes += (count - 1) * step;
    require(try_runtime("hipMalloc", &scratch_, bytes), CUFFT_ALLOC_FAILED);
  }

  void execute(const Execution& execution) override {
    const auto submit = [this, kept = shared_from_this(), execution](ihipStream_t* stream) {
      call("hipfftSetStream", plan_, stream);
      void* output = scratch_ ? scratch_ : execution.output;
      const bool is_double = problem.is_double();
      if (problem.has_real_input()) {
        call(is_double ? "hipfftExecD2Z" : "hipfftExecR2C", plan_, execution.input, output);
      } else if (problem.has_real_output()) {
        call(is_double ? "hipfftExecZ2D" : "hipfftExecC2R", plan_, execution.input, output);
      } else {
        call(is_double ? "hipfftExecZ2Z" : "hipfftExecC2C", plan_, execution.input, output, execution.direction);
      }
      if (scratch_) copy_places(static_cast<char*>(execution.output), scratch_, axes_, axes_.size(), stream);
    };
    require(submit_to_hip(execution.stream, submit) == cudaSuccess, CUFFT_EXEC_FAILED);
  }

 private:
  void* plan_ = nullptr;
  /// rocFFT may overwrite what lies between the elements of its output. So one with gaps is made here, and then copied.
  char* scratch_ = nullptr;
  std::vector<Axis> axes_ = output_axes(problem);
};

}  // namespace

std::shared_ptr<Transform> make_transform(const Problem& problem) {
  const auto transform = std::make_shared<HipTransform>(problem);
  // A plan belongs to the device that is HIP's current one, which it is while work is submitted.
  require(submit_to_hip(nullptr, [&](ihipStream_t*) { transform->plan(); }) == cudaSuccess, CUFFT_SETUP_FAILED);
  return transform;
}

}  // namespace cuferry::libraries::fft
