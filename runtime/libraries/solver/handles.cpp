// The handle, and the objects that hold settings.
#include "runtime/libraries/solver/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::solver;

// It chooses among NVIDIA's algorithms, so it has nothing to hold.
struct cusolverDnParams {};

namespace {

template <class Object>
cusolverStatus_t create(Object** object) {
  return entry([&] {
    check(object != nullptr);
    *object = new Object();
  });
}

template <class Object>
cusolverStatus_t destroy(Object* object, cusolverStatus_t if_null) {
  delete object;
  return object ? CUSOLVER_STATUS_SUCCESS : if_null;
}

template <class Value>
cusolverStatus_t give(Value* result, Value value) {
  if (result) *result = value;
  return result ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

template <class Value>
cusolverStatus_t set(Jacobi* jacobi, Value Jacobi::* setting, Value value) {
  return jacobi ? give(&(jacobi->*setting), value) : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t set_sweeps(Jacobi* jacobi, int sweeps) {
  return set(jacobi, &Jacobi::most_sweeps, sweeps > 0 ? sweeps : Jacobi::default_sweeps);
}

template <class Value>
cusolverStatus_t get(cusolverDnHandle_t handle, const Jacobi* jacobi, Value backend::Convergence::* figure,
                     Value* result) {
  return entry([&] {
    const cusolverDnContext& context = context_of(handle);
    check(jacobi && result);
    support(!jacobi->was_batched);
    *result = jacobi->state ? backend::convergence(context, *jacobi->state).*figure : 0;
  });
}

cusolverStatus_t accept_setting(cusolverDnIRSParams_t params) {
  return params ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED;
}

}  // namespace

cusolverStatus_t cusolverGetVersion(int* version) { return give(version, CUSOLVER_VERSION); }

cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int* value) {
  constexpr int parts[] = {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
  return unsigned(type) < std::size(parts) ? give(value, parts[type]) : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return entry([&] {
    check(handle != nullptr);
    *handle = new cusolverDnContext{backend::open()};
  });
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return destroy(handle, CUSOLVER_STATUS_NOT_INITIALIZED);
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return entry([&] { context_of(handle).stream = stream; });
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream) {
  return handle ? give(stream, handle->stream) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode) {
  return entry([&] {
    cusolverDnContext& context = context_of(handle);
    check(mode == CUSOLVER_DETERMINISTIC_RESULTS || mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
    context.mode = mode;
  });
}

cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode) {
  return handle ? give(mode, handle->mode) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) { return create(params); }
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) { return destroy(params, CUSOLVER_STATUS_SUCCESS); }

cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algo) {
  return entry([&] { check(params && unsigned(function) <= CUSOLVERDN_POTRF && unsigned(algo) <= CUSOLVER_ALG_2); });
}

#define CUFERRY_JACOBI(Name, name)                                                                                     \
  cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t* info) { return create(info); }                           \
  cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t info) { return destroy(info, CUSOLVER_STATUS_SUCCESS); } \
  cusolverStatus_t cusolverDnX##name##SetTolerance(name##Info_t info, double tolerance) {                              \
    return set(info, &Jacobi::tolerance, tolerance);                                                                   \
  }                                                                                                                    \
  cusolverStatus_t cusolverDnX##name##SetMaxSweeps(name##Info_t info, int sweeps) { return set_sweeps(info, sweeps); } \
  cusolverStatus_t cusolverDnX##name##SetSortEig(name##Info_t info, int sorts) {                                       \
    return set(info, &Jacobi::sorts, sorts != 0);                                                                      \
  }                                                                                                                    \
  cusolverStatus_t cusolverDnX##name##GetResidual(cusolverDnHandle_t handle, name##Info_t info, double* residual) {    \
    return get(handle, info, &backend::Convergence::residual, residual);                                               \
  }                                                                                                                    \
  cusolverStatus_t cusolverDnX##name##GetSweeps(cusolverDnHandle_t handle, name##Info_t info, int* sweeps) {           \
    return get(handle, info, &backend::Convergence::sweeps, sweeps);                                                   \
  }
CUFERRY_JACOBI(Syevj, syevj)
CUFERRY_JACOBI(Gesvdj, gesvdj)

cusolverStatus_t cusolverDnIRSParamsCreate(cusolverDnIRSParams_t* params) { return create(params); }

cusolverStatus_t cusolverDnIRSParamsDestroy(cusolverDnIRSParams_t params) {
  return destroy(params, CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED);
}

cusolverStatus_t cusolverDnIRSParamsSetSolverMainPrecision(cusolverDnIRSParams_t params, cusolverPrecType_t precision) {
  return params ? give(&params->precision, precision) : accept_setting(params);
}

cusolverStatus_t cusolverDnIRSParamsSetSolverPrecisions(cusolverDnIRSParams_t params, cusolverPrecType_t precision,
                                                        cusolverPrecType_t) {
  return cusolverDnIRSParamsSetSolverMainPrecision(params, precision);
}

cusolverStatus_t cusolverDnIRSParamsSetMaxIters(cusolverDnIRSParams_t params, int iterations) {
  return params ? give(&params->most_iterations, iterations) : accept_setting(params);
}

cusolverStatus_t cusolverDnIRSParamsGetMaxIters(cusolverDnIRSParams_t params, int* iterations) {
  return params ? give(iterations, params->most_iterations) : accept_setting(params);
}

cusolverStatus_t cusolverDnIRSParamsSetSolverLowestPrecision(cusolverDnIRSParams_t params, cusolverPrecType_t) {
  return accept_setting(params);
}
cusolverStatus_t cusolverDnIRSParamsSetRefinementSolver(cusolverDnIRSParams_t params, cusolverIRSRefinement_t) {
  return accept_setting(params);
}
cusolverStatus_t cusolverDnIRSParamsSetTol(cusolverDnIRSParams_t params, double) { return accept_setting(params); }
cusolverStatus_t cusolverDnIRSParamsSetTolInner(cusolverDnIRSParams_t params, double) { return accept_setting(params); }
cusolverStatus_t cusolverDnIRSParamsSetMaxItersInner(cusolverDnIRSParams_t params, int) {
  return accept_setting(params);
}
cusolverStatus_t cusolverDnIRSParamsEnableFallback(cusolverDnIRSParams_t params) { return accept_setting(params); }
cusolverStatus_t cusolverDnIRSParamsDisableFallback(cusolverDnIRSParams_t params) { return accept_setting(params); }

cusolverStatus_t cusolverDnIRSInfosCreate(cusolverDnIRSInfos_t* infos) { return create(infos); }

cusolverStatus_t cusolverDnIRSInfosDestroy(cusolverDnIRSInfos_t infos) {
  return destroy(infos, CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED);
}

cusolverStatus_t cusolverDnIRSInfosGetNiters(cusolverDnIRSInfos_t infos, int* iterations) {
  return infos ? give(iterations, 0) : CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnIRSInfosGetOuterNiters(cusolverDnIRSInfos_t infos, int* iterations) {
  return cusolverDnIRSInfosGetNiters(infos, iterations);
}

cusolverStatus_t cusolverDnIRSInfosGetMaxIters(cusolverDnIRSInfos_t infos, int* iterations) {
  return infos ? give(iterations, infos->most_iterations) : CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED;
}
