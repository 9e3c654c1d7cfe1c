// SpMV and SpMM on the processor, by Eigen. It reads the caller's arrays where they are, if they are compressed with
// 32-bit indices from 0 and hold the type of the sums; anything else is converted first, which takes as long as an
// SpMV.
#include <Eigen/SparseCore>
#include <algorithm>
#include <climits>
#include <numeric>
#include <vector>

#include "runtime/libraries/sparse/cpu/arrays.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// The caller's elements, or a converted copy.
template <class Element>
struct Elements {
  const Element* original;
  std::vector<Element> copy;

  const Element* data() const { return copy.empty() ? original : copy.data(); }
};

Elements<int> from_zero(const void* indices, cusparseIndexType_t type, int64_t count, int base) {
  Elements<int> result{static_cast<const int*>(indices)};
  if (type == CUSPARSE_INDEX_32I && base == 0) return result;
  const auto* wide = static_cast<const int64_t*>(indices);
  result.copy.resize(count);
  for (int64_t i = 0; i < count; ++i)
    result.copy[i] = (type == CUSPARSE_INDEX_64I ? wide[i] : result.original[i]) - base;
  return result;
}

/// For a type that is narrower than the sums', and so is real.
double load(const void* values, cudaDataType type, int64_t index) {
  if (type == CUDA_R_8I) return static_cast<const int8_t*>(values)[index];
  if (type == CUDA_R_16F) return static_cast<const Eigen::half*>(values)[index];
  if (type == CUDA_R_16BF) return static_cast<const Eigen::bfloat16*>(values)[index];
  return type == CUDA_R_32F ? static_cast<const float*>(values)[index] : static_cast<const double*>(values)[index];
}

template <class Scalar>
Elements<Scalar> widen(const void* values, cudaDataType type, int64_t count, cusparseOperation_t operation) {
  Elements<Scalar> result{static_cast<const Scalar*>(values)};
  const bool is_narrow = size_of(type) < sizeof(Scalar);
  const bool conjugates = Eigen::NumTraits<Scalar>::IsComplex && operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  if (!is_narrow && !conjugates) return result;
  result.copy.resize(count);
  for (int64_t i = 0; i < count; ++i) {
    result.copy[i] = is_narrow ? Scalar(load(values, type, i)) : Eigen::numext::conj(result.original[i]);
  }
  return result;
}

/// Turns the rows of COO into the offsets of CSR. cuSPARSE asks for sorted rows, but works with any.
template <class Scalar>
void compress(const Sparse& a, Elements<int>& outer, Elements<int>& inner, Elements<Scalar>& values) {
  const int* rows = outer.data();
  std::vector<int> offsets(a.height + 1);
  for (int i = 0; i < a.count; ++i) ++offsets[rows[i] + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  if (!std::is_sorted(rows, rows + a.count)) {
    std::vector<int> next = offsets;
    std::vector<int> columns(a.count);
    std::vector<Scalar> sorted(a.count);
    for (int i = 0; i < a.count; ++i) {
      const int place = next[rows[i]]++;
      columns[place] = inner.data()[i];
      sorted[place] = values.data()[i];
    }
    inner.copy = std::move(columns);
    values.copy = std::move(sorted);
  }
  outer.copy = std::move(offsets);
}

/// A dense matrix is lines of adjacent elements: its rows or its columns.
struct Lines {
  explicit Lines(const Dense& matrix)
      : count(matrix.order == CUSPARSE_ORDER_ROW ? matrix.height : matrix.width),
        length(matrix.order == CUSPARSE_ORDER_ROW ? matrix.width : matrix.height),
        pitch(matrix.pitch) {}

  int64_t span() const { return count == 0 || length == 0 ? 0 : (count - 1) * pitch + length; }

  template <class Visit>
  void each(const Visit& visit) const {
    for (int64_t line = 0; line < count; ++line) {
      for (int64_t i = line * pitch; i < line * pitch + length; ++i) visit(i);
    }
  }

  int64_t count, length, pitch;
};

template <class Scalar>
class Multiplication {
 public:
  explicit Multiplication(const Product& product) : product_(product) {}

  void run() const {
    const Dense& c = product_.c;
    const Lines lines(c);
    const Scalar beta = *static_cast<const Scalar*>(product_.beta.address());
    auto old = widen<Scalar>(c.values, c.type, lines.span(), CUSPARSE_OPERATION_NON_TRANSPOSE);
    auto* sums = const_cast<Scalar*>(old.data());
    // What is there need not be a number when beta is 0.
    if (beta != Scalar(1)) lines.each([&](int64_t i) { sums[i] = beta == Scalar(0) ? beta : beta * sums[i]; });
    if (product_.a.count != 0) add_product(sums);
    if constexpr (std::is_same_v<Scalar, float>) {
      void* output = const_cast<void*>(c.values);
      if (c.type == CUDA_R_16F)
        lines.each([&](int64_t i) { static_cast<Eigen::half*>(output)[i] = Eigen::half(sums[i]); });
      if (c.type == CUDA_R_16BF)
        lines.each([&](int64_t i) { static_cast<Eigen::bfloat16*>(output)[i] = Eigen::bfloat16(sums[i]); });
    }
  }

 private:
  void add_product(Scalar* sums) const {
    const Sparse& a = product_.a;
    const bool is_csc = a.format == CUSPARSE_FORMAT_CSC;
    const bool is_coo = a.format == CUSPARSE_FORMAT_COO;
    auto outer = from_zero(a.outer, a.outer_type, is_coo ? a.count : (is_csc ? a.width : a.height) + 1, a.base);
    auto inner = from_zero(a.inner, a.inner_type, a.count, a.base);
    auto values = widen<Scalar>(a.values, a.type, a.count, product_.a_operation);
    if (is_coo) compress(a, outer, inner, values);
    // The transpose of CSR is CSC over the same arrays.
    const bool is_transposed = product_.a_operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
    const int64_t height = product_.c.height;
    const int64_t depth = is_transposed ? a.height : a.width;
    if (is_csc == is_transposed) {
      add_product(Compressed<Eigen::RowMajor>(height, depth, a.count, outer.data(), inner.data(), values.data()), sums);
    } else {
      add_product(Compressed<Eigen::ColMajor>(height, depth, a.count, outer.data(), inner.data(), values.data()), sums);
    }
  }

  template <int order>
  using Compressed = Eigen::Map<const Eigen::SparseMatrix<Scalar, order, int>>;

  template <int order>
  void add_product(const Compressed<order>& a, Scalar* sums) const {
    const Dense& b = product_.b;
    const Dense& c = product_.c;
    const auto values = widen<Scalar>(b.values, b.type, Lines(b).span(), product_.b_operation);
    const bool b_has_rows =
        (b.order == CUSPARSE_ORDER_ROW) == (product_.b_operation == CUSPARSE_OPERATION_NON_TRANSPOSE);
    const bool c_has_rows = c.order == CUSPARSE_ORDER_ROW;
    const Scalar alpha = *static_cast<const Scalar*>(product_.alpha.address());
    // Eigen's operator would first copy b to multiply it by alpha, or else make a temporary for the result.
    if (b_has_rows && c_has_rows) {
      using Rows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
      const Eigen::Map<const Rows, 0, Eigen::OuterStride<>> right(values.data(), a.cols(), c.width, b.pitch);
      Eigen::Map<Rows, 0, Eigen::OuterStride<>> result(sums, c.height, c.width, c.pitch);
      Eigen::internal::sparse_time_dense_product(a, right, result, alpha);
      return;
    }
    using Any = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;
    using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    const auto strides = [](bool has_rows, int64_t pitch) { return has_rows ? Strides(1, pitch) : Strides(pitch, 1); };
    const Eigen::Map<const Any, 0, Strides> right(values.data(), a.cols(), c.width, strides(b_has_rows, b.pitch));
    Eigen::Map<Any, 0, Strides> result(sums, c.height, c.width, strides(c_has_rows, c.pitch));
    Eigen::internal::sparse_time_dense_product(a, right, result, alpha);
  }

  const Product& product_;
};

}  // namespace

std::size_t backend::buffer_size(const Handle& /*handle*/, const Product& /*product*/) { return 0; }

void backend::preprocess(const Handle& /*handle*/, const Product& /*product*/, void* /*buffer*/) {}

void backend::multiply(const Handle& handle, const Product& product, void* /*buffer*/) {
  support(std::max({product.a.height, product.a.width, product.a.count}) < INT_MAX);
  submit(handle,
         [product] { with_scalar(product.type, [&]<class Scalar> { Multiplication<Scalar>(product).run(); }); });
}

}  // namespace cuferry::libraries::sparse
