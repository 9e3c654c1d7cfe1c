// Sparse vectors, and dense matrices to and from sparse ones, by hipSPARSE.
#include <numeric>
#include <vector>

#include "runtime/libraries/sparse/hip/session.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// cuSPARSE's analysis writes the offsets of CSR. rocSPARSE's leaves the length of each row in the buffer.
template <class Offset>
void write_offsets(const Handle& handle, const Sparse& matrix, int64_t count, const void* lengths) {
  std::vector<Offset> offsets(matrix.height + 1);
  if (count != 0) backend::download(handle, &offsets[1], lengths, matrix.height * sizeof(Offset));
  offsets[0] = matrix.base;
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  // Should a version keep something else there, the conversion still writes them.
  if (offsets.back() == count + matrix.base)
    backend::upload(handle, matrix.outer, offsets.data(), offsets.size() * sizeof(Offset));
}

}  // namespace

void backend::gather(const Handle& handle, const Dense& y, const SparseVector& x) {
  Session::submit(handle, [=](Session& session) {
    hip("Gather", session.handle(), session.describe(y, true).get(), describe(x).get());
  });
}

void backend::scatter(const Handle& handle, const SparseVector& x, const Dense& y) {
  Session::submit(handle, [=](Session& session) {
    hip("Scatter", session.handle(), describe(x).get(), session.describe(y, true).get());
  });
}

void backend::add(const Handle& handle, const Factor& alpha, const SparseVector& x, const Factor& beta,
                  const Dense& y) {
  Session::submit(handle, [=](Session& session) {
    const Object sparse = describe(x), dense = session.describe(y, true);
    if (is_zero(beta)) session.clear(y.values, y.height * size_of(y.type));
    hip("Axpby", session.handle(alpha), alpha.address(), sparse.get(), beta.address(), dense.get());
  });
}

void backend::rotate(const Handle& handle, const Factor& cosine, const Factor& sine, const SparseVector& x,
                     const Dense& y) {
  Session::submit(handle, [=](Session& session) {
    hip("Rot", session.handle(cosine), cosine.address(), sine.address(), describe(x).get(),
        session.describe(y, true).get());
  });
}

std::size_t backend::buffer_size(const Handle& handle, const SparseVector& x, const Dense& y) {
  std::size_t size = 0;
  Factor unused;
  Session::ask(handle, [&](Session& session) {
    hip("SpVV_bufferSize", session.handle(), CUSPARSE_OPERATION_NON_TRANSPOSE, describe(x).get(),
        session.describe(y, true).get(), unused.copy.data(), x.type, &size);
  });
  return size;
}

void backend::dot(const Handle& handle, bool conjugates_x, const SparseVector& x, const Dense& y, void* result,
                  void* buffer) {
  const bool is_on_device = handle.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE;
  support(is_standard(x.type));
  const auto work = [=](Session& session) {
    if (x.count == 0)
      return is_on_device ? session.clear(result, size_of(x.type)) : void(std::memset(result, 0, size_of(x.type)));
    hip("SpVV", session.handle(is_on_device),
        conjugates_x ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE, describe(x).get(),
        session.describe(y, true).get(), result, x.type, buffer);
    if (!is_on_device) session.wait();
  };
  is_on_device ? Session::submit(handle, work) : Session::run(handle, work);
}

int64_t backend::count_nonzeros(const Handle& handle, const Dense& source, const Sparse& target, void* buffer) {
  if (source.height == 0 || source.width == 0) return 0;
  // To rocSPARSE, a call with no buffer asks for its size.
  check(buffer != nullptr);
  // The count goes into the descriptor, which must have offsets though none are written.
  Sparse unfilled = target;
  unfilled.count = 0;
  unfilled.inner = unfilled.values = nullptr;
  unfilled.outer = target.format == CUSPARSE_FORMAT_CSR ? buffer : nullptr;
  Session::run(handle, [&](Session& session) {
    const Object matrix = describe(unfilled);
    hip("DenseToSparse_analysis", session.handle(), session.describe(source, false).get(), matrix.get(),
        default_algorithm, buffer);
    session.wait();
    hip("SpMatGetSize", matrix.get(), &unfilled.height, &unfilled.width, &unfilled.count);
  });
  if (target.format == CUSPARSE_FORMAT_CSR && target.outer) {
    (target.outer_type == CUSPARSE_INDEX_64I ? write_offsets<int64_t> : write_offsets<int>)(handle, target,
                                                                                            unfilled.count, buffer);
  }
  return unfilled.count;
}

void backend::fill_nonzeros(const Handle& handle, const Dense& source, const Sparse& target, void* buffer) {
  check(buffer || target.count == 0);
  Session::submit(handle, [=](Session& session) {
    if (target.count != 0) {
      hip("DenseToSparse_convert", session.handle(), session.describe(source, false).get(), describe(target).get(),
          default_algorithm, buffer);
    } else if (target.format == CUSPARSE_FORMAT_CSR) {
      session.write_empty_offsets(target.outer, target.outer_type, target.height, target.base);
    }
  });
}

void backend::expand(const Handle& handle, const Sparse& source, const Dense& target) {
  Session::submit(handle, [=](Session& session) {
    // The buffer is not used, but must not be null.
    if (source.count != 0)
      return hip("SparseToDense", session.handle(), describe(source).get(), session.describe(target, false).get(),
                 default_algorithm, target.values);
    const bool has_rows = target.order == CUSPARSE_ORDER_ROW;
    const std::size_t size = size_of(target.type);
    for (int64_t line = 0; line < (has_rows ? target.height : target.width); ++line) {
      session.clear(static_cast<const char*>(target.values) + line * target.pitch * size,
                    (has_rows ? target.width : target.height) * size);
    }
  });
}

}  // namespace cuferry::libraries::sparse
