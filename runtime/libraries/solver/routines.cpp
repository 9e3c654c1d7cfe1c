// The entry points of the dense routines, and the results that they leave in host memory.
#include <bit>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "runtime/libraries/solver/backend.hpp"
#include "runtime/libraries/solver/checks.hpp"

namespace cuferry::libraries::solver {
namespace {

struct Packed {
  template <class Value>
  Packed(Value value) : word(Word(value)) {}
  Packed(double value) : word(std::bit_cast<Word>(value)) {}
  Packed(float value) : Packed(double(value)) {}
  Word word;
};

cudaDataType type_of(const cusolverDnIRSParams* refinement) {
  require(refinement != nullptr, CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED);
  switch (refinement->precision) {
    case CUSOLVER_R_32F:
      return CUDA_R_32F;
    case CUSOLVER_R_64F:
      return CUDA_R_64F;
    case CUSOLVER_C_32F:
      return CUDA_C_32F;
    case CUSOLVER_C_64F:
      return CUDA_C_64F;
    default:
      refuse(CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC);
  }
}

// Fills in what this form leaves out, or gives in a way of its own.
void complete(Call& call) {
  using enum Role;
  if (!call.has(m)) call[m] = call[n];
  if (!call.has(batchSize)) call[batchSize] = 1;
  if (call.has(dataTypeA)) call.type = cudaDataType(call[dataTypeA]);
  if (call.has(dataTypeT)) call.type = cudaDataType(call[dataTypeV]);
  if (call.has(refinement)) call.type = type_of(call.pointer<cusolverDnIRSParams>(refinement));
  check(blas::is_standard(call.type));
  if (call.is(Routine::gesvdr)) {
    for (const Role job : {jobu, jobv}) call[job] = std::toupper(static_cast<unsigned char>(call[job]));
  }
  if (call.has(vlPointer) && call[range] == CUSOLVER_EIG_RANGE_V) {
    check(call[vlPointer] && call[vuPointer]);
    call[vl] = Packed(number_at(real_type(call.type), call.pointer(vlPointer), 0).real()).word;
    call[vu] = Packed(number_at(real_type(call.type), call.pointer(vuPointer), 0).real()).word;
  }
}

// No routine touches the caller's workspace. A size of 0 would give a null pointer, which some callers take for a
// failure.
void answer_query(const Call& call) {
  using enum Role;
  for (const Role role : {lwork, lworkBytes, hostBytes}) check(!call.has(role) || call[role]);
  if (call.has(lwork)) *call.pointer<int>(lwork) = 1;
  if (call.has(lworkBytes)) *call.pointer<std::size_t>(lworkBytes) = sizeof(cuDoubleComplex);
  if (call.has(hostBytes)) *call.pointer<std::size_t>(hostBytes) = 0;
}

void attach_jacobi(Call& call) {
  using enum Routine;
  if (!call.is(syevj, syevjBatched, sygvj, gesvdj, gesvdjBatched)) return;
  Jacobi& settings = call[Role::jacobi] ? *call.pointer<Jacobi>(Role::jacobi) : call.jacobi;
  if (!settings.state) settings.state = backend::open_jacobi(call.is(gesvdj, gesvdjBatched));
  settings.was_batched = call.has(Role::batchSize);
  call.jacobi = settings;
}

// At full rank it is the norm of A - U S V^H. Otherwise it is how far the norm of U S V^H is from that of S.
double residual_of(const Call& call, Word member) {
  using enum Role;
  const cudaDataType type = call.type, real = real_type(type);
  const auto read = [&](cudaDataType element, Role array, Role stride, Word count) {
    std::vector<char> bytes(count * size_of(element));
    backend::read(call.context.stream, bytes.data(), call.pointer(array) + member * call[stride] * size_of(element),
                  bytes.size());
    return bytes;
  };
  const bool is_full = call[k] == call[n];
  const auto a = read(type, A, strideA, (call[n] - 1) * call[lda] + call[m]), s = read(real, S, strideS, call[k]),
             u = read(type, U, strideU, (call[k] - 1) * call[ldu] + call[m]),
             v = read(type, V, strideV, (call[k] - 1) * call[ldv] + call[n]);
  double squares = 0, value_squares = 0;
  for (Word j = 0; j < call[n]; ++j) {
    std::vector<std::complex<double>> column(call[m]);
    for (Word l = 0; l < call[k]; ++l) {
      const auto factor = number_at(real, s.data(), l) * std::conj(number_at(type, v.data(), j + l * call[ldv]));
      for (Word i = 0; i < call[m]; ++i) column[i] += number_at(type, u.data(), i + l * call[ldu]) * factor;
    }
    for (Word i = 0; i < call[m]; ++i)
      squares += std::norm(is_full ? column[i] - number_at(type, a.data(), i + j * call[lda]) : column[i]);
  }
  for (Word l = 0; l < call[k] && !is_full; ++l) value_squares += std::norm(number_at(real, s.data(), l));
  return std::abs(std::sqrt(squares) - std::sqrt(value_squares));
}

void deliver_host_results(const Call& call) {
  using enum Role;
  if (!(call[meig] || call[meig64] || call[iter] || call[perturbation] || call[residuals])) return;
  backend::wait(call.context.stream);
  if (call[meig]) *call.pointer<int>(meig) = *call.found;
  if (call[meig64]) *call.pointer<std::int64_t>(meig64) = *call.found;
  // Nothing was refined, and A was not perturbed.
  if (call[iter]) *call.pointer<int>(iter) = 0;
  if (call[perturbation]) *call.pointer<double>(perturbation) = 0;
  if (call[report])
    call.pointer<cusolverDnIRSInfos>(report)->most_iterations =
        call.pointer<cusolverDnIRSParams>(refinement)->most_iterations;
  for (Word member = 0; call[residuals] && call[jobz] && call[k] > 0 && member < call[batchSize]; ++member)
    call.pointer<double>(residuals)[member] = residual_of(call, member);
}

[[gnu::noinline]] cusolverStatus_t enter(Routine routine, const char* name, cudaDataType type,
                                         std::span<const Role> roles, std::initializer_list<Packed> arguments) {
  return entry([&] {
    Call call{routine, type, roles};
    for (std::size_t place = 0; place < roles.size(); ++place) call[roles[place]] = std::data(arguments)[place].word;
    call.context = context_of(call.pointer<cusolverDnContext>(Role::handle));
    // NVIDIA's queries check next to nothing, so programs give them placeholders.
    if (std::string_view(name).ends_with("_bufferSize")) return answer_query(call);
    complete(call);
    validate(call);
    attach_jacobi(call);
    if (call.has(Role::range)) call.found = std::make_shared<int>();
    if (call[Role::batchSize] > 0) backend::run(call);
    deliver_host_results(call);
  });
}

}  // namespace
}  // namespace cuferry::libraries::solver

using namespace cuferry::libraries::solver;

// Within the lambda, the parameters' names are those of roles.
#define CUFERRY_VIA(routine, symbol, name, Element, data_type, Index, ...) \
  enter(Routine::routine, name, cudaDataType(data_type),                   \
        [] {                                                               \
          using enum Role;                                                 \
          static constexpr Role roles[] = {__VA_ARGS__};                   \
          return std::span<const Role>(roles);                             \
        }(),                                                               \
        {__VA_ARGS__})
#include "via/cusolverDn.def"
