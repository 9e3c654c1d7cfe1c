// cuFFT's entry points: the table of plans, and the checks of their arguments.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include <cufftXt.h>
#include "runtime/libraries/common/status.hpp"
#include "runtime/libraries/fft/transform.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::fft;

namespace {

struct Plan {
  /// Null between cufftCreate and cufftMakePlan.
  std::shared_ptr<Transform> transform;
  cudaStream_t stream = nullptr;
};

struct Plans {
  std::mutex mutex;
  std::map<cufftHandle, Plan> by_handle;
  cufftHandle newest = 0;
};

/// Static destructors destroy plans too, so the table outlives them.
Plans& plans() {
  static auto* const all = new Plans;
  return *all;
}

/// Only the thread that uses a plan may destroy it, so the reference lasts.
Plan& find(cufftHandle handle) {
  const std::scoped_lock lock(plans().mutex);
  const auto found = plans().by_handle.find(handle);
  require(found != plans().by_handle.end(), CUFFT_INVALID_PLAN);
  return found->second;
}

Transform& made(const Plan& plan) {
  require(plan.transform != nullptr, CUFFT_INVALID_PLAN);
  return *plan.transform;
}

template <class Body>
cufftResult call(const Body& body) {
  return guarded(CUFFT_ALLOC_FAILED, body);
}

/// The arguments of the most general call, as they are given.
template <class Size>
struct Request {
  int rank;
  const Size* lengths;
  cufftType type;
  Size batch = 1;
  const Size* input_embedding = nullptr;
  Size input_stride = 1;
  Size input_distance = 0;
  const Size* output_embedding = nullptr;
  Size output_stride = 1;
  Size output_distance = 0;

  Layout layout(const Size* embedding, Size stride, Size distance) const {
    Layout result{Sizes(embedding, embedding + rank), stride, distance};
    // The outermost extent has no part in an address, and programs give anything for it.
    result.embedding.front() = lengths[0];
    require(std::ranges::min(result.embedding) > 0, CUFFT_INVALID_SIZE);
    require(stride > 0 && distance > 0, CUFFT_INVALID_VALUE);
    return result;
  }

  Problem checked() const {
    require(rank >= 1 && rank <= 3 && lengths, CUFFT_INVALID_VALUE);
    const auto types = {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};
    require(std::ranges::count(types, type) == 1, CUFFT_INVALID_TYPE);
    Problem problem{type, Sizes(lengths, lengths + rank), batch};
    require(std::ranges::min(problem.lengths) > 0 && batch > 0, CUFFT_INVALID_SIZE);
    double points = static_cast<double>(batch);
    for (const long long length : problem.lengths) points *= static_cast<double>(length);
    require(points < 0x1p48, CUFFT_INVALID_SIZE);
    require(!input_embedding == !output_embedding, CUFFT_INVALID_VALUE);
    if (input_embedding) {
      problem.input = layout(input_embedding, input_stride, input_distance);
      problem.output = layout(output_embedding, output_stride, output_distance);
    }
    return problem;
  }
};

template <class Size>
cufftResult make(cufftHandle handle, const Request<Size>& request, size_t* work_size) {
  return call([&] {
    Plan& plan = find(handle);
    require(!plan.transform, CUFFT_INVALID_PLAN);
    plan.transform = make_transform(request.checked());
    if (work_size) *work_size = 0;
  });
}

cufftResult create(cufftHandle* handle, const Request<int>& request) {
  if (const cufftResult result = cufftCreate(handle)) return result;
  const cufftResult result = make(*handle, request, nullptr);
  if (result != CUFFT_SUCCESS) cufftDestroy(*handle);
  return result;
}

template <class Size>
cufftResult estimate(const Request<Size>& request, size_t* work_size) {
  return call([&] {
    require(work_size != nullptr, CUFFT_INVALID_VALUE);
    request.checked();
    *work_size = 0;
  });
}

template <class Size>
cufftResult get_size(cufftHandle handle, const Request<Size>& request, size_t* work_size) {
  const cufftResult result = call([&] { find(handle); });
  return result != CUFFT_SUCCESS ? result : estimate(request, work_size);
}

/// The one direction of a transform from or to reals, else `otherwise`.
int direction_of(const Problem& problem, int otherwise) {
  return problem.has_real_input() ? CUFFT_FORWARD : problem.has_real_output() ? CUFFT_INVERSE : otherwise;
}

/// As in cuFFT, the plan decides the types. The function that was called gives only a direction.
cufftResult execute(cufftHandle handle, void* input, void* output, int direction) {
  return call([&] {
    const Plan& plan = find(handle);
    require(direction == direction_of(made(plan).problem, direction), CUFFT_INVALID_VALUE);
    require(input && output && (direction == CUFFT_FORWARD || direction == CUFFT_INVERSE), CUFFT_INVALID_VALUE);
    plan.transform->execute({plan.stream, input, output, direction});
  });
}

/// Calls `use` with the type of transform between these data types.
template <class Use>
cufftResult with_type(cudaDataType input, cudaDataType output, cudaDataType execution, const Use& use) {
  if (execution != CUDA_C_32F && execution != CUDA_C_64F) return CUFFT_NOT_SUPPORTED;
  const bool is_double = execution == CUDA_C_64F;
  const cudaDataType real = is_double ? CUDA_R_64F : CUDA_R_32F;
  if (input == execution && output == execution) return use(is_double ? CUFFT_Z2Z : CUFFT_C2C);
  if (input == real && output == execution) return use(is_double ? CUFFT_D2Z : CUFFT_R2C);
  if (input == execution && output == real) return use(is_double ? CUFFT_Z2D : CUFFT_C2R);
  return CUFFT_INVALID_TYPE;
}

using Lengths = std::array<int, 3>;

}  // namespace

cufftResult cufftCreate(cufftHandle* plan) {
  return call([&] {
    require(plan != nullptr, CUFFT_INVALID_VALUE);
    const std::scoped_lock lock(plans().mutex);
    *plan = plans().by_handle.try_emplace(++plans().newest).first->first;
  });
}

cufftResult cufftDestroy(cufftHandle plan) {
  const std::scoped_lock lock(plans().mutex);
  return plans().by_handle.erase(plan) == 1 ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return call([&] { find(plan).stream = stream; });
}

cufftResult cufftGetVersion(int* version) {
  if (!version) return CUFFT_INVALID_VALUE;
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  if (!value) return CUFFT_INVALID_VALUE;
  if (type > PATCH_LEVEL) return CUFFT_INVALID_TYPE;
  *value = std::array{CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}[type];
  return CUFFT_SUCCESS;
}

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
  return create(plan, {1, &nx, type, batch});
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
  return create(plan, {2, Lengths{nx, ny}.data(), type});
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
  return create(plan, {3, Lengths{nx, ny, nz}.data(), type});
}

cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                          int ostride, int odist, cufftType type, int batch) {
  return create(plan, {rank, n, type, batch, inembed, istride, idist, onembed, ostride, odist});
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* work_size) {
  return make<int>(plan, {1, &nx, type, batch}, work_size);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* work_size) {
  return make<int>(plan, {2, Lengths{nx, ny}.data(), type}, work_size);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* work_size) {
  return make<int>(plan, {3, Lengths{nx, ny, nz}.data(), type}, work_size);
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                              int ostride, int odist, cufftType type, int batch, size_t* work_size) {
  return make<int>(plan, {rank, n, type, batch, inembed, istride, idist, onembed, ostride, odist}, work_size);
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, long long* onembed, long long ostride, long long odist, cufftType type,
                                long long batch, size_t* work_size) {
  return make<long long>(plan, {rank, n, type, batch, inembed, istride, idist, onembed, ostride, odist}, work_size);
}

cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t* work_size) {
  return estimate<int>({1, &nx, type, batch}, work_size);
}

cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t* work_size) {
  return estimate<int>({2, Lengths{nx, ny}.data(), type}, work_size);
}

cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t* work_size) {
  return estimate<int>({3, Lengths{nx, ny, nz}.data(), type}, work_size);
}

cufftResult cufftEstimateMany(int rank, int* n, int* inembed, int istride, int idist, int* onembed, int ostride,
                              int odist, cufftType type, int batch, size_t* work_size) {
  return estimate<int>({rank, n, type, batch, inembed, istride, idist, onembed, ostride, odist}, work_size);
}

cufftResult cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* work_size) {
  return get_size<int>(plan, {1, &nx, type, batch}, work_size);
}

cufftResult cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* work_size) {
  return get_size<int>(plan, {2, Lengths{nx, ny}.data(), type}, work_size);
}

cufftResult cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* work_size) {
  return get_size<int>(plan, {3, Lengths{nx, ny, nz}.data(), type}, work_size);
}

cufftResult cufftGetSizeMany(cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                             int ostride, int odist, cufftType type, int batch, size_t* work_size) {
  return get_size<int>(plan, {rank, n, type, batch, inembed, istride, idist, onembed, ostride, odist}, work_size);
}

cufftResult cufftGetSizeMany64(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                               long long idist, long long* onembed, long long ostride, long long odist, cufftType type,
                               long long batch, size_t* work_size) {
  return get_size<long long>(plan, {rank, n, type, batch, inembed, istride, idist, onembed, ostride, odist}, work_size);
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output, int direction) {
  return execute(plan, input, output, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output) {
  return execute(plan, input, output, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
  return execute(plan, input, output, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output, int direction) {
  return execute(plan, input, output, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output) {
  return execute(plan, input, output, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output) {
  return execute(plan, input, output, CUFFT_INVERSE);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, cudaDataType input_type, long long* onembed, long long ostride,
                                long long odist, cudaDataType output_type, long long batch, size_t* work_size,
                                cudaDataType execution_type) {
  return with_type(input_type, output_type, execution_type, [&](cufftType type) {
    return cufftMakePlanMany64(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, work_size);
  });
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                               long long idist, cudaDataType input_type, long long* onembed, long long ostride,
                               long long odist, cudaDataType output_type, long long batch, size_t* work_size,
                               cudaDataType execution_type) {
  return with_type(input_type, output_type, execution_type, [&](cufftType type) {
    return cufftGetSizeMany64(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, work_size);
  });
}

cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction) {
  const cufftResult result = call([&] { direction = direction_of(made(find(plan)).problem, direction); });
  return result != CUFFT_SUCCESS ? result : execute(plan, input, output, direction);
}

cufftResult cufftGetSize(cufftHandle plan, size_t* work_size) {
  return call([&] {
    made(find(plan));
    require(work_size != nullptr, CUFFT_INVALID_VALUE);
    *work_size = 0;
  });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int /*allocates*/) {
  return call([&] { find(plan); });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* /*area*/) {
  return call([&] { find(plan); });
}
