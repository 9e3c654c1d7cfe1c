// SpMV, SpMM, SDDMM and triangular solves, by hipSPARSE.
//
// hipSPARSE keeps SpMV's analysis of a matrix in its descriptor, and since ROCm 7 may make one unasked. That waits for
// the stream, and goes stale if the arrays get another pattern, which cuSPARSE allows. So a matrix keeps its
// descriptors, and only after cusparseSpMV_preprocess does it use an algorithm that has an analysis.
#include <algorithm>
#include <tuple>

#include "runtime/libraries/sparse/hip/session.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// HIPSPARSE_CSRMV_ALG2 in every version.
constexpr int algorithm_without_analysis = 3;

/// What can change in a descriptor of cuSPARSE's.
using Arrays = std::tuple<int64_t, const void*, const void*, const void*>;

struct Described {
  Arrays arrays;
  Object descriptor;
  bool is_analysed = false;
  const void* buffer = nullptr;
};

struct MatrixMemo {
  std::mutex mutex;
  /// By operation, which a descriptor keeps from its first product.
  std::array<Described, 3> described;
};

Arrays arrays_of(const Sparse& a) { return {a.count, a.outer, a.inner, a.values}; }

/// Older versions multiply no CSC matrix, which is the transpose of a CSR one over the same arrays.
Product in_hips_terms(Product product) {
  Sparse& a = product.a;
  support(a.type == product.type && product.c.type == product.type);
  if (a.format != CUSPARSE_FORMAT_CSC) return product;
  support(!conjugates(product.a_operation, a.type));
  a.format = CUSPARSE_FORMAT_CSR;
  std::swap(a.height, a.width);
  const bool is_plain = product.a_operation == CUSPARSE_OPERATION_NON_TRANSPOSE;
  product.a_operation = is_plain ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE;
  return product;
}

int algorithm_for(const Product& product, bool is_analysed) {
  const bool would_analyse = product.is_of_vectors && product.a.format == CUSPARSE_FORMAT_CSR;
  return would_analyse && !is_analysed ? algorithm_without_analysis : default_algorithm;
}

/// The stages of a product differ in their last argument alone.
void forward(Session& session, const std::string& stage, const Product& product, const Object& a, int algorithm,
             void* last) {
  const Object b = session.describe(product.b, product.is_of_vectors);
  const Object c = session.describe(product.c, product.is_of_vectors);
  const auto with = [&](const char* name, auto... operations) {
    hip(name + stage, session.handle(product.alpha), operations..., product.alpha.address(), a.get(), b.get(),
        product.beta.address(), c.get(), product.type, algorithm, last);
  };
  product.is_of_vectors ? with("SpMV", product.a_operation) : with("SpMM", product.a_operation, product.b_operation);
}

Described describe_anew(const Sparse& a) { return {arrays_of(a), describe(a)}; }

void multiply_vector(Session& session, const Product& product, void* buffer) {
  auto& memo = *static_cast<MatrixMemo*>(product.a.memo.get());
  const std::scoped_lock lock(memo.mutex);
  Described& kept = memo.described[product.a_operation];
  // As with cuSPARSE, an analysis holds for the buffer that it was made with.
  const bool is_current =
      kept.descriptor && kept.arrays == arrays_of(product.a) && (!kept.is_analysed || kept.buffer == buffer);
  if (!is_current) kept = describe_anew(product.a);
  forward(session, "", product, kept.descriptor, algorithm_for(product, kept.is_analysed), buffer);
}

void forward(Session& session, const char* function, const Sampling& sampling, void* last) {
  const Object a = session.describe(sampling.a, false), b = session.describe(sampling.b, false),
               c = describe(sampling.c);
  hip(function, session.handle(sampling.alpha), sampling.a_operation, sampling.b_operation, sampling.alpha.address(),
      a.get(), b.get(), sampling.beta.address(), c.get(), sampling.type, default_algorithm, last);
}

/// The analysis is in the matrix's descriptor.
struct Triangle {
  Triangle(const Session& session, const Solve& solve)
      : matrix(describe(solve.a)),
        solver(solve.is_of_vectors ? make_object("SpSV_createDescr", "SpSV_destroyDescr")
                                   : make_object("SpSM_createDescr", "SpSM_destroyDescr")) {
    hip("SpMatSetAttribute", matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &solve.a.fill_mode, sizeof solve.a.fill_mode);
    hip("SpMatSetAttribute", matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &solve.a.diagonal, sizeof solve.a.diagonal);
    // Before ROCm 6.2, SpSM takes B and C to have one layout, by columns, whatever it is told.
    const bool is_plain = solve.b_operation == CUSPARSE_OPERATION_NON_TRANSPOSE && solve.b.pitch == solve.c.height &&
                          solve.c.pitch == solve.c.height && solve.b.order == CUSPARSE_ORDER_COL &&
                          solve.c.order == CUSPARSE_ORDER_COL;
    support(is_plain || session.version() >= 300101);
  }

  /// Versions whose solve takes no buffer ignore the last argument.
  void forward(Session& session, const std::string& stage, const Solve& solve, void* last) const {
    const Object b = session.describe(solve.b, solve.is_of_vectors), c = session.describe(solve.c, solve.is_of_vectors);
    const auto with = [&](const char* name, auto... operations) {
      hip(name + stage, session.handle(solve.alpha), operations..., solve.alpha.address(), matrix.get(), b.get(),
          c.get(), solve.a.type, default_algorithm, solver.get(), last);
    };
    solve.is_of_vectors ? with("SpSV", solve.a_operation) : with("SpSM", solve.a_operation, solve.b_operation);
  }

  Object matrix, solver;
};

}  // namespace

std::shared_ptr<void> backend::make_memo() { return std::make_shared<MatrixMemo>(); }

std::size_t backend::buffer_size(const Handle& handle, const Product& given) {
  const Product product = in_hips_terms(given);
  std::array<std::size_t, 2> sizes{};
  Session::ask(handle, [&](Session& session) {
    for (const bool is_analysed : {false, true}) {
      forward(session, "_bufferSize", product, describe(product.a), algorithm_for(product, is_analysed),
              &sizes[is_analysed]);
    }
  });
  return std::max(sizes[0], sizes[1]);
}

void backend::preprocess(const Handle& handle, const Product& given, void* buffer) {
  const Product product = in_hips_terms(given);
  if (product.a.count == 0 || !has_arrays(product.a) || !product.b.values || !product.c.values) return;
  Session::submit(handle, [=](Session& session) {
    Described described = describe_anew(product.a);
    forward(session, "_preprocess", product, described.descriptor, default_algorithm, buffer);
    described.is_analysed = true;
    described.buffer = buffer;
    auto& memo = *static_cast<MatrixMemo*>(product.a.memo.get());
    const std::scoped_lock lock(memo.mutex);
    memo.described[product.a_operation] = described;
  });
}

void backend::multiply(const Handle& handle, const Product& given, void* buffer) {
  Session::submit(handle, [product = in_hips_terms(given), buffer](Session& session) {
    if (product.is_of_vectors) return multiply_vector(session, product, buffer);
    // Some of SpMM's algorithms leave in the buffer what they then need.
    const Object a = describe(product.a);
    for (const char* stage : {"_preprocess", ""}) forward(session, stage, product, a, default_algorithm, buffer);
  });
}

std::size_t backend::buffer_size(const Handle& handle, const Sampling& sampling) {
  std::size_t size = 0;
  Session::ask(handle, [&](Session& session) { forward(session, "SDDMM_bufferSize", sampling, &size); });
  return size;
}

void backend::sample(const Handle& handle, const Sampling& sampling, void* buffer) {
  support(sampling.a.type == sampling.type);
  Session::submit(handle, [=](Session& session) {
    if (is_zero(sampling.beta)) session.clear(sampling.c.values, sampling.c.count * size_of(sampling.type));
    for (const char* function : {"SDDMM_preprocess", "SDDMM"}) forward(session, function, sampling, buffer);
  });
}

std::size_t backend::buffer_size(const Handle& handle, const Solve& solve) {
  std::size_t size = 0;
  Session::ask(handle,
               [&](Session& session) { Triangle(session, solve).forward(session, "_bufferSize", solve, &size); });
  return size;
}

std::shared_ptr<void> backend::analyse(const Handle& handle, const Solve& solve, void* buffer) {
  std::shared_ptr<Triangle> triangle;
  Session::run(handle, [&](Session& session) {
    triangle = std::make_shared<Triangle>(session, solve);
    triangle->forward(session, "_analysis", solve, buffer);
  });
  return triangle;
}

void backend::substitute(const Handle& handle, const Solve& solve, void* buffer) {
  check(solve.a.memo != nullptr);
  Session::submit(handle, [=](Session& session) {
    static_cast<const Triangle*>(solve.a.memo.get())->forward(session, "_solve", solve, buffer);
  });
}

}  // namespace cuferry::libraries::sparse
