// Transforms by hipFFT, whose types, directions, layouts and results have cuFFT's values. Its plans are pointers.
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
  }

  void execute(const Execution& execution) override {
    const auto submit = [this, kept = shared_from_this(), execution](ihipStream_t* stream) {
      call("hipfftSetStream", plan_, stream);
      const bool is_double = problem.is_double();
      if (problem.has_real_input()) {
        call(is_double ? "hipfftExecD2Z" : "hipfftExecR2C", plan_, execution.input, execution.output);
      } else if (problem.has_real_output()) {
        call(is_double ? "hipfftExecZ2D" : "hipfftExecC2R", plan_, execution.input, execution.output);
      } else {
        call(is_double ? "hipfftExecZ2Z" : "hipfftExecC2C", plan_, execution.input, execution.output,
             execution.direction);
      }
    };
    require(submit_to_hip(execution.stream, submit) == cudaSuccess, CUFFT_EXEC_FAILED);
  }

 private:
  void* plan_ = nullptr;
};

}  // namespace

std::shared_ptr<Transform> make_transform(const Problem& problem) {
  const auto transform = std::make_shared<HipTransform>(problem);
  // A plan belongs to the device that is HIP's current one, which it is while work is submitted.
  require(submit_to_hip(nullptr, [&](ihipStream_t*) { transform->plan(); }) == cudaSuccess, CUFFT_SETUP_FAILED);
  return transform;
}

}  // namespace cuferry::libraries::fft
