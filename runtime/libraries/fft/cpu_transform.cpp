// Transforms on the processor, by pocketfft.
#include <pocketfft_hdronly.h>

#include <algorithm>
#include <numeric>

#include <cuda_runtime_api.h>
#include "runtime/libraries/common/host_work.hpp"
#include "runtime/libraries/common/status.hpp"
#include "runtime/libraries/fft/transform.hpp"

// A program may exit with work in flight, so pocketfft's threads and cache must never be destroyed. This definition
// is hidden when the library is merged, and so serves the library alone.
extern "C" int __cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*owner*/) noexcept { return 0; }

namespace cuferry::libraries::fft {
namespace {

/// One side of a transform, with the batch as its first dimension.
struct Array {
  pocketfft::stride_t strides;
  /// From the first element to the end of the last.
  std::size_t bytes;
};

Array lay_out(const Problem& problem, const Layout& layout, bool is_real, bool is_in_place) {
  const long long element = (problem.is_double() ? sizeof(double) : sizeof(float)) * (is_real ? 1 : 2);
  const long long half = problem.lengths.back() / 2 + 1;
  Sizes extents = problem.lengths;
  if (!is_real && (problem.has_real_input() || problem.has_real_output())) extents.back() = half;
  const bool is_basic = layout.embedding.empty();
  Sizes embedding = is_basic ? extents : layout.embedding;
  // Each row of reals leaves room for the complex numbers that take its place.
  if (is_basic && is_real && is_in_place) embedding.back() = 2 * half;

  Array array{pocketfft::stride_t(extents.size() + 1), static_cast<std::size_t>(element)};
  long long stride = layout.stride * element;
  for (std::size_t axis = extents.size(); axis-- > 0; stride *= embedding[axis]) {
    array.strides[axis + 1] = stride;
    array.bytes += (extents[axis] - 1) * stride;
  }
  array.strides[0] = is_basic ? stride : layout.distance * element;
  array.bytes += (problem.batch - 1) * array.strides[0];
  return array;
}

/// pocketfft reads each row before it writes it. That is enough if no row's output lands on another's input.
bool rows_stay_apart(const Problem& problem, const Array& input, const Array& output) {
  if (!problem.has_real_input() && !problem.has_real_output()) return input.strides == output.strides;
  return problem.input.embedding.empty();
}

template <class Real>
void transform(const Problem& problem, const Execution& execution, std::size_t threads) {
  const bool is_in_place = execution.input == execution.output;
  const Array input = lay_out(problem, problem.input, problem.has_real_input(), is_in_place);
  const Array output = lay_out(problem, problem.output, problem.has_real_output(), is_in_place);
  const auto* source = static_cast<const Real*>(execution.input);
  std::vector<Real> copy;
  if (is_in_place && !rows_stay_apart(problem, input, output)) {
    copy.resize(input.bytes / sizeof(Real));
    std::copy_n(source, copy.size(), copy.begin());
    source = copy.data();
  }
  pocketfft::shape_t shape(problem.lengths.begin(), problem.lengths.end());
  shape.insert(shape.begin(), problem.batch);
  pocketfft::shape_t axes(problem.lengths.size());
  std::iota(axes.begin(), axes.end(), 1);
  // Waking other threads takes longer than a small transform does.
  if (input.bytes < 1 << 18) threads = 1;

  using Complex = std::complex<Real>;
  const auto* from = reinterpret_cast<const Complex*>(source);
  auto* to = static_cast<Complex*>(execution.output);
  const bool is_forward = execution.direction == CUFFT_FORWARD;
  if (problem.has_real_input()) {
    pocketfft::r2c<Real>(shape, input.strides, output.strides, axes, is_forward, source, to, 1, threads);
  } else if (problem.has_real_output()) {
    pocketfft::c2r<Real>(shape, input.strides, output.strides, axes, is_forward, from, reinterpret_cast<Real*>(to), 1,
                         threads);
  } else {
    pocketfft::c2c<Real>(shape, input.strides, output.strides, axes, is_forward, from, to, 1, threads);
  }
}

class CpuTransform : public Transform {
 public:
  explicit CpuTransform(const Problem& problem) : Transform(problem) {
    require(cudaDeviceGetAttribute(&cores_, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess, CUFFT_SETUP_FAILED);
  }

  void execute(const Execution& execution) override {
    const auto run = problem.is_double() ? transform<double> : transform<float>;
    const auto work = [=, self = shared_from_this(), threads = cores_] { run(self->problem, execution, threads); };
    require(enqueue(execution.stream, work) == cudaSuccess, CUFFT_EXEC_FAILED);
  }

 private:
  int cores_ = 1;
};

}  // namespace

std::shared_ptr<Transform> make_transform(const Problem& problem) { return std::make_shared<CpuTransform>(problem); }

}  // namespace cuferry::libraries::fft
