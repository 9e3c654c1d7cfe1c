// The families of routines that take bare arrays, on the processor. Their parameters are in cuSPARSE's order.
#pragma once

#include <tuple>
#include <vector>

#include "runtime/libraries/sparse/cpu/arrays.hpp"
#include "runtime/libraries/sparse/routines.hpp"

namespace cuferry::libraries::sparse {

using Description = const cusparseMatDescr*;

inline Sparse csr(const Routine& routine, int height, int width, int count, Description kind, const int* offsets,
                  const int* columns, const void* values = nullptr) {
  check(height >= 0 && width >= 0 && count >= 0 && kind && kind->base <= CUSPARSE_INDEX_BASE_ONE);
  check(count == 0 || (offsets && columns));
  return {CUSPARSE_FORMAT_CSR, height,     width,       count, offsets, columns, values, CUSPARSE_INDEX_32I,
          CUSPARSE_INDEX_32I,  kind->base, routine.type};
}

/// The places of the elements, with each row's in the order of their columns.
std::vector<int> sorted_order(const Sparse& a);

namespace routines {

/// No routine uses its buffer. The size is the last argument.
inline constexpr auto measure = [](const Routine&, auto... arguments) {
  give_size(std::get<sizeof...(arguments) - 1>(std::tie(arguments...)), 0);
};
inline constexpr auto measure_gebsr = measure, measure_interleaved = measure;

// conversions.cpp
void identity(const Routine& routine, int count, int* permutation);
void sort_by_row(const Routine& routine, int height, int width, int count, int* rows, int* columns, int* permutation,
                 void* buffer);
void sort_by_column(const Routine& routine, int height, int width, int count, int* rows, int* columns, int* permutation,
                    void* buffer);
void sort_csr(const Routine& routine, int height, int width, int count, Description kind, const int* offsets,
              int* columns, int* permutation, void* buffer);
void sort_csc(const Routine& routine, int height, int width, int count, Description kind, const int* offsets, int* rows,
              int* permutation, void* buffer);
void sort_with_values(const Routine& routine, int height, int width, int count, Description kind, void* values,
                      const int* offsets, int* columns, Info* info, void* buffer);
void unsort(const Routine& routine, int height, int width, int count, Description kind, void* values,
            const int* offsets, int* columns, Info* info, void* buffer);
void coo_to_csr(const Routine& routine, const int* rows, int count, int height, int* offsets, cusparseIndexBase_t base);
void csr_to_coo(const Routine& routine, const int* offsets, int count, int height, int* rows, cusparseIndexBase_t base);
void csr_to_csc(const Routine& routine, int height, int width, int count, const void* values, const int* offsets,
                const int* columns, void* new_values, int* new_offsets, int* rows, cudaDataType type,
                cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm, void* buffer);
void count_dense(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
                 const void* values, int pitch, int* counts, int* total);
void count_gebsr(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
                 const int* offsets, const int* columns, Description new_kind, int* new_offsets, int block_height,
                 int block_width, int* total, void* buffer);
void csr_to_gebsr(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
                  const void* values, const int* offsets, const int* columns, Description new_kind, void* new_values,
                  int* new_offsets, int* new_columns, int block_height, int block_width, void* buffer);
void gebsr_to_csr(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
                  const void* values, const int* offsets, const int* columns, int block_height, int block_width,
                  Description new_kind, void* new_values, int* new_offsets, int* new_columns);
void count_bsr(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
               const int* offsets, const int* columns, int side, Description new_kind, int* new_offsets, int* total);
void csr_to_bsr(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
                const void* values, const int* offsets, const int* columns, int side, Description new_kind,
                void* new_values, int* new_offsets, int* new_columns);
void bsr_to_csr(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
                const void* values, const int* offsets, const int* columns, int side, Description new_kind,
                void* new_values, int* new_offsets, int* new_columns);

// sparse_work.cpp
void count_sum(const Routine& routine, int height, int width, Description a_kind, int a_count, const int* a_offsets,
               const int* a_columns, Description b_kind, int b_count, const int* b_offsets, const int* b_columns,
               Description c_kind, int* c_offsets, int* total, void* buffer);
void sum(const Routine& routine, int height, int width, const void* alpha, Description a_kind, int a_count,
         const void* a_values, const int* a_offsets, const int* a_columns, const void* beta, Description b_kind,
         int b_count, const void* b_values, const int* b_offsets, const int* b_columns, Description c_kind,
         void* c_values, int* c_offsets, int* c_columns, void* buffer);

// factorisations.cpp
void analyse_factors(const Routine& routine, int size, int count, Description kind, const void* values,
                     const int* offsets, const int* columns, Info* info, cusparseSolvePolicy_t policy, void* buffer);
void incomplete_lu(const Routine& routine, int size, int count, Description kind, void* values, const int* offsets,
                   const int* columns, Info* info, cusparseSolvePolicy_t policy, void* buffer);
void incomplete_cholesky(const Routine& routine, int size, int count, Description kind, void* values,
                         const int* offsets, const int* columns, Info* info, cusparseSolvePolicy_t policy,
                         void* buffer);
void zero_pivot(const Routine& routine, Info* info, int* position);

// banded.cpp
void tridiagonal(const Routine& routine, int size, int width, const void* lower, const void* diagonal,
                 const void* upper, void* x, int pitch, void* buffer);
void strided_tridiagonal(const Routine& routine, int size, const void* lower, const void* diagonal, const void* upper,
                         void* x, int batch, int stride, void* buffer);
void interleaved_tridiagonal(const Routine& routine, int algorithm, int size, void* lower, void* diagonal, void* upper,
                             void* x, int batch, void* buffer);
void interleaved_pentadiagonal(const Routine& routine, int algorithm, int size, void* lowest, void* lower,
                               void* diagonal, void* upper, void* highest, void* x, int batch, void* buffer);

}  // namespace routines
}  // namespace cuferry::libraries::sparse
