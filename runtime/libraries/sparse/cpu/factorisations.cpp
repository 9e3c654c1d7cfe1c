// On the processor: incomplete LU and Cholesky factorisations with no fill, in place and row by row. Eigen's have
// thresholds and reorder the matrix, so they give other factors.
#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/libraries/sparse/cpu/routines.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// The state of an Info. It is only touched in the stream.
struct FirstZeroPivot {
  /// From the matrix's base, or -1.
  int row = -1;
};

/// A matrix with its rows in the order of their columns, whatever order they are stored in.
class SortedRows {
 public:
  explicit SortedRows(const Sparse& a) : a_(a), order_(sorted_order(a)), diagonals_(a.height, -1) {
    each_element(a, [&](int64_t i, int64_t row, int64_t column) {
      if (row == column) diagonals_[row] = i;
    });
  }

  /// Calls visit(place, column) for the columns of a row from `first` up to `end`.
  template <class Visit>
  void each(int row, int first, int end, const Visit& visit) const {
    each_in_row(a_, row, [&](int64_t i, int64_t) {
      const int column = inner_of(a_)[order_[i]];
      if (column >= first && column < end) visit(order_[i], column);
    });
  }

  /// Its place, or -1.
  int diagonal(int row) const { return diagonals_[row]; }

 private:
  const Sparse& a_;
  std::vector<int> order_, diagonals_;
};

void note_zero_pivot(FirstZeroPivot& pivot, const Sparse& a, int row) {
  if (pivot.row < 0) pivot.row = row + a.base;
}

template <class Scalar>
void factorise_lu(const Sparse& a, const Boost& boost, FirstZeroPivot& pivot) {
  auto* values = static_cast<Scalar*>(const_cast<void*>(a.values));
  const SortedRows rows(a);
  std::vector<int> in_row(a.height, -1);
  for (int row = 0; row < a.height; ++row) {
    each_in_row(a, row, [&](int i, int column) { in_row[column] = i; });
    rows.each(row, 0, row, [&](int i, int k) {
      if (rows.diagonal(k) < 0) return;
      values[i] /= values[rows.diagonal(k)];
      rows.each(k, k + 1, a.height, [&](int j, int column) {
        if (in_row[column] >= 0) values[in_row[column]] -= values[i] * values[j];
      });
    });
    each_in_row(a, row, [&](int, int column) { in_row[column] = -1; });
    const int diagonal = rows.diagonal(row);
    if (diagonal >= 0 && boost.is_on && std::abs(values[diagonal]) <= value_of<double>(boost.tolerance)) {
      values[diagonal] = value_of<Scalar>(boost.value);
    }
    if (diagonal < 0 || values[diagonal] == Scalar(0)) note_zero_pivot(pivot, a, row);
  }
}

template <class Scalar>
void factorise_cholesky(const Sparse& a, FirstZeroPivot& pivot) {
  auto* values = static_cast<Scalar*>(const_cast<void*>(a.values));
  const SortedRows rows(a);
  std::vector<int> in_row(a.height, -1);
  for (int row = 0; row < a.height; ++row) {
    each_in_row(a, row, [&](int i, int column) { in_row[column] = i; });
    const int diagonal = rows.diagonal(row);
    auto rest = diagonal < 0 ? 0 : std::real(values[diagonal]);
    rows.each(row, 0, row, [&](int i, int k) {
      if (rows.diagonal(k) < 0) return;
      rows.each(k, 0, k, [&](int j, int column) {
        if (in_row[column] >= 0) values[i] -= values[in_row[column]] * conjugate(values[j]);
      });
      values[i] /= values[rows.diagonal(k)];
      rest -= std::norm(values[i]);
    });
    each_in_row(a, row, [&](int, int column) { in_row[column] = -1; });
    if (diagonal >= 0) values[diagonal] = std::sqrt(std::abs(rest));
    if (diagonal < 0 || rest <= 0) note_zero_pivot(pivot, a, row);
  }
}

std::shared_ptr<FirstZeroPivot> pivot_of(const Info* info) {
  check(info && info->state);
  return std::static_pointer_cast<FirstZeroPivot>(info->state);
}

}  // namespace

void routines::analyse_factors(const Routine& routine, int size, int count, Description kind, const void* /*values*/,
                               const int* offsets, const int* columns, Info* info, cusparseSolvePolicy_t /*policy*/,
                               void* /*buffer*/) {
  const Sparse a = csr(routine, size, size, count, kind, offsets, columns);
  check(info != nullptr);
  info->state = std::make_shared<FirstZeroPivot>();
  submit(routine.handle, [a, pivot = pivot_of(info)] {
    const SortedRows rows(a);
    for (int row = 0; row < a.height; ++row) {
      if (rows.diagonal(row) < 0) note_zero_pivot(*pivot, a, row);
    }
  });
}

void routines::incomplete_lu(const Routine& routine, int size, int count, Description kind, void* values,
                             const int* offsets, const int* columns, Info* info, cusparseSolvePolicy_t /*policy*/,
                             void* /*buffer*/) {
  const Sparse a = csr(routine, size, size, count, kind, offsets, columns, values);
  const auto pivot = pivot_of(info);
  check(has_arrays(a));
  submit(routine.handle, [a, pivot, boost = info->boost] {
    *pivot = {};
    with_scalar(a.type, [&]<class Scalar> { factorise_lu<Scalar>(a, boost, *pivot); });
  });
}

void routines::incomplete_cholesky(const Routine& routine, int size, int count, Description kind, void* values,
                                   const int* offsets, const int* columns, Info* info, cusparseSolvePolicy_t /*policy*/,
                                   void* /*buffer*/) {
  const Sparse a = csr(routine, size, size, count, kind, offsets, columns, values);
  check(has_arrays(a));
  submit(routine.handle, [a, pivot = pivot_of(info)] {
    *pivot = {};
    with_scalar(a.type, [&]<class Scalar> { factorise_cholesky<Scalar>(a, *pivot); });
  });
}

void routines::zero_pivot(const Routine& routine, Info* info, int* position) {
  const auto pivot = pivot_of(info);
  run_now(routine.handle, [&] { give(position, pivot->row); });
  require(pivot->row < 0, CUSPARSE_STATUS_ZERO_PIVOT);
}

}  // namespace cuferry::libraries::sparse
