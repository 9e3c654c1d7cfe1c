// A product is OpenBLAS's gemm. Narrow operands are widened first, and an epilogue is a pass over each column after it.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime/libraries/blas/cpu/elements.hpp"
#include "runtime/libraries/blas/cpu/openblas.hpp"
#include "runtime/libraries/blas/cpu/routines.hpp"

namespace cuferry::libraries::blas::cpu {
namespace {

// With an alpha of 0, A and B are not read.
int depth_of(const Product& product) {
  return !product.alpha_by_row && is_zero(product.alpha.pointer(), product.scale_type) ? 0 : product.k;
}

void compute_directly(const Product& p) {
  const Fortran gemm(p.d.type, "gemm");
  const bool copies_c = p.c.data != p.d.data && !is_zero(p.beta.pointer(), p.scale_type);
  for (int i = 0; i < p.count; ++i) {
    for (int j = 0; copies_c && j < p.n; ++j) std::memmove(p.d.column(i, j), p.c.column(i, j), p.m * size_of(p.d.type));
    gemm(p.transa, p.transb, p.m, p.n, depth_of(p), p.alpha.pointer(), p.a.member(i), p.a.ld, p.b.member(i), p.b.ld,
         p.beta.pointer(), p.d.member(i), p.d.ld);
  }
}

// GELU is x (1 + tanh u) / 2, which is x times the logistic function of 2u.
template <class Real>
struct Gelu {
  static constexpr Real linear = Real(1.5957691216057308), cubic = linear * Real(0.044715);
  static Real gate(Real x) { return 1 / (1 + std::exp(-x * (linear + cubic * x * x))); }
  static Real value(Real x) { return x * gate(x); }
  static Real slope(Real x) {
    const Real open = gate(x);
    return open + x * open * (1 - open) * (linear + 3 * cubic * x * x);
  }
};

// One member of a batch, computed in Real.
template <class Real>
class WideProduct {
 public:
  WideProduct(const Product& product, int member)
      : p_(product), member_(member), k_(depth_of(product)), alpha_(p_.m), beta_(p_.m), other_(p_.m) {}

  // Returns the largest magnitude in D, before its scale.
  Real compute() {
    const Operand a = operand(p_.a, p_.transa, p_.m),
                  b = operand(p_.b, p_.transb == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N, p_.n);
    read_factors();
    // The sums of a panel of columns are held at once.
    const int width = std::min(p_.n, std::max(256, (1 << 22) / p_.m));
    std::vector<Real> sums(std::size_t(width) * p_.m);
    const Fortran gemm(type, "gemm");
    const Real one = 1, zero = 0;
    for (int first = 0, columns = 0; first < p_.n; first += columns) {
      columns = std::min(width, p_.n - first);
      if (k_ > 0) {
        gemm(p_.transa, p_.transb, p_.m, columns, k_, &one, a.data, a.ld, b.data + first * b.outer_step, b.ld, &zero,
             sums.data(), p_.m);
      } else {
        std::ranges::fill(sums, zero);
      }
      for (int j = 0; j < columns; ++j) finish_column(first + j, std::span(sums).subspan(std::size_t(j) * p_.m, p_.m));
    }
    if (p_.has(sums_a)) sum_over_k(a, p_.m);
    if (p_.has(sums_b)) sum_over_k(b, p_.n);
    narrow(p_.bias.type, bias_sums_.data(), bias_sums_.size(), p_.bias.member(member_));
    return maximum_;
  }

 private:
  static constexpr cudaDataType type = sizeof(Real) == 4 ? CUDA_R_32F : CUDA_R_64F;

  // The outer index is m's or n's, and the inner one is k's.
  struct Operand {
    std::unique_ptr<Real[]> widened;
    const Real* data;
    int ld;
    Word outer_step, inner_step;
  };

  // `operation` makes the outer index that of the rows.
  Operand operand(const Matrix& matrix, cublasOperation_t operation, int outer) const {
    const bool rows_are_outer = operation == CUBLAS_OP_N;
    Operand result{nullptr, reinterpret_cast<const Real*>(matrix.member(member_)), matrix.ld};
    if (matrix.type != type && (k_ > 0 || p_.has(sums_a | sums_b))) {
      const Word rows = rows_are_outer ? outer : p_.k, columns = rows_are_outer ? p_.k : outer;
      result.widened = std::make_unique_for_overwrite<Real[]>(rows * columns);
      result.data = result.widened.get();
      result.ld = static_cast<int>(rows);
      for (Word j = 0; j < columns; ++j) widen(matrix.type, matrix.column(member_, j), rows, &result.widened[j * rows]);
    }
    result.outer_step = rows_are_outer ? 1 : result.ld;
    result.inner_step = rows_are_outer ? result.ld : 1;
    return result;
  }

  static Real scale(const float* factor) { return factor ? *factor : 1; }

  void read_factors() {
    const Word skipped = member_ * p_.alpha_stride * size_of(p_.scale_type);
    widen(p_.scale_type, static_cast<const char*>(p_.alpha.pointer()) + skipped, p_.m, alpha_.data(), p_.alpha_by_row);
    widen(p_.scale_type, p_.beta.pointer(), p_.m, beta_.data(), p_.beta_by_row);
    for (Real& factor : alpha_) factor *= scale(p_.a_scale) * scale(p_.b_scale);
    for (Real& factor : beta_) factor *= scale(p_.c_scale);
    reads_c_ = std::ranges::count(beta_, Real(0)) < p_.m;
    if (p_.has(adds_bias)) {
      bias_.resize(p_.m);
      widen(p_.bias.type, p_.bias.member(member_), p_.m, bias_.data());
    }
    if (p_.has(bias_gradient)) bias_sums_.resize(p_.m);
  }

  void finish_column(int j, std::span<Real> column) {
    const int m = p_.m;
    if (reads_c_) widen(p_.c.type, p_.c.column(member_, j), m, other_.data());
    if (p_.scale_type == CUDA_R_32I) {
      // Integers wrap, and a double cannot hold every product of two.
      const auto wrapped = [](Real value) { return static_cast<std::uint32_t>(static_cast<std::int64_t>(value)); };
      for (int i = 0; i < m; ++i)
        column[i] =
            static_cast<std::int32_t>(wrapped(alpha_[i]) * wrapped(column[i]) + wrapped(beta_[i]) * wrapped(other_[i]));
    } else {
      for (int i = 0; i < m; ++i) column[i] *= alpha_[i];
      for (int i = 0; reads_c_ && i < m; ++i) column[i] += beta_[i] == 0 ? 0 : beta_[i] * other_[i];
    }
    for (std::size_t i = 0; i < bias_.size(); ++i) column[i] += bias_[i];
    if (p_.has(relu | relu_gradient)) apply_relu(j, column);
    if (p_.has(gelu | gelu_gradient)) apply_gelu(j, column);
    for (std::size_t i = 0; i < bias_sums_.size(); ++i) bias_sums_[i] += column[i];
    for (int i = 0; p_.d_maximum && i < m; ++i) maximum_ = std::max(maximum_, std::abs(column[i]));
    for (int i = 0; is_fp8(p_.d.type) && i < m; ++i) column[i] *= scale(p_.d_scale);
    narrow(p_.d.type, column.data(), m, p_.d.column(member_, j));
  }

  void apply_relu(Word j, std::span<Real> column) const {
    auto* mask = static_cast<unsigned char*>(p_.aux.data);
    Word position = member_ * p_.aux.stride + j * p_.aux.ld;
    for (Real& value : column) {
      const Word byte = position / 8;
      const unsigned bit = 1u << position++ % 8;
      const bool passes = p_.has(relu) ? value > 0 : (mask[byte] & bit) != 0;
      if (p_.has(relu) && p_.has(auxiliary)) mask[byte] = passes ? mask[byte] | bit : mask[byte] & ~bit;
      if (!passes) value = 0;
    }
  }

  void apply_gelu(int j, std::span<Real> column) {
    if (p_.has(gelu_gradient)) {
      widen(p_.aux.type, p_.aux.column(member_, j), p_.m, other_.data());
      for (int i = 0; i < p_.m; ++i) column[i] *= Gelu<Real>::slope(other_[i]);
      return;
    }
    if (p_.has(auxiliary)) narrow(p_.aux.type, column.data(), p_.m, p_.aux.column(member_, j));
    for (Real& value : column) value = Gelu<Real>::value(value);
  }

  void sum_over_k(const Operand& matrix, int outer) {
    bias_sums_.resize(outer);
    for (Word l = 0; l < p_.k; ++l) {
      for (Word i = 0; i < outer; ++i) bias_sums_[i] += matrix.data[i * matrix.outer_step + l * matrix.inner_step];
    }
  }

  const Product& p_;
  int member_, k_;
  std::vector<Real> alpha_, beta_, other_, bias_;
  std::vector<double> bias_sums_;
  bool reads_c_ = false;
  Real maximum_ = 0;
};

}  // namespace

void compute(const Product& product) {
  if (product.is_plain() && is_standard(product.a.type)) return compute_directly(product);
  // A double holds every sum of products of 8-bit integers exactly.
  const bool needs_double = product.a.type == CUDA_R_64F || product.a.type == CUDA_R_8I;
  double maximum = 0;
  for (int i = 0; i < product.count; ++i) {
    maximum = std::max<double>(
        maximum, needs_double ? WideProduct<double>(product, i).compute() : WideProduct<float>(product, i).compute());
  }
  if (product.d_maximum) *product.d_maximum = static_cast<float>(maximum);
}

}  // namespace cuferry::libraries::blas::cpu
