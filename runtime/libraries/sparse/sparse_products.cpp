// SpGEMM and SpGEMMreuse. Each keeps its work in the buffers that the caller may not yet free:
//
//   SpGEMM  1: the product's offsets, and the back end's scratch   2: the whole product
//   reuse   4: the same as 1                                       5: the product's values
//
// A stage with no buffer only gives its size. The product is then added to beta * C, which must have its pattern.
#include <algorithm>
#include <climits>
#include <optional>

#include "runtime/libraries/sparse/pattern.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

struct cusparseSpGEMMDescr {
  /// What was counted. Only the offsets of c exist.
  struct Count {
    Handle handle;
    Sparse a, b, c;
    void* scratch;
  };
  struct Result {
    Sparse matrix;
    void* scratch;
  };

  std::optional<Count> count;
  std::optional<Result> result;
};

namespace {

using Multiplier = cusparseSpGEMMDescr;

void check_factors(cusparseOperation_t a_operation, cusparseOperation_t b_operation, const Sparse* a, const Sparse* b,
                   const Sparse* c, const Multiplier* multiplier) {
  check(a && b && c && multiplier);
  support(a_operation == CUSPARSE_OPERATION_NON_TRANSPOSE && b_operation == CUSPARSE_OPERATION_NON_TRANSPOSE);
  check(a->width == b->height && a->height == c->height && b->width == c->width);
  for (const Sparse* matrix : {a, b, c}) {
    support(matrix->format == CUSPARSE_FORMAT_CSR && matrix->batch == 1);
    support(matrix->type == c->type && is_standard(c->type));
  }
}

std::size_t offsets_size(const Sparse& c) { return (c.height + 1) * size_of(c.outer_type); }

/// Whether there is a buffer to work in. If not, the caller is told its size.
bool has_room(size_t* size, const void* buffer, std::size_t needed) {
  check(size != nullptr);
  if (!buffer) give_size(size, needed);
  require(*size >= needed, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  return buffer != nullptr;
}

void count_elements(const Handle& handle, const Sparse& a, const Sparse& b, Sparse c, Multiplier& multiplier,
                    size_t* size, void* buffer) {
  Partition parts(buffer);
  c.outer = parts.take(offsets_size(c));
  void* scratch = parts.take(backend::buffer_size(handle, a, b, c));
  if (!has_room(size, buffer, parts.size())) return;
  for (const Sparse* matrix : {&a, &b}) check(matrix->count == 0 || (matrix->outer && matrix->inner));
  c.count = backend::count_product(handle, a, b, c, scratch);
  require(c.outer_type == CUSPARSE_INDEX_64I || c.count < INT_MAX, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  multiplier = {Multiplier::Count{handle, a, b, c, scratch}};
}

const Multiplier::Count& counted(const Multiplier& multiplier, const Sparse& c) {
  check(multiplier.count.has_value());
  const Sparse& known = multiplier.count->c;
  check(known.height == c.height && known.width == c.width && known.type == c.type && known.base == c.base);
  check(known.outer_type == c.outer_type && known.inner_type == c.inner_type);
  return *multiplier.count;
}

Multiplier::Result place_product(Sparse c, Partition& parts) {
  c.outer = parts.take(offsets_size(c));
  c.inner = parts.take(c.count * size_of(c.inner_type));
  c.values = parts.take(c.count * size_of(c.type));
  return {c, parts.take(c.count * sizeof(int))};
}

void add_to(const Handle& handle, const Multiplier::Result& result, const Factor& beta, const Sparse& c) {
  const int64_t count = result.matrix.count;
  if (count == 0) return;
  check(c.values != nullptr);
  backend::accumulate(handle, vector_of(count, result.matrix.values, c.type), beta, vector_of(count, c.values, c.type),
                      result.scratch);
}

}  // namespace

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* multiplier) {
  return create(multiplier, [] { return Multiplier(); });
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t multiplier) { return destroy(multiplier); }

cusparseStatus_t cusparseSpGEMM_workEstimation(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                               cusparseOperation_t b_operation, const void* /*alpha*/,
                                               cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
                                               const void* /*beta*/, cusparseSpMatDescr_t c, cudaDataType type,
                                               cusparseSpGEMMAlg_t /*algorithm*/, cusparseSpGEMMDescr_t multiplier,
                                               size_t* size, void* buffer) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    support(type == c->type);
    count_elements(*handle, *a, *b, *c, *multiplier, size, buffer);
  });
}

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t multiplier, int64_t* products) {
  return call(multiplier, [&] {
    check(multiplier->count.has_value());
    const Multiplier::Count& count = *multiplier->count;
    const Pattern a = read_pattern(count.handle, count.a), b = read_pattern(count.handle, count.b);
    int64_t total = 0;
    for (const int column : a.columns) total += b.offsets[column + 1] - b.offsets[column];
    give(products, total);
  });
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                               cusparseOperation_t b_operation, const void* /*alpha*/,
                                               cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
                                               const void* /*beta*/, cusparseSpMatDescr_t c, cudaDataType type,
                                               cusparseSpGEMMAlg_t /*algorithm*/, cusparseSpGEMMDescr_t multiplier,
                                               float /*chunk_fraction*/, size_t* size, void* buffer,
                                               size_t* compute_size) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    support(type == c->type);
    Partition parts(nullptr);
    place_product(counted(*multiplier, *c).c, parts);
    if (has_room(size, buffer, 0) || compute_size) give_size(compute_size, parts.size());
  });
}

cusparseStatus_t cusparseSpGEMM_compute(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                        cusparseOperation_t b_operation, const void* alpha, cusparseConstSpMatDescr_t a,
                                        cusparseConstSpMatDescr_t b, const void* /*beta*/, cusparseSpMatDescr_t c,
                                        cudaDataType type, cusparseSpGEMMAlg_t /*algorithm*/,
                                        cusparseSpGEMMDescr_t multiplier, size_t* size, void* buffer) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    support(type == c->type);
    const Multiplier::Count& count = counted(*multiplier, *c);
    Partition parts(buffer);
    const Multiplier::Result result = place_product(count.c, parts);
    if (!has_room(size, buffer, parts.size())) return;
    check(has_arrays(*a) && has_arrays(*b));
    backend::copy(*handle, result.matrix.outer, count.c.outer, offsets_size(*c));
    if (count.c.count != 0)
      backend::fill_product(*handle, factor(*handle, alpha, type), *a, *b, result.matrix, count.scratch);
    multiplier->result = result;
    c->count = count.c.count;
  });
}

cusparseStatus_t cusparseSpGEMM_copy(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                     cusparseOperation_t b_operation, const void* /*alpha*/,
                                     cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, const void* beta,
                                     cusparseSpMatDescr_t c, cudaDataType type, cusparseSpGEMMAlg_t /*algorithm*/,
                                     cusparseSpGEMMDescr_t multiplier) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    support(type == c->type);
    counted(*multiplier, *c);
    check(multiplier->result && c->outer);
    const Sparse& product = multiplier->result->matrix;
    check(product.count == 0 || c->inner);
    backend::copy(*handle, c->outer, product.outer, offsets_size(product));
    backend::copy(*handle, c->inner, product.inner, product.count * size_of(product.inner_type));
    add_to(*handle, *multiplier->result, factor(*handle, beta, type), *c);
  });
}

cusparseStatus_t cusparseSpGEMMreuse_workEstimation(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                                    cusparseOperation_t b_operation, cusparseConstSpMatDescr_t a,
                                                    cusparseConstSpMatDescr_t b, cusparseSpMatDescr_t c,
                                                    cusparseSpGEMMAlg_t /*algorithm*/, cusparseSpGEMMDescr_t multiplier,
                                                    size_t* size, void* buffer) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    has_room(size, buffer, 0);
  });
}

cusparseStatus_t cusparseSpGEMMreuse_nnz(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                         cusparseOperation_t b_operation, cusparseConstSpMatDescr_t a,
                                         cusparseConstSpMatDescr_t b, cusparseSpMatDescr_t c,
                                         cusparseSpGEMMAlg_t /*algorithm*/, cusparseSpGEMMDescr_t multiplier,
                                         size_t* size2, void* buffer2, size_t* size3, void* buffer3, size_t* size4,
                                         void* buffer4) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    has_room(size2, buffer2, 0);
    has_room(size3, buffer3, 0);
    count_elements(*handle, *a, *b, *c, *multiplier, size4, buffer4);
    if (buffer4) c->count = multiplier->count->c.count;
  });
}

cusparseStatus_t cusparseSpGEMMreuse_copy(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                          cusparseOperation_t b_operation, cusparseConstSpMatDescr_t a,
                                          cusparseConstSpMatDescr_t b, cusparseSpMatDescr_t c,
                                          cusparseSpGEMMAlg_t /*algorithm*/, cusparseSpGEMMDescr_t multiplier,
                                          size_t* size, void* buffer) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    const Multiplier::Count& count = counted(*multiplier, *c);
    // The columns come with a product of numbers, but the factors need have none yet. The buffer stands in for theirs.
    Sparse left = *a, right = *b, product = count.c;
    Partition parts(buffer);
    left.values = right.values = product.values =
        parts.take(std::max({a->count, b->count, product.count}) * size_of(c->type));
    void* scratch = parts.take(product.count * sizeof(int));
    if (!has_room(size, buffer, parts.size())) return;
    product.inner = c->inner;
    check(c->outer && has_arrays(product));
    backend::copy(*handle, c->outer, product.outer, offsets_size(product));
    if (product.count != 0) backend::fill_product(*handle, one(c->type), left, right, product, count.scratch);
    multiplier->result = {product, scratch};
  });
}

cusparseStatus_t cusparseSpGEMMreuse_compute(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                             cusparseOperation_t b_operation, const void* alpha,
                                             cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, const void* beta,
                                             cusparseSpMatDescr_t c, cudaDataType type,
                                             cusparseSpGEMMAlg_t /*algorithm*/, cusparseSpGEMMDescr_t multiplier) {
  return call(handle, [&] {
    check_factors(a_operation, b_operation, a, b, c, multiplier);
    support(type == c->type);
    const Multiplier::Count& count = counted(*multiplier, *c);
    check(multiplier->result && has_arrays(*a) && has_arrays(*b) && has_arrays(*c));
    Sparse product = multiplier->result->matrix;
    product.inner = c->inner;
    if (product.count != 0)
      backend::fill_product(*handle, factor(*handle, alpha, type), *a, *b, product, count.scratch);
    add_to(*handle, *multiplier->result, factor(*handle, beta, type), *c);
  });
}
