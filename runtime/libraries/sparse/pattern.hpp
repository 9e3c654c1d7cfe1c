// Where a sparse matrix has its elements, on the host.
#pragma once

#include <vector>

#include "runtime/libraries/sparse/backend.hpp"

namespace cuferry::libraries::sparse {

/// CSR from 0, with sorted columns.
struct Pattern {
  std::vector<int> offsets, columns;
  /// For each element, its place in the original arrays.
  std::vector<int> sources;
};

/// Waits for the stream. It refuses an index that lies outside the matrix.
Pattern read_pattern(const Handle& handle, const Sparse& matrix);

}  // namespace cuferry::libraries::sparse
