// On the processor: copies, sparse vectors, and dense matrices to and from sparse ones. A handle needs no state.
#include <cstring>

#include "runtime/libraries/sparse/cpu/arrays.hpp"

namespace cuferry::libraries::sparse {
namespace {

Indices indices_of(const SparseVector& x) { return {x.indices, x.base, x.index_type}; }

/// Calls visit(place, row, column) for each element that is not zero, by rows. The offsets of CSR are written too.
template <class Visit>
void each_nonzero(const Dense& source, const Sparse& target, const Visit& visit) {
  const bool has_offsets = target.format == CUSPARSE_FORMAT_CSR && target.outer;
  const Places places(source);
  with_scalar(source.type, [&]<class Scalar> {
    const Values<Scalar> values{source.values, source.type};
    int64_t count = 0;
    for (int64_t row = 0; row < source.height; ++row) {
      if (has_offsets) outer_of(target).set(row, count);
      for (int64_t column = 0; column < source.width; ++column) {
        if (values[places(row, column)] != Scalar(0)) visit(count++, row, column);
      }
    }
    if (has_offsets) outer_of(target).set(source.height, count);
  });
}

}  // namespace

std::shared_ptr<Session> backend::make_session() { return nullptr; }

std::shared_ptr<void> backend::make_memo() { return nullptr; }

void backend::copy(const Handle& handle, const void* target, const void* source, std::size_t bytes) {
  if (bytes != 0) submit(handle, [=] { std::memcpy(const_cast<void*>(target), source, bytes); });
}

void backend::download(const Handle& handle, void* target, const void* source, std::size_t bytes) {
  if (bytes != 0) run_now(handle, [=] { std::memcpy(target, source, bytes); });
}

void backend::upload(const Handle& handle, const void* target, const void* source, std::size_t bytes) {
  download(handle, const_cast<void*>(target), source, bytes);
}

void backend::gather(const Handle& handle, const Dense& y, const SparseVector& x) {
  submit(handle,
         [count = x.count, indices = indices_of(x), from = Cells(y.values, y.type), to = Cells(x.values, x.type)] {
           for (int64_t i = 0; i < count; ++i) to.copy(i, from, indices[i]);
         });
}

void backend::scatter(const Handle& handle, const SparseVector& x, const Dense& y) {
  submit(handle,
         [count = x.count, indices = indices_of(x), from = Cells(x.values, x.type), to = Cells(y.values, y.type)] {
           for (int64_t i = 0; i < count; ++i) to.copy(indices[i], from, i);
         });
}

void backend::add(const Handle& handle, const Factor& alpha, const SparseVector& x, const Factor& beta,
                  const Dense& y) {
  submit(handle, [=] {
    with_scalar(x.type, [&]<class Scalar> {
      const Values<Scalar> sparse{x.values, x.type}, dense{y.values, y.type};
      const auto a = value_of<Scalar>(alpha), b = value_of<Scalar>(beta);
      if (b != Scalar(1)) {
        for (int64_t i = 0; i < x.size; ++i) dense.set(i, scaled(b, dense[i]));
      }
      const Indices indices = indices_of(x);
      for (int64_t i = 0; i < x.count; ++i) dense.set(indices[i], a * sparse[i] + dense[indices[i]]);
    });
  });
}

void backend::rotate(const Handle& handle, const Factor& cosine, const Factor& sine, const SparseVector& x,
                     const Dense& y) {
  submit(handle, [=] {
    with_scalar(x.type, [&]<class Scalar> {
      const Values<Scalar> sparse{x.values, x.type}, dense{y.values, y.type};
      const auto c = value_of<Scalar>(cosine), s = value_of<Scalar>(sine);
      const Indices indices = indices_of(x);
      for (int64_t i = 0; i < x.count; ++i) {
        const Scalar first = sparse[i], second = dense[indices[i]];
        sparse.set(i, c * first + s * second);
        dense.set(indices[i], c * second - s * first);
      }
    });
  });
}

std::size_t backend::buffer_size(const Handle& /*handle*/, const SparseVector& /*x*/, const Dense& /*y*/) { return 0; }

void backend::dot(const Handle& handle, bool conjugates_x, const SparseVector& x, const Dense& y, void* result,
                  void* /*buffer*/) {
  deliver(handle, [=] {
    with_scalar(x.type, [&]<class Scalar> {
      // A long sum in float, taken in order, would be far less precise than a GPU's tree.
      using Wide = std::conditional_t<std::is_floating_point_v<Scalar>, double, std::complex<double>>;
      const Values<Scalar> sparse{x.values, x.type}, dense{y.values, y.type};
      const Indices indices = indices_of(x);
      Wide sum = 0;
      for (int64_t i = 0; i < x.count; ++i)
        sum += Wide(conjugates_x ? conjugate(sparse[i]) : sparse[i]) * Wide(dense[indices[i]]);
      *static_cast<Scalar*>(result) = Scalar(sum);
    });
  });
}

int64_t backend::count_nonzeros(const Handle& handle, const Dense& source, const Sparse& target, void* /*buffer*/) {
  int64_t count = 0;
  run_now(handle, [&] { each_nonzero(source, target, [&](int64_t, int64_t, int64_t) { ++count; }); });
  return count;
}

void backend::fill_nonzeros(const Handle& handle, const Dense& source, const Sparse& target, void* /*buffer*/) {
  submit(handle, [=] {
    const Cells from(source.values, source.type), to(target.values, target.type);
    const Places places(source);
    each_nonzero(source, target, [&](int64_t i, int64_t row, int64_t column) {
      // The matrix has changed since it was counted.
      if (i >= target.count) return;
      if (target.format == CUSPARSE_FORMAT_COO) outer_of(target).set(i, row);
      inner_of(target).set(i, column);
      to.copy(i, from, places(row, column));
    });
  });
}

void backend::expand(const Handle& handle, const Sparse& source, const Dense& target) {
  submit(handle, [=] {
    const Cells from(source.values, source.type), to(target.values, target.type);
    const bool has_rows = target.order == CUSPARSE_ORDER_ROW;
    for (int64_t line = 0; line < (has_rows ? target.height : target.width); ++line) {
      to.clear(line * target.pitch, has_rows ? target.width : target.height);
    }
    const Places places(target);
    each_element(source, [&](int64_t i, int64_t row, int64_t column) { to.copy(places(row, column), from, i); });
  });
}

}  // namespace cuferry::libraries::sparse
