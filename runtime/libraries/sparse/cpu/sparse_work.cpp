// On the processor: SDDMM, triangular solves, and sums and products of two sparse matrices. Eigen's would need a copy
// of each matrix, and cannot count a result before computing it, as cuSPARSE's stages do.
#include <algorithm>
#include <vector>

#include "runtime/libraries/sparse/cpu/routines.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// The distinct columns of one row of a result, as in Gustavson's algorithm.
class RowPattern {
 public:
  explicit RowPattern(int64_t width) : is_present_(width) {}

  /// Whether the column is new.
  bool add(int64_t column) {
    if (is_present_[column]) return false;
    is_present_[column] = true;
    columns_.push_back(column);
    return true;
  }

  const std::vector<int64_t>& sorted() {
    std::sort(columns_.begin(), columns_.end());
    return columns_;
  }

  /// Starts the next row, and returns the length of this one.
  int64_t finish() {
    const int64_t length = columns_.size();
    for (const int64_t column : columns_) is_present_[column] = false;
    columns_.clear();
    return length;
  }

 private:
  std::vector<char> is_present_;
  std::vector<int64_t> columns_;
};

/// Writes the offsets of c. `terms(row, add)` calls add(column) for each term of a row.
template <class Terms>
int64_t count_terms(const Sparse& c, const Terms& terms) {
  RowPattern pattern(c.width);
  int64_t count = 0;
  outer_of(c).set(0, 0);
  for (int64_t row = 0; row < c.height; ++row) {
    terms(row, [&](int64_t column) { pattern.add(column); });
    count += pattern.finish();
    outer_of(c).set(row + 1, count);
  }
  return count;
}

/// Writes the columns and values of c. Here `terms` calls add(column, value).
template <class Scalar, class Terms>
void sum_terms(const Sparse& c, const Terms& terms) {
  RowPattern pattern(c.width);
  std::vector<Scalar> sums(c.width);
  for (int64_t row = 0; row < c.height; ++row) {
    terms(row, [&](int64_t column, Scalar term) { sums[column] = pattern.add(column) ? term : sums[column] + term; });
    const std::vector<int64_t>& columns = pattern.sorted();
    const int64_t first = outer_of(c)[row];
    // The two differ only if a pattern has changed since it was counted.
    const int64_t length = std::min<int64_t>(columns.size(), outer_of(c)[row + 1] - first);
    for (int64_t i = 0; i < length; ++i) {
      inner_of(c).set(first + i, columns[i]);
      Values<Scalar>{c.values, c.type}.set(first + i, sums[columns[i]]);
    }
    pattern.finish();
  }
}

template <class Scalar>
void substitute_in_place(const Sparse& a, cusparseOperation_t operation, std::vector<Scalar>& x) {
  const auto* offsets = static_cast<const int*>(a.outer);
  const auto* columns = static_cast<const int*>(a.inner);
  const auto* values = static_cast<const Scalar*>(a.values);
  const auto value = [&](const int* column) {
    const Scalar stored = values[column - columns];
    return operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? conjugate(stored) : stored;
  };
  const bool is_lower = a.fill_mode == CUSPARSE_FILL_MODE_LOWER;
  const bool is_plain = operation == CUSPARSE_OPERATION_NON_TRANSPOSE;
  for (int step = 0; step < a.height; ++step) {
    const int row = is_lower == is_plain ? step : a.height - 1 - step;
    const int *first = columns + offsets[row], *last = columns + offsets[row + 1];
    const auto [diagonal, after] = std::equal_range(first, last, row);
    is_lower ? last = diagonal : first = after;
    Scalar unknown = x[row];
    if (is_plain) {
      for (const int* column = first; column != last; ++column) unknown -= value(column) * x[*column];
    }
    if (a.diagonal == CUSPARSE_DIAG_TYPE_NON_UNIT) unknown /= diagonal == after ? Scalar(0) : value(diagonal);
    x[row] = unknown;
    if (!is_plain) {
      for (const int* column = first; column != last; ++column) x[*column] -= value(column) * unknown;
    }
  }
}

}  // namespace

std::size_t backend::buffer_size(const Handle& /*handle*/, const Sampling& /*sampling*/) { return 0; }

void backend::sample(const Handle& handle, const Sampling& sampling, void* /*buffer*/) {
  submit(handle, [s = sampling] {
    const Places in_a(s.a, s.a_operation), in_b(s.b, s.b_operation);
    const int64_t depth = shape(s.a, s.a_operation).second;
    with_scalar(s.type, [&]<class Scalar> {
      const Values<Scalar> a{s.a.values, s.a.type}, b{s.b.values, s.b.type}, c{s.c.values, s.c.type};
      const auto alpha = value_of<Scalar>(s.alpha), beta = value_of<Scalar>(s.beta);
      each_element(s.c, [&](int64_t i, int64_t row, int64_t column) {
        Scalar sum = 0;
        for (int64_t k = 0; k < depth; ++k) sum += a[in_a(row, k)] * b[in_b(k, column)];
        c.set(i, alpha * sum + scaled(beta, c[i]));
      });
    });
  });
}

std::size_t backend::buffer_size(const Handle& /*handle*/, const Solve& /*solve*/) { return 0; }

std::shared_ptr<void> backend::analyse(const Handle& /*handle*/, const Solve& /*solve*/, void* /*buffer*/) {
  return nullptr;
}

void backend::substitute(const Handle& handle, const Solve& solve, void* /*buffer*/) {
  submit(handle, [s = solve] {
    const Places in_b(s.b, s.b_operation), in_c(s.c);
    with_scalar(s.a.type, [&]<class Scalar> {
      const Values<Scalar> b{s.b.values, s.b.type}, c{s.c.values, s.c.type};
      const auto alpha = value_of<Scalar>(s.alpha);
      std::vector<Scalar> x(s.c.height);
      for (int64_t column = 0; column < s.c.width; ++column) {
        for (int64_t row = 0; row < s.c.height; ++row) x[row] = alpha * b[in_b(row, column)];
        substitute_in_place(s.a, s.a_operation, x);
        for (int64_t row = 0; row < s.c.height; ++row) c.set(in_c(row, column), x[row]);
      }
    });
  });
}

std::size_t backend::buffer_size(const Handle& /*handle*/, const Sparse& /*a*/, const Sparse& /*b*/,
                                 const Sparse& /*c*/) {
  return 0;
}

int64_t backend::count_product(const Handle& handle, const Sparse& a, const Sparse& b, const Sparse& c,
                               void* /*buffer*/) {
  int64_t count = 0;
  run_now(handle, [&] {
    count = count_terms(c, [&](int64_t row, const auto& add) {
      each_in_row(a, row,
                  [&](int64_t, int64_t k) { each_in_row(b, k, [&](int64_t, int64_t column) { add(column); }); });
    });
  });
  return count;
}

void backend::fill_product(const Handle& handle, const Factor& alpha, const Sparse& a, const Sparse& b, const Sparse& c,
                           void* /*buffer*/) {
  submit(handle, [=] {
    with_scalar(c.type, [&]<class Scalar> {
      const auto *left = static_cast<const Scalar*>(a.values), *right = static_cast<const Scalar*>(b.values);
      const auto scale = value_of<Scalar>(alpha);
      sum_terms<Scalar>(c, [&](int64_t row, const auto& add) {
        each_in_row(a, row, [&](int64_t i, int64_t k) {
          const Scalar weight = scale * left[i];
          each_in_row(b, k, [&](int64_t j, int64_t column) { add(column, weight * right[j]); });
        });
      });
    });
  });
}

void backend::accumulate(const Handle& handle, const Dense& x, const Factor& beta, const Dense& y, void* /*buffer*/) {
  submit(handle, [=] {
    with_scalar(y.type, [&]<class Scalar> {
      const Values<Scalar> from{x.values, x.type}, to{y.values, y.type};
      const auto scale = value_of<Scalar>(beta);
      for (int64_t i = 0; i < y.height; ++i) to.set(i, from[i] + scaled(scale, to[i]));
    });
  });
}

void routines::count_sum(const Routine& routine, int height, int width, Description a_kind, int a_count,
                         const int* a_offsets, const int* a_columns, Description b_kind, int b_count,
                         const int* b_offsets, const int* b_columns, Description c_kind, int* c_offsets, int* total,
                         void* /*buffer*/) {
  const Sparse a = csr(routine, height, width, a_count, a_kind, a_offsets, a_columns);
  const Sparse b = csr(routine, height, width, b_count, b_kind, b_offsets, b_columns);
  const Sparse c = csr(routine, height, width, 0, c_kind, c_offsets, nullptr);
  check(c_offsets != nullptr);
  deliver(routine.handle, [=] {
    const int count = count_terms(c, [&](int64_t row, const auto& add) {
      for (const Sparse* term : {&a, &b}) each_in_row(*term, row, [&](int64_t, int64_t column) { add(column); });
    });
    if (total) *total = count;
  });
}

void routines::sum(const Routine& routine, int height, int width, const void* alpha, Description a_kind, int a_count,
                   const void* a_values, const int* a_offsets, const int* a_columns, const void* beta,
                   Description b_kind, int b_count, const void* b_values, const int* b_offsets, const int* b_columns,
                   Description c_kind, void* c_values, int* c_offsets, int* c_columns, void* /*buffer*/) {
  const std::array terms{std::pair(factor(routine.handle, alpha, routine.type),
                                   csr(routine, height, width, a_count, a_kind, a_offsets, a_columns, a_values)),
                         std::pair(factor(routine.handle, beta, routine.type),
                                   csr(routine, height, width, b_count, b_kind, b_offsets, b_columns, b_values))};
  const Sparse c = csr(routine, height, width, 0, c_kind, c_offsets, c_columns, c_values);
  if (a_count == 0 && b_count == 0) return;
  check(has_arrays(terms[0].second) && has_arrays(terms[1].second) && c_offsets && c_columns && c_values);
  submit(routine.handle, [=] {
    with_scalar(c.type, [&]<class Scalar> {
      sum_terms<Scalar>(c, [&](int64_t row, const auto& add) {
        for (const auto& term : terms) {
          const auto scale = value_of<Scalar>(term.first);
          const auto* values = static_cast<const Scalar*>(term.second.values);
          each_in_row(term.second, row, [&](int64_t i, int64_t column) { add(column, scale * values[i]); });
        }
      });
    });
  });
}

}  // namespace cuferry::libraries::sparse
