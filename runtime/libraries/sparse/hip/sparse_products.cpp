// Products of two sparse matrices, by hipSPARSE's csrgemm2. Its SpGEMM has other stages than cuSPARSE's before
// ROCm 6.2, and there ignores beta or adds the result to itself.
#include <climits>

#include "runtime/libraries/sparse/hip/session.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// alpha * a * b + beta * d, with no beta and no d.
class Csrgemm {
 public:
  /// Asking for the size also tells the info which terms there are.
  Csrgemm(Session& session, const Sparse& a, const Sparse& b, const Sparse& c)
      : session_(session), a_(a), b_(b), c_(c), info_(make_object("CreateCsrgemm2Info", "DestroyCsrgemm2Info")) {
    const Factor alpha = one(c.type);
    hip(letter_of(c.type) + "csrgemm2_bufferSizeExt", session.handle(), int(a.height), int(b.width), int(a.width),
        alpha.address(), kind(a), int(a.count), a.outer, a.inner, kind(b), int(b.count), b.outer, b.inner, none,
        kind(c), 0, none, none, info_.get(), &size_);
  }

  std::size_t buffer_size() const { return size_; }

  int count(void* buffer) const {
    int total = 0;
    hip("Xcsrgemm2Nnz", session_.handle(), int(a_.height), int(b_.width), int(a_.width), kind(a_), int(a_.count),
        a_.outer, a_.inner, kind(b_), int(b_.count), b_.outer, b_.inner, kind(c_), 0, none, none, kind(c_), c_.outer,
        &total, info_.get(), buffer);
    session_.wait();
    return total;
  }

  void fill(const Factor& alpha, void* buffer) const {
    hip(letter_of(c_.type) + "csrgemm2", session_.handle(alpha), int(a_.height), int(b_.width), int(a_.width),
        alpha.address(), kind(a_), int(a_.count), a_.values, a_.outer, a_.inner, kind(b_), int(b_.count), b_.values,
        b_.outer, b_.inner, none, kind(c_), 0, none, none, none, kind(c_), c_.values, c_.outer, c_.inner, info_.get(),
        buffer);
  }

 private:
  static constexpr const void* none = nullptr;

  void* kind(const Sparse& matrix) const { return session_.describe({.base = matrix.base}); }

  Session& session_;
  const Sparse &a_, &b_, &c_;
  Object info_;
  std::size_t size_ = 0;
};

}  // namespace

std::size_t backend::buffer_size(const Handle& handle, const Sparse& a, const Sparse& b, const Sparse& c) {
  for (const Sparse* matrix : {&a, &b, &c}) {
    support(matrix->outer_type == CUSPARSE_INDEX_32I && matrix->inner_type == CUSPARSE_INDEX_32I);
    support(std::max({matrix->height, matrix->width, matrix->count}) < INT_MAX);
  }
  std::size_t size = 0;
  if (a.count != 0 && b.count != 0)
    Session::ask(handle, [&](Session& session) { size = Csrgemm(session, a, b, c).buffer_size(); });
  return size;
}

int64_t backend::count_product(const Handle& handle, const Sparse& a, const Sparse& b, const Sparse& c, void* buffer) {
  int count = 0;
  Session::run(handle, [&](Session& session) {
    if (a.count == 0 || b.count == 0) return session.write_empty_offsets(c.outer, c.outer_type, c.height, c.base);
    count = Csrgemm(session, a, b, c).count(buffer);
  });
  require(count >= 0, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  return count;
}

void backend::fill_product(const Handle& handle, const Factor& alpha, const Sparse& a, const Sparse& b, const Sparse& c,
                           void* buffer) {
  Session::submit(handle, [=](Session& session) { Csrgemm(session, a, b, c).fill(alpha, buffer); });
}

void backend::accumulate(const Handle& handle, const Dense& x, const Factor& beta, const Dense& y, void* buffer) {
  Session::submit(handle, [=](Session& session) {
    // Axpby takes both of its factors from one side.
    Factor known{nullptr, beta.copy};
    if (beta.on_device) {
      session.copy(known.copy.data(), beta.on_device, size_of(y.type), cudaMemcpyDeviceToHost);
      session.wait();
    }
    if (is_zero(known)) return session.copy(y.values, x.values, y.height * size_of(y.type), cudaMemcpyDeviceToDevice);
    hip("CreateIdentityPermutation", session.handle(), int(x.height), buffer);
    const Object all = describe(
        SparseVector{x.height, x.height, buffer, x.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, x.type});
    hip("Axpby", session.handle(), one(y.type).address(), all.get(), known.address(), session.describe(y, true).get());
  });
}

}  // namespace cuferry::libraries::sparse
