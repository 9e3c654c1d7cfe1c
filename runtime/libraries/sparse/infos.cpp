// The objects that the factorisations and csru2csr keep their state in.
#include "runtime/libraries/sparse/routines.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

void routines::set_boost(const Routine& routine, Info* info, int is_on, const double* tolerance, const void* value) {
  check(info != nullptr);
  info->boost = {};
  if (is_on)
    info->boost = {true, factor(routine.handle, tolerance, CUDA_R_64F), factor(routine.handle, value, routine.type)};
}

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info) {
  return create(info, [] { return csrilu02Info(); });
}

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) { return destroy(info); }

cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t* info) {
  return create(info, [] { return csric02Info(); });
}

cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info) { return destroy(info); }

cusparseStatus_t cusparseCreateCsru2csrInfo(csru2csrInfo_t* info) {
  return create(info, [] { return csru2csrInfo(); });
}

cusparseStatus_t cusparseDestroyCsru2csrInfo(csru2csrInfo_t info) { return destroy(info); }
