// SpSV and SpSM. As with NVIDIA's, the analysis copies the matrix into the caller's buffer, and a solve reads only that
// copy. It is sorted CSR whatever was given, since rocSPARSE gives wrong results for unsorted columns.
#include <algorithm>
#include <climits>
#include <optional>
#include <vector>

#include "runtime/libraries/sparse/pattern.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

namespace cuferry::libraries::sparse {

/// The arrays in the buffer.
struct TriangularCopy {
  TriangularCopy(const Sparse& original, void* buffer) : matrix(original) {
    support(std::max(original.height, original.count) < INT_MAX);
    Partition parts(buffer);
    matrix.format = CUSPARSE_FORMAT_CSR;
    matrix.outer_type = matrix.inner_type = CUSPARSE_INDEX_32I;
    matrix.base = CUSPARSE_INDEX_BASE_ZERO;
    matrix.outer = parts.take((matrix.height + 1) * sizeof(int));
    matrix.inner = parts.take(matrix.count * sizeof(int));
    matrix.values = parts.take((matrix.count + 1) * size_of(matrix.type));
    sources = parts.take(matrix.count * sizeof(int));
    diagonal = parts.take(matrix.height * sizeof(int));
    scratch = parts.take(0);
    size = parts.size();
  }

  Sparse matrix;
  /// For each element, its place in the caller's values.
  void* sources;
  /// For each row, the place of its diagonal element, or else of a spare one after the last.
  void* diagonal;
  /// The back end's part, which follows the others.
  void* scratch;
  std::size_t size;
};

struct TriangularSolver {
  std::optional<TriangularCopy> copy;
};

}  // namespace cuferry::libraries::sparse

struct cusparseSpSVDescr : TriangularSolver {};
struct cusparseSpSMDescr : TriangularSolver {};

namespace {

/// The arguments of SpSV or SpSM, as they are given.
struct System {
  cusparseOperation_t a_operation;
  cusparseOperation_t b_operation;
  const Sparse* a;
  const Dense* b;
  const Dense* c;
  cudaDataType type;
  bool is_of_vectors;
};

Solve checked_solve(const System& system) {
  const auto& [a_operation, b_operation, a, b, c, type, is_of_vectors] = system;
  check(a && b && c && a->height == a->width && a_operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  check(c->height == a->height && shape(*b, b_operation) == std::pair(c->height, c->width));
  support(is_standard(type) && a->type == type && b->type == type && c->type == type);
  support(a->batch == 1 && b->batch == 1 && c->batch == 1 && !conjugates(b_operation, type));
  return {a_operation, b_operation, one(type), *a, *b, *c, is_of_vectors};
}

/// Before the solve, the vectors and the dense matrices' values may be null.
Solve planned_solve(System system) {
  check(system.a != nullptr);
  const Dense vector = vector_of(system.a->height, nullptr, system.type);
  if (system.is_of_vectors && !system.b) system.b = &vector;
  if (system.is_of_vectors && !system.c) system.c = &vector;
  Solve solve = checked_solve(system);
  for (Dense* matrix : {&solve.b, &solve.c}) {
    if (!matrix->values) matrix->values = Partition(nullptr).take(0);
  }
  return solve;
}

bool is_empty(const Solve& solve) { return solve.c.height == 0 || solve.c.width == 0; }

void load_values(const Handle& handle, const TriangularCopy& copy, const void* values) {
  const Sparse& a = copy.matrix;
  if (a.count == 0) return;
  backend::gather(handle, vector_of(a.count, values, a.type),
                  {a.count, a.count, copy.sources, a.values, a.inner_type, a.base, a.type});
}

void load_diagonal(const Handle& handle, const TriangularCopy& copy, const void* values) {
  const Sparse& a = copy.matrix;
  const int64_t size = std::max(a.count + 1, a.height);
  // NVIDIA's would then stop taking the diagonal for 1.
  support(a.diagonal == CUSPARSE_DIAG_TYPE_NON_UNIT);
  if (a.height == 0) return;
  backend::scatter(handle, {size, a.height, copy.diagonal, values, a.inner_type, a.base, a.type},
                   vector_of(size, a.values, a.type));
}

void store_pattern(const Handle& handle, const Pattern& pattern, const TriangularCopy& copy) {
  std::vector<int> diagonal(copy.matrix.height, copy.matrix.count);
  for (int row = 0; row < copy.matrix.height; ++row) {
    for (int i = pattern.offsets[row]; i < pattern.offsets[row + 1]; ++i) {
      if (pattern.columns[i] == row) diagonal[row] = i;
    }
  }
  const auto store = [&](const void* target, const std::vector<int>& indices) {
    backend::upload(handle, target, indices.data(), indices.size() * sizeof(int));
  };
  store(copy.matrix.outer, pattern.offsets);
  store(copy.matrix.inner, pattern.columns);
  store(copy.sources, pattern.sources);
  store(copy.diagonal, diagonal);
}

cusparseStatus_t size_system(cusparseHandle_t handle, const System& system, size_t* size) {
  return call(handle, [&] {
    Solve solve = planned_solve(system);
    const TriangularCopy copy(solve.a, nullptr);
    solve.a = copy.matrix;
    give_size(size, copy.size + (is_empty(solve) ? 0 : backend::buffer_size(*handle, solve)));
  });
}

cusparseStatus_t analyse_system(cusparseHandle_t handle, const System& system, TriangularSolver* solver, void* buffer) {
  return call(handle, [&] {
    Solve solve = planned_solve(system);
    check(solver && buffer && has_arrays(solve.a));
    TriangularCopy copy(solve.a, buffer);
    store_pattern(*handle, read_pattern(*handle, solve.a), copy);
    load_values(*handle, copy, solve.a.values);
    solve.a = copy.matrix;
    copy.matrix.memo = is_empty(solve) ? nullptr : backend::analyse(*handle, solve, copy.scratch);
    solver->copy = copy;
  });
}

cusparseStatus_t solve_system(cusparseHandle_t handle, const System& system, const void* alpha,
                              const TriangularSolver* solver) {
  return call(handle, [&] {
    Solve solve = checked_solve(system);
    check(solver && solver->copy && has_values(solve.b) && has_values(solve.c));
    check(solver->copy->matrix.height == solve.a.height && solver->copy->matrix.type == system.type);
    solve.a = solver->copy->matrix;
    solve.alpha = factor(*handle, alpha, system.type);
    if (!is_empty(solve)) backend::substitute(*handle, solve, solver->copy->scratch);
  });
}

cusparseStatus_t update_system(cusparseHandle_t handle, const TriangularSolver* solver, const void* values,
                               unsigned part) {
  return call(handle, [&] {
    check(solver && solver->copy && values && part <= CUSPARSE_SPSV_UPDATE_DIAGONAL);
    (part == CUSPARSE_SPSV_UPDATE_GENERAL ? load_values : load_diagonal)(*handle, *solver->copy, values);
  });
}

}  // namespace

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* solver) {
  return create(solver, [] { return cusparseSpSVDescr(); });
}

cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t solver) { return destroy(solver); }

cusparseStatus_t cusparseSpSV_bufferSize(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                         const void* /*alpha*/, cusparseConstSpMatDescr_t a,
                                         cusparseConstDnVecDescr_t b, cusparseDnVecDescr_t c, cudaDataType type,
                                         cusparseSpSVAlg_t /*algorithm*/, cusparseSpSVDescr_t /*solver*/,
                                         size_t* size) {
  return size_system(handle, {a_operation, CUSPARSE_OPERATION_NON_TRANSPOSE, a, b, c, type, true}, size);
}

cusparseStatus_t cusparseSpSV_analysis(cusparseHandle_t handle, cusparseOperation_t a_operation, const void* /*alpha*/,
                                       cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b, cusparseDnVecDescr_t c,
                                       cudaDataType type, cusparseSpSVAlg_t /*algorithm*/, cusparseSpSVDescr_t solver,
                                       void* buffer) {
  return analyse_system(handle, {a_operation, CUSPARSE_OPERATION_NON_TRANSPOSE, a, b, c, type, true}, solver, buffer);
}

cusparseStatus_t cusparseSpSV_solve(cusparseHandle_t handle, cusparseOperation_t a_operation, const void* alpha,
                                    cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b, cusparseDnVecDescr_t c,
                                    cudaDataType type, cusparseSpSVAlg_t /*algorithm*/, cusparseSpSVDescr_t solver) {
  return solve_system(handle, {a_operation, CUSPARSE_OPERATION_NON_TRANSPOSE, a, b, c, type, true}, alpha, solver);
}

cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle, cusparseSpSVDescr_t solver, void* values,
                                           cusparseSpSVUpdate_t part) {
  return update_system(handle, solver, values, part);
}

cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t* solver) {
  return create(solver, [] { return cusparseSpSMDescr(); });
}

cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t solver) { return destroy(solver); }

cusparseStatus_t cusparseSpSM_bufferSize(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                         cusparseOperation_t b_operation, const void* /*alpha*/,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                                         cusparseDnMatDescr_t c, cudaDataType type, cusparseSpSMAlg_t /*algorithm*/,
                                         cusparseSpSMDescr_t /*solver*/, size_t* size) {
  return size_system(handle, {a_operation, b_operation, a, b, c, type, false}, size);
}

cusparseStatus_t cusparseSpSM_analysis(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                       cusparseOperation_t b_operation, const void* /*alpha*/,
                                       cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c,
                                       cudaDataType type, cusparseSpSMAlg_t /*algorithm*/, cusparseSpSMDescr_t solver,
                                       void* buffer) {
  return analyse_system(handle, {a_operation, b_operation, a, b, c, type, false}, solver, buffer);
}

cusparseStatus_t cusparseSpSM_solve(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                    cusparseOperation_t b_operation, const void* alpha, cusparseConstSpMatDescr_t a,
                                    cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c, cudaDataType type,
                                    cusparseSpSMAlg_t /*algorithm*/, cusparseSpSMDescr_t solver) {
  return solve_system(handle, {a_operation, b_operation, a, b, c, type, false}, alpha, solver);
}

cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t handle, cusparseSpSMDescr_t solver, void* values,
                                           cusparseSpSMUpdate_t part) {
  return update_system(handle, solver, values, part);
}
