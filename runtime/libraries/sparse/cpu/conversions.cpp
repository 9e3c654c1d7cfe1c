// On the processor: sorting, and conversions between COO, CSR, CSC and BSR.
#include <algorithm>
#include <numeric>
#include <vector>

#include "runtime/libraries/sparse/cpu/routines.hpp"

namespace cuferry::libraries::sparse {
namespace {

using Order = std::vector<int>;

/// Element i becomes the one that was at order[i], or the reverse.
void permute(const Cells& array, const Order& order, bool undoes = false) {
  if (!array.data) return;
  std::vector<char> bytes(array.data, array.at(order.size()));
  Cells before = array;
  before.data = bytes.data();
  for (std::size_t i = 0; i < order.size(); ++i)
    undoes ? array.copy(order[i], before, i) : array.copy(i, before, order[i]);
}

Cells cells_of(const int* indices) { return {indices, CUDA_R_32F}; }

void sort_coordinates(const Routine& routine, int count, int* major, int* minor, int* permutation) {
  check(count >= 0 && (count == 0 || (major && minor)));
  submit(routine.handle, [=] {
    Order order(count);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [=](int i, int j) { return std::array{major[i], minor[i], i} < std::array{major[j], minor[j], j}; });
    for (int* array : {major, minor, permutation}) permute(cells_of(array), order);
  });
}

void sort_lines(const Routine& routine, const Sparse& a, int* permutation) {
  submit(routine.handle, [=] {
    const Order order = sorted_order(a);
    permute(cells_of(static_cast<const int*>(a.inner)), order);
    permute(cells_of(permutation), order);
  });
}

/// The shape of BSR's blocks.
struct Blocks {
  Blocks(cusparseDirection_t direction, int height, int width) : direction(direction), height(height), width(width) {
    check(direction <= CUSPARSE_DIRECTION_COLUMN && height > 0 && width > 0);
  }

  int64_t place(int64_t block, int row, int column) const {
    return block * height * width +
           (direction == CUSPARSE_DIRECTION_ROW ? row * width + column : column * height + row);
  }

  /// Calls visit(place, row, column) for each element of CSR in one row of blocks.
  template <class Visit>
  void each_in_band(const Sparse& a, int64_t band, const Visit& visit) const {
    for (int64_t row = band * height; row < std::min((band + 1) * height, a.height); ++row) {
      each_in_row(a, row, [&](int64_t i, int64_t column) { visit(i, row, column); });
    }
  }

  std::vector<int> columns_in_band(const Sparse& a, int64_t band) const {
    std::vector<int> columns;
    each_in_band(a, band, [&](int64_t, int64_t, int64_t column) { columns.push_back(column / width); });
    std::sort(columns.begin(), columns.end());
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    return columns;
  }

  int64_t bands(const Sparse& a) const { return (a.height + height - 1) / height; }

  cusparseDirection_t direction;
  int height, width;
};

/// For routines that are given no count. Only the offsets can tell it, later in the stream.
Sparse uncounted(Sparse a) {
  check(a.height == 0 || a.outer);
  a.count = 1;
  return a;
}

}  // namespace

std::vector<int> sorted_order(const Sparse& a) {
  Order order(a.count);
  std::iota(order.begin(), order.end(), 0);
  const auto* columns = static_cast<const int*>(a.inner);
  for (int row = 0; row < a.height && a.count != 0; ++row) {
    std::sort(order.begin() + outer_of(a)[row], order.begin() + outer_of(a)[row + 1],
              [=](int i, int j) { return std::pair(columns[i], i) < std::pair(columns[j], j); });
  }
  return order;
}

void routines::identity(const Routine& routine, int count, int* permutation) {
  check(count == 0 || (count > 0 && permutation));
  submit(routine.handle, [=] { std::iota(permutation, permutation + count, 0); });
}

void routines::sort_by_row(const Routine& routine, int height, int width, int count, int* rows, int* columns,
                           int* permutation, void* /*buffer*/) {
  check(height >= 0 && width >= 0);
  sort_coordinates(routine, count, rows, columns, permutation);
}

void routines::sort_by_column(const Routine& routine, int height, int width, int count, int* rows, int* columns,
                              int* permutation, void* /*buffer*/) {
  check(height >= 0 && width >= 0);
  sort_coordinates(routine, count, columns, rows, permutation);
}

void routines::sort_csr(const Routine& routine, int height, int width, int count, Description kind, const int* offsets,
                        int* columns, int* permutation, void* /*buffer*/) {
  sort_lines(routine, csr(routine, height, width, count, kind, offsets, columns), permutation);
}

void routines::sort_csc(const Routine& routine, int height, int width, int count, Description kind, const int* offsets,
                        int* rows, int* permutation, void* /*buffer*/) {
  sort_lines(routine, csr(routine, width, height, count, kind, offsets, rows), permutation);
}

void routines::sort_with_values(const Routine& routine, int height, int width, int count, Description kind,
                                void* values, const int* offsets, int* columns, Info* info, void* /*buffer*/) {
  const Sparse a = csr(routine, height, width, count, kind, offsets, columns, values);
  check(info && has_arrays(a));
  const auto order = std::make_shared<Order>(count);
  info->state = order;
  submit(routine.handle, [=] {
    const Order found = sorted_order(a);
    std::copy(found.begin(), found.end(), order->begin());
    permute(cells_of(columns), *order);
    permute({values, a.type}, *order);
  });
}

void routines::unsort(const Routine& routine, int height, int width, int count, Description kind, void* values,
                      const int* offsets, int* columns, Info* info, void* /*buffer*/) {
  const Sparse a = csr(routine, height, width, count, kind, offsets, columns, values);
  check(info && info->state && has_arrays(a));
  const auto order = std::static_pointer_cast<Order>(info->state);
  check(std::ssize(*order) == count);
  submit(routine.handle, [=] {
    permute(cells_of(columns), *order, true);
    permute({values, a.type}, *order, true);
  });
}

void routines::coo_to_csr(const Routine& routine, const int* rows, int count, int height, int* offsets,
                          cusparseIndexBase_t base) {
  check(count >= 0 && height >= 0 && base <= CUSPARSE_INDEX_BASE_ONE && (count == 0 || rows) &&
        (height == 0 || offsets));
  if (!offsets) return;
  submit(routine.handle, [=] {
    int place = 0;
    for (int row = 0; row <= height; ++row) {
      while (place < count && rows[place] - int{base} < row) ++place;
      offsets[row] = place + base;
    }
  });
}

void routines::csr_to_coo(const Routine& routine, const int* offsets, int count, int height, int* rows,
                          cusparseIndexBase_t base) {
  const cusparseMatDescr kind{.base = base};
  const Sparse a = csr(routine, height, 0, count, &kind, offsets, rows);
  submit(routine.handle, [=] { each_element(a, [&](int64_t i, int64_t row, int64_t) { inner_of(a).set(i, row); }); });
}

void routines::csr_to_csc(const Routine& routine, int height, int width, int count, const void* values,
                          const int* offsets, const int* columns, void* new_values, int* new_offsets, int* rows,
                          cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,
                          cusparseCsr2CscAlg_t /*algorithm*/, void* /*buffer*/) {
  const cusparseMatDescr kind{.base = base};
  const Sparse a = csr(routine, height, width, count, &kind, offsets, columns);
  const bool copies = action == CUSPARSE_ACTION_NUMERIC;
  check(action <= CUSPARSE_ACTION_NUMERIC &&
        (count == 0 || (new_offsets && rows && (!copies || (values && new_values)))));
  support(!copies || size_of(type) != 0);
  if (!new_offsets) return;
  submit(routine.handle, [=] {
    std::vector<int> next(width + 1);
    each_element(a, [&](int64_t, int64_t, int64_t column) { ++next[column + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (int column = 0; column <= width; ++column) new_offsets[column] = next[column] + base;
    const Cells from(values, type), to(new_values, type);
    each_element(a, [&](int64_t i, int64_t row, int64_t column) {
      const int place = next[column]++;
      rows[place] = row + base;
      if (copies) to.copy(place, from, i);
    });
  });
}

void routines::count_dense(const Routine& routine, cusparseDirection_t direction, int height, int width,
                           Description kind, const void* values, int pitch, int* counts, int* total) {
  check(direction <= CUSPARSE_DIRECTION_COLUMN && height >= 0 && width >= 0 && pitch >= height && kind);
  const bool by_rows = direction == CUSPARSE_DIRECTION_ROW;
  check(height == 0 || width == 0 || (values && counts));
  deliver(routine.handle, [=, type = routine.type] {
    const int lines = !counts ? 0 : by_rows ? height : width;
    std::fill_n(counts, lines, 0);
    with_scalar(type, [&]<class Scalar> {
      for (int64_t column = 0; column < width; ++column) {
        const Scalar* line = static_cast<const Scalar*>(values) + column * pitch;
        for (int row = 0; row < height; ++row) counts[by_rows ? row : column] += line[row] != Scalar(0);
      }
    });
    if (total) *total = std::accumulate(counts, counts + lines, 0);
  });
}

void routines::count_gebsr(const Routine& routine, cusparseDirection_t direction, int height, int width,
                           Description kind, const int* offsets, const int* columns, Description new_kind,
                           int* new_offsets, int block_height, int block_width, int* total, void* /*buffer*/) {
  const Blocks blocks(direction, block_height, block_width);
  const Sparse a = uncounted(csr(routine, height, width, 0, kind, offsets, columns));
  const Sparse c = uncounted(csr(routine, blocks.bands(a), 0, 0, new_kind, new_offsets, nullptr));
  deliver(routine.handle, [=] {
    int count = 0;
    if (c.outer) outer_of(c).set(0, 0);
    for (int64_t band = 0; band < c.height; ++band) {
      count += blocks.columns_in_band(a, band).size();
      outer_of(c).set(band + 1, count);
    }
    if (total) *total = count;
  });
}

void routines::csr_to_gebsr(const Routine& routine, cusparseDirection_t direction, int height, int width,
                            Description kind, const void* values, const int* offsets, const int* columns,
                            Description new_kind, void* new_values, int* new_offsets, int* new_columns,
                            int block_height, int block_width, void* /*buffer*/) {
  const Blocks blocks(direction, block_height, block_width);
  const Sparse a = uncounted(csr(routine, height, width, 0, kind, offsets, columns));
  const Sparse c = uncounted(csr(routine, blocks.bands(a), 0, 0, new_kind, new_offsets, new_columns));
  // With no blocks, the arrays for them may be null.
  if (!values || !columns || !new_values || !new_columns) return;
  submit(routine.handle, [=] {
    const Cells from(values, a.type), to(new_values, a.type);
    for (int64_t band = 0; band < c.height; ++band) {
      const std::vector<int> found = blocks.columns_in_band(a, band);
      const int64_t first = outer_of(c)[band];
      for (std::size_t i = 0; i < found.size(); ++i) inner_of(c).set(first + i, found[i]);
      to.clear(blocks.place(first, 0, 0), blocks.place(found.size(), 0, 0));
      blocks.each_in_band(a, band, [&](int64_t i, int64_t row, int64_t column) {
        const int64_t block =
            first + (std::lower_bound(found.begin(), found.end(), column / blocks.width) - found.begin());
        to.copy(blocks.place(block, row % blocks.height, column % blocks.width), from, i);
      });
    }
  });
}

void routines::gebsr_to_csr(const Routine& routine, cusparseDirection_t direction, int height, int width,
                            Description kind, const void* values, const int* offsets, const int* columns,
                            int block_height, int block_width, Description new_kind, void* new_values, int* new_offsets,
                            int* new_columns) {
  const Blocks blocks(direction, block_height, block_width);
  const Sparse a = uncounted(csr(routine, height, width, 0, kind, offsets, columns));
  const Sparse c = uncounted(csr(routine, height * block_height, 0, 0, new_kind, new_offsets, new_columns));
  if (!new_offsets) return;
  submit(routine.handle, [=] {
    const Cells from(values, a.type), to(new_values, a.type);
    int64_t count = 0;
    outer_of(c).set(0, 0);
    for (int64_t row = 0; row < c.height; ++row) {
      each_in_row(a, row / blocks.height, [&](int64_t block, int64_t block_column) {
        for (int column = 0; column < blocks.width; ++column, ++count) {
          inner_of(c).set(count, block_column * blocks.width + column);
          to.copy(count, from, blocks.place(block, row % blocks.height, column));
        }
      });
      outer_of(c).set(row + 1, count);
    }
  });
}

void routines::count_bsr(const Routine& routine, cusparseDirection_t direction, int height, int width, Description kind,
                         const int* offsets, const int* columns, int side, Description new_kind, int* new_offsets,
                         int* total) {
  count_gebsr(routine, direction, height, width, kind, offsets, columns, new_kind, new_offsets, side, side, total,
              nullptr);
}

void routines::csr_to_bsr(const Routine& routine, cusparseDirection_t direction, int height, int width,
                          Description kind, const void* values, const int* offsets, const int* columns, int side,
                          Description new_kind, void* new_values, int* new_offsets, int* new_columns) {
  csr_to_gebsr(routine, direction, height, width, kind, values, offsets, columns, new_kind, new_values, new_offsets,
               new_columns, side, side, nullptr);
}

void routines::bsr_to_csr(const Routine& routine, cusparseDirection_t direction, int height, int width,
                          Description kind, const void* values, const int* offsets, const int* columns, int side,
                          Description new_kind, void* new_values, int* new_offsets, int* new_columns) {
  gebsr_to_csr(routine, direction, height, width, kind, values, offsets, columns, side, side, new_kind, new_values,
               new_offsets, new_columns);
}

}  // namespace cuferry::libraries::sparse
