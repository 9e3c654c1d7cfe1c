#include "runtime/libraries/sparse/pattern.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

namespace cuferry::libraries::sparse {
namespace {

std::vector<int> read_indices(const Handle& handle, const void* array, cusparseIndexType_t type, int64_t count,
                              int base, int64_t limit) {
  const bool is_wide = type == CUSPARSE_INDEX_64I;
  std::vector<int> indices(count);
  std::vector<int64_t> wide(is_wide ? count : 0);
  backend::download(handle, is_wide ? static_cast<void*>(wide.data()) : indices.data(), array, count * size_of(type));
  for (int64_t i = 0; i < count; ++i) {
    const int64_t index = (is_wide ? wide[i] : indices[i]) - base;
    check(index >= 0 && index < limit);
    indices[i] = index;
  }
  return indices;
}

/// For each element, the row of CSR or COO, or the column of CSC.
std::vector<int> read_lines(const Handle& handle, const Sparse& a) {
  if (a.format == CUSPARSE_FORMAT_COO) return read_indices(handle, a.outer, a.outer_type, a.count, a.base, a.height);
  const int line_count = a.format == CUSPARSE_FORMAT_CSR ? a.height : a.width;
  const std::vector<int> offsets = read_indices(handle, a.outer, a.outer_type, line_count + 1, a.base, a.count + 1);
  check(offsets.front() == 0 && offsets.back() == a.count && std::is_sorted(offsets.begin(), offsets.end()));
  std::vector<int> lines(a.count);
  for (int line = 0; line < line_count; ++line)
    std::fill(lines.begin() + offsets[line], lines.begin() + offsets[line + 1], line);
  return lines;
}

}  // namespace

Pattern read_pattern(const Handle& handle, const Sparse& matrix) {
  support(std::max({matrix.height, matrix.width, matrix.count}) < INT_MAX);
  Pattern pattern{std::vector<int>(matrix.height + 1), std::vector<int>(matrix.count), std::vector<int>(matrix.count)};
  if (matrix.count == 0) return pattern;
  const bool is_csc = matrix.format == CUSPARSE_FORMAT_CSC;
  std::vector<int> rows = read_lines(handle, matrix);
  std::vector<int> columns = read_indices(handle, matrix.inner, matrix.inner_type, matrix.count, matrix.base,
                                          is_csc ? matrix.height : matrix.width);
  if (is_csc) rows.swap(columns);
  for (const int row : rows) ++pattern.offsets[row + 1];
  std::partial_sum(pattern.offsets.begin(), pattern.offsets.end(), pattern.offsets.begin());
  std::vector<int> next = pattern.offsets;
  for (int i = 0; i < matrix.count; ++i) pattern.sources[next[rows[i]]++] = i;
  for (int row = 0; row < matrix.height; ++row) {
    std::sort(pattern.sources.begin() + pattern.offsets[row], pattern.sources.begin() + pattern.offsets[row + 1],
              [&](int left, int right) { return columns[left] < columns[right]; });
  }
  for (int i = 0; i < matrix.count; ++i) pattern.columns[i] = columns[pattern.sources[i]];
  return pattern;
}

}  // namespace cuferry::libraries::sparse
