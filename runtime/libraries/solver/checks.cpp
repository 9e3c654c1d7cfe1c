// The rules are LAPACK's, but where NVIDIA's library is stricter.
#include "runtime/libraries/solver/checks.hpp"

#include <bit>
#include <climits>
#include <string_view>

#include "runtime/libraries/solver/backend.hpp"

namespace cuferry::libraries::solver {
namespace {

bool is_between(Word value, Word least, Word most) { return value >= least && value <= most; }

// The order of the orthogonal matrix that multiplies C.
Word order_of_q(const Call& call) { return call[call[Role::side] == CUBLAS_SIDE_LEFT ? Role::m : Role::n]; }

bool is_valid_option(const Call& call, Role role) {
  using enum Role;
  using enum Routine;
  const Word value = call[role];
  switch (role) {
    case trans:
      if (call.is(getrs)) return is_between(value, CUBLAS_OP_N, CUBLAS_OP_C);
      return value == CUBLAS_OP_N || value == (is_complex(call.type) ? CUBLAS_OP_C : CUBLAS_OP_T);
    case jobu:
    case jobv:
      if (role == jobv && value == 'O' && call[jobu] == 'O') return false;
      return std::string_view(call.is(gesvdr) ? "SN" : "ASON").find(char(value)) != std::string_view::npos;
    case itype:
      return is_between(value, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_TYPE_3);
    case range:
      return is_between(value, CUSOLVER_EIG_RANGE_ALL, CUSOLVER_EIG_RANGE_V);
    case econ:
      return true;
    case storev:
      return value == CUBLAS_STOREV_COLUMNWISE;
    case computeType:
      return value == call.type || call.is(potrf, getrf);
    case dataTypeW:
      if (call.is(geev))
        return is_complex(cudaDataType(value)) ? real_type(cudaDataType(value)) == real_type(call.type)
                                               : value == call.type;
      [[fallthrough]];
    case dataTypeS:
      return value == real_type(call.type);
    default:
      return is_data_type(role) ? value == call.type : is_between(value, 0, 1);
  }
}

Word least_leading_dimension(const Call& call, Role role) {
  using enum Role;
  using enum Routine;
  switch (role) {
    case lda:
      return call.is(ormqr, ormtr) ? order_of_q(call) : call.is(laswp) ? 1 : call[m];
    case ldx:
      return call[n];
    case ldt:
      return call[k];
    case ldvl:
      return 1;
    case ldu:
      return call[jobu] == 'A' || call[jobu] == 'S' || call[jobz] ? call[m] : 1;
    case ldv:
      return call[jobv] == 'A' || call[jobv] == 'S' || call[jobz] || call.is(larft) ? call[n] : 1;
    default:
      return call[m];
  }
}

bool is_valid_count(const Call& call, Role role) {
  using enum Role;
  using enum Routine;
  const Word value = call[role];
  if (is_leading_dimension(role)) {
    const bool takes_zero = call.has(batchSize) || call.has(jacobi);
    return value >= std::max<Word>(takes_zero ? 0 : 1, least_leading_dimension(call, role));
  }
  switch (role) {
    case n:
      if (call.is(orgbr) && call[side] == CUBLAS_SIDE_RIGHT)
        return value >= call[m] && call[m] >= std::min(value, call[k]);
      if (call.is(orgbr)) return is_between(value, std::max<Word>(0, std::min(call[m], call[k])), call[m]);
      return value >= 0 && (value <= call[m] || !(call.is(orgqr, gesvda, gels) || (call.is(gesvd) && call[m] > 0)));
    case k:
      if (call.is(gesvda, gesvdr)) return is_between(value, 0, std::min(call[m], call[n]));
      return is_between(value, 0, call.is(ormqr) ? order_of_q(call) : call.is(orgbr) ? INT_MAX : call[n]);
    case nrhs:
      return call.is(potrsBatched) ? value == 1 : value >= 0;
    case il:
      return call[range] != CUSOLVER_EIG_RANGE_I || is_between(value, 1, std::max<Word>(1, call[n]));
    case iu:
      return call[range] != CUSOLVER_EIG_RANGE_I || is_between(value, std::min(call[n], call[il]), call[n]);
    case k1:
      return value >= 1;
    case incx:
      return true;
    default:
      return value >= 0;
  }
}

bool is_valid(const Call& call, Role role) {
  using enum Role;
  if (role < m) return is_valid_option(call, role);
  if (is_count(role)) return is_valid_count(call, role);
  switch (role) {
    case vu:
    case vuPointer:
      return call[range] != CUSOLVER_EIG_RANGE_V || call[n] == 0 ||
             std::bit_cast<double>(call[vl]) < std::bit_cast<double>(call[vu]);
    case ipiv:
      return call[ipiv] || !call.is(Routine::sytri, Routine::laswp) || call[n] == 0;
    default:
      return true;
  }
}

// The handle is not counted, but by the forms that take `refinement`. Some 64-bit forms count as their 32-bit ones do.
int place_of(const Call& call, Role fault) {
  using enum Routine;
  const bool counts_all = !call.is(potrf, potrs, getrf, getrs, geqrf, gesvd, gesvdj);
  int place = call.has(Role::refinement) ? 1 : 0;
  for (const Role role : call.roles) {
    if (role == fault) break;
    if (counts_all || !(role == Role::params || is_data_type(role))) ++place;
  }
  return place;
}

}  // namespace

void validate(const Call& call) {
  using enum Role;
  for (const Role role : call.roles) {
    if (is_valid(call, role)) continue;
    if (call[info] && !is_data_type(role) && !call.is(Routine::getrs))
      backend::set_info(call.context.stream, call.pointer<int>(info), -place_of(call, role));
    refuse(call.has(iter) ? CUSOLVER_STATUS_IRS_PARAMS_INVALID : CUSOLVER_STATUS_INVALID_VALUE);
  }
  // The libraries below count in int.
  for (const Role role : call.roles) support(!is_count(role) || call[role] <= INT_MAX);
  support(call[jobvl] == CUSOLVER_EIG_MODE_NOVECTOR);
  support(!call.is(Routine::gebrd) || call[m] >= call[n]);
}

}  // namespace cuferry::libraries::solver
