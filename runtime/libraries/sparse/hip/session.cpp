#include "runtime/libraries/sparse/hip/session.hpp"

#include <utility>
#include <vector>

namespace cuferry::libraries::sparse {
namespace {

const HipLibrary& hipsparse() {
  static const HipLibrary library("hipsparse", "cuSPARSE");
  require(bool(library), CUSPARSE_STATUS_NOT_INITIALIZED);
  return library;
}

template <class... Arguments>
void call_hip_runtime(const char* name, Arguments... arguments) {
  static const HipLibrary runtime("amdhip64", "cuSPARSE");
  const auto function = runtime.find<int(Arguments...)>(name);
  require(function && function(arguments...) == 0, CUSPARSE_STATUS_EXECUTION_FAILED);
}

void copy_and_wait(const Handle& handle, const void* target, const void* source, std::size_t bytes,
                   cudaMemcpyKind kind) {
  if (bytes == 0) return;
  Session::run(handle, [&](Session& session) {
    session.copy(target, source, bytes, kind);
    session.wait();
  });
}

}  // namespace

void* find_in_hipsparse(const std::string& name) { return hipsparse().find<void>(("hipsparse" + name).c_str()); }

Object own(void* object, const char* destroyer) {
  const auto function = reinterpret_cast<int (*)(void*)>(find_in_hipsparse(destroyer));
  support(function != nullptr);
  return {object, function};
}

Object describe(const Sparse& a) {
  support(is_standard(a.type));
  if (a.format == CUSPARSE_FORMAT_COO) {
    return make_object("CreateCoo", "DestroySpMat", a.height, a.width, a.count, a.outer, a.inner, a.values,
                       a.inner_type, a.base, a.type);
  }
  return make_object("CreateCsr", "DestroySpMat", a.height, a.width, a.count, a.outer, a.inner, a.values, a.outer_type,
                     a.inner_type, a.base, a.type);
}

Object describe(const SparseVector& x) {
  support(is_standard(x.type));
  return make_object("CreateSpVec", "DestroySpVec", x.size, x.count, x.indices, x.values, x.index_type, x.base, x.type);
}

Session::Session() : handle_(make_object("Create", "Destroy")) { hip("GetVersion", handle_.get(), &version_); }

void* Session::handle(bool points_at_device) const {
  hip("SetPointerMode", handle_.get(), points_at_device ? CUSPARSE_POINTER_MODE_DEVICE : CUSPARSE_POINTER_MODE_HOST);
  return handle_.get();
}

void Session::ask(const Handle& handle, const Work& work) {
  const std::scoped_lock lock(handle.session->mutex_);
  work(*handle.session);
}

void Session::submit(const Handle& handle, Work work) {
  const auto in_stream = [session = handle.session, work = std::move(work)](ihipStream_t* stream) {
    const std::scoped_lock lock(session->mutex_);
    if (std::exchange(session->is_used_, true) && stream != session->stream_) order_streams(session->stream_, stream);
    hip("SetStream", session->handle_.get(), session->stream_ = stream);
    work(*session);
  };
  require(submit_to_hip(handle.stream, in_stream) == cudaSuccess, CUSPARSE_STATUS_EXECUTION_FAILED);
}

void Session::run(const Handle& handle, const Work& work) {
  const auto pending = std::make_shared<const Work*>(&work);
  submit(handle, [pending](Session& session) {
    if (const Work* now = std::exchange(*pending, nullptr)) (*now)(session);
  });
  require(std::exchange(*pending, nullptr) == nullptr, CUSPARSE_STATUS_EXECUTION_FAILED);
}

Object Session::describe(const Dense& matrix, bool is_vector) const {
  support(is_standard(matrix.type));
  if (is_vector) return make_object("CreateDnVec", "DestroyDnVec", matrix.height, matrix.values, matrix.type);
  // Before hipSPARSE 3.0, which came with ROCm 6.
  const int order = matrix.order == CUSPARSE_ORDER_ROW && version_ < 300000 ? 0 : int{matrix.order};
  return make_object("CreateDnMat", "DestroyDnMat", matrix.height, matrix.width, matrix.pitch, matrix.values,
                     matrix.type, order);
}

void* Session::describe(const cusparseMatDescr& kind) {
  Object& description = descriptions_[{int{kind.type}, int{kind.fill_mode}, int{kind.diagonal}, int{kind.base}}];
  if (description) return description.get();
  const Object made = make_object("CreateMatDescr", "DestroyMatDescr");
  hip("SetMatType", made.get(), kind.type);
  hip("SetMatFillMode", made.get(), kind.fill_mode);
  hip("SetMatDiagType", made.get(), kind.diagonal);
  hip("SetMatIndexBase", made.get(), kind.base);
  description = made;
  return description.get();
}

void Session::copy(const void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) const {
  call_hip_runtime("hipMemcpyAsync", target, source, bytes, kind, stream_);
}

void Session::clear(const void* target, std::size_t bytes) const {
  call_hip_runtime("hipMemsetAsync", target, 0, bytes, stream_);
}

void Session::wait() const { call_hip_runtime("hipStreamSynchronize", stream_); }

void Session::write_empty_offsets(const void* offsets, cusparseIndexType_t type, int64_t lines, int base) const {
  if (!offsets) return;
  const std::size_t bytes = (lines + 1) * size_of(type);
  if (base == 0) return clear(offsets, bytes);
  const std::vector<int64_t> ones(lines + 1, type == CUSPARSE_INDEX_64I ? 1 : (int64_t{1} << 32) + 1);
  copy(offsets, ones.data(), bytes, cudaMemcpyHostToDevice);
  wait();
}

std::shared_ptr<Session> backend::make_session() {
  std::shared_ptr<Session> session;
  // A handle belongs to the device that is HIP's current one, which it is while work is submitted.
  const cudaError_t error = submit_to_hip(nullptr, [&](ihipStream_t*) { session = std::make_shared<Session>(); });
  require(error == cudaSuccess, CUSPARSE_STATUS_NOT_INITIALIZED);
  return session;
}

void backend::copy(const Handle& handle, const void* target, const void* source, std::size_t bytes) {
  if (bytes == 0) return;
  Session::submit(handle, [=](Session& session) { session.copy(target, source, bytes, cudaMemcpyDeviceToDevice); });
}

void backend::download(const Handle& handle, void* target, const void* source, std::size_t bytes) {
  copy_and_wait(handle, target, source, bytes, cudaMemcpyDeviceToHost);
}

void backend::upload(const Handle& handle, const void* target, const void* source, std::size_t bytes) {
  copy_and_wait(handle, target, source, bytes, cudaMemcpyHostToDevice);
}

}  // namespace cuferry::libraries::sparse
