// cuSOLVER over hipSOLVER's hipsolverDn functions, which have cuSOLVER's names and parameters, and other numbers for
// the options. Every form goes to the 32-bit function, since older versions have no other. The numbers and signatures
// are those of ROCm 5.4 to 6.3.
#include <atomic>
#include <bit>
#include <mutex>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/hip_streams.hpp"
#include "runtime/libraries/solver/backend.hpp"

namespace cuferry::libraries::solver {
namespace {

using enum Role;
using Words = std::vector<Word>;

const HipLibrary& hipsolver() {
  static const HipLibrary library("hipsolver", "cuSOLVER");
  return library;
}

// Words beyond a function's own are ignored. Real numbers have registers of their own, so their places do not matter.
template <class... Reals>
int call_with(void* function, const Words& arguments, Reals... reals) {
  std::array<Word, 24> words{};
  std::ranges::copy(arguments, words.begin());
  return std::apply(
      [&](auto... word) { return reinterpret_cast<int (*)(Reals..., decltype(word)...)>(function)(reals..., word...); },
      words);
}

template <class... Reals>
void call_hipsolver(const std::string& name, const Words& arguments, Reals... reals) {
  void* function = hipsolver().find<void>(("hipsolverDn" + name).c_str());
  support(function != nullptr);
  constexpr cusolverStatus_t statuses[] = {
      CUSOLVER_STATUS_SUCCESS,         CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_ALLOC_FAILED,
      CUSOLVER_STATUS_INVALID_VALUE,   CUSOLVER_STATUS_MAPPING_ERROR,   CUSOLVER_STATUS_EXECUTION_FAILED,
      CUSOLVER_STATUS_INTERNAL_ERROR,  CUSOLVER_STATUS_NOT_SUPPORTED,   CUSOLVER_STATUS_ARCH_MISMATCH,
      CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_INVALID_VALUE};
  const unsigned status = call_with(function, arguments, reals...);
  require(status == 0, status < std::size(statuses) ? statuses[status] : CUSOLVER_STATUS_INTERNAL_ERROR);
}

void call_runtime(const char* name, const Words& arguments,
                  cusolverStatus_t failure = CUSOLVER_STATUS_EXECUTION_FAILED) {
  static const HipLibrary runtime("amdhip64", "cuSOLVER");
  void* function = runtime.find<void>(name);
  require(function && call_with(function, arguments) == 0, failure);
}

void copy_and_wait(Word stream, void* to, const void* from, std::size_t size) {
  call_runtime("hipMemcpyAsync", {Word(to), Word(from), Word(size), cudaMemcpyDefault, stream});
  call_runtime("hipStreamSynchronize", {stream});
}

void copy_rows(Word stream, Word to, Word to_pitch, Word from, Word from_pitch, Word width, Word height) {
  if (width > 0 && height > 0)
    call_runtime("hipMemcpy2DAsync", {to, to_pitch, from, from_pitch, width, height, cudaMemcpyDeviceToDevice, stream});
}

struct Signature {
  Routine routine;
  const char* name;
  std::vector<Role> roles;  // after the handle, and without vl and vu
};

const Signature& signature_of(Routine routine) {
  using enum Routine;
  static const Signature all[] = {
      {potrf, "potrf", {uplo, n, A, lda, work, lwork, info}},
      {potrfBatched, "potrfBatched", {uplo, n, A, lda, info, batchSize}},
      {potrs, "potrs", {uplo, n, nrhs, A, lda, B, ldb, info}},
      {potrsBatched, "potrsBatched", {uplo, n, nrhs, A, lda, B, ldb, info, batchSize}},
      {potri, "potri", {uplo, n, A, lda, work, lwork, info}},
      {getrf, "getrf", {m, n, A, lda, work, ipiv, info}},
      {getrs, "getrs", {trans, n, nrhs, A, lda, ipiv, B, ldb, info}},
      {gesv, "gesv", {n, nrhs, A, lda, ipiv, B, ldb, X, ldx, work, lwork, iter, info}},
      {sytrf, "sytrf", {uplo, n, A, lda, ipiv, work, lwork, info}},
      {geqrf, "geqrf", {m, n, A, lda, tau, work, lwork, info}},
      {orgqr, "orgqr", {m, n, k, A, lda, tau, work, lwork, info}},
      {ormqr, "ormqr", {side, trans, m, n, k, A, lda, tau, C, ldc, work, lwork, info}},
      {gels, "gels", {m, n, nrhs, A, lda, B, ldb, X, ldx, work, lwork, iter, info}},
      {gebrd, "gebrd", {m, n, A, lda, D, E, tauq, taup, work, lwork, info}},
      {orgbr, "orgbr", {side, m, n, k, A, lda, tau, work, lwork, info}},
      {sytrd, "sytrd", {uplo, n, A, lda, D, E, tau, work, lwork, info}},
      {orgtr, "orgtr", {uplo, n, A, lda, tau, work, lwork, info}},
      {ormtr, "ormtr", {side, uplo, trans, m, n, A, lda, tau, C, ldc, work, lwork, info}},
      {syevd, "syevd", {jobz, uplo, n, A, lda, W, work, lwork, info}},
      {syevdx, "syevdx", {jobz, range, uplo, n, A, lda, il, iu, meig, W, work, lwork, info}},
      {syevj, "syevj", {jobz, uplo, n, A, lda, W, work, lwork, info, jacobi}},
      {syevjBatched, "syevjBatched", {jobz, uplo, n, A, lda, W, work, lwork, info, jacobi, batchSize}},
      {sygvd, "sygvd", {itype, jobz, uplo, n, A, lda, B, ldb, W, work, lwork, info}},
      {sygvdx, "sygvdx", {itype, jobz, range, uplo, n, A, lda, B, ldb, il, iu, meig, W, work, lwork, info}},
      {sygvj, "sygvj", {itype, jobz, uplo, n, A, lda, B, ldb, W, work, lwork, info, jacobi}},
      {gesvd, "gesvd", {jobu, jobv, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, rwork, info}},
      {gesvdj, "gesvdj", {jobz, econ, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, info, jacobi}},
      {gesvdjBatched, "gesvdjBatched", {jobz, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, info, jacobi, batchSize}},
      {gesvda, "gesvdaStridedBatched", {jobz, k,       m, n,   A,       lda,  strideA, S,    strideS,   U,
                                        ldu,  strideU, V, ldv, strideV, work, lwork,   info, residuals, batchSize}},
  };
  const auto* found = std::ranges::find(all, routine, &Signature::routine);
  support(found != std::end(all));
  return *found;
}

std::string hipsolver_name(const Call& call) {
  using enum Routine;
  const std::string name = signature_of(call.routine).name;
  const bool has_twin = name.starts_with("or") || (name.starts_with("sy") && !call.is(sytrf));
  const char letter = (is_complex(call.type) ? "CZ" : "SD")[real_type(call.type) == CUDA_R_64F];
  return std::string(call.is(gesv, gels) ? 2 : 1, letter) + (has_twin ? call.twin(name) : name);
}

Word word_of(const Call& call, Role role) {
  const Word value = call[role];
  switch (role) {
    case uplo:
      return value == CUBLAS_FILL_MODE_UPPER ? 121 : 122;
    case side:
      return 141 + value;
    case trans:
      return 111 + value;
    case jobz:
      return 201 + value;
    case itype:
      return 210 + value;
    case range:
      return value == CUSOLVER_EIG_RANGE_ALL ? 221 : value == CUSOLVER_EIG_RANGE_V ? 222 : 223;
    case meig:
      return Word(call.found.get());
    case iter:
    case residuals:
      // hipSOLVER ignores them, and the caller's variables may be gone when a graph runs.
      return 0;
    default:
      // With no workspace, hipSOLVER keeps one in its handle.
      return is_workspace(role) ? 0 : is_leading_dimension(role) ? std::max<Word>(1, value) : value;
  }
}

}  // namespace

struct JacobiState {
  explicit JacobiState(bool is_svd)
      : object(is_svd ? "GesvdjInfo" : "SyevjInfo"), prefix(is_svd ? "Xgesvdj" : "Xsyevj") {
    call_hipsolver("Create" + object, {Word(&handle)});
  }
  JacobiState(const JacobiState&) = delete;
  ~JacobiState() {
    entry([&] { call_hipsolver("Destroy" + object, {handle}); });
  }

  Word configure(const Jacobi& settings) const {
    call_hipsolver(prefix + "SetTolerance", {handle}, settings.tolerance);
    call_hipsolver(prefix + "SetMaxSweeps", {handle, settings.most_sweeps});
    call_hipsolver(prefix + "SetSortEig", {handle, settings.sorts});
    return handle;
  }

  std::string object, prefix;
  Word handle = 0;
};

struct Session {
  Session() { call_hipsolver("Create", {Word(&handle)}); }
  Session(const Session&) = delete;
  ~Session() {
    entry([&] {
      call_hipsolver("Destroy", {handle});
      if (memory) call_runtime("hipFree", {memory});
    });
  }

  void use(Word stream) {
    // A graph of HIP's would keep the address of a workspace that a later call may move.
    int capture = 0;
    call_runtime("hipStreamIsCapturing", {stream, Word(&capture)});
    support(capture == 0);
    // All calls share the workspace, and the last stream may have been destroyed.
    if (is_used && stream != last_stream) call_runtime("hipDeviceSynchronize", {});
    is_used = true;
    last_stream = stream;
    call_hipsolver("SetStream", {handle, stream});
  }

  // Device memory that is the caller's until the next call. hipFree waits for the device.
  Word scratch(Word size) {
    if (size <= capacity) return memory;
    capacity = 0;
    if (memory) call_runtime("hipFree", {std::exchange(memory, 0)});
    call_runtime("hipMalloc", {Word(&memory), size}, CUSOLVER_STATUS_ALLOC_FAILED);
    capacity = size;
    return memory;
  }

  Word handle = 0, last_stream = 0, memory = 0, capacity = 0;
  bool is_used = false;
  std::mutex mutex;
};

namespace {

// Gives hipSOLVER arrays of ours: 32-bit pivots, an `info`, and a copy of a matrix that cuSOLVER keeps and it
// overwrites.
void substitute_arrays(Word stream, Call& call) {
  using enum Routine;
  const bool copies_a = call.is(gesv, gels, gesvda);
  const bool needs_pivots = !call[ipiv] && (call[ipiv64] || call.is(getrs, gesv));
  if (!copies_a && !needs_pivots && call[info]) return;
  const Word size = size_of(call.type), pivots = std::min(call[m], call[n]), column = call[m] * size;
  const Word matrices = copies_a ? column * call[n] * call[batchSize] : 0;
  const Word memory = call.context.session->scratch(matrices + 4 * (pivots + call[batchSize]));
  if (copies_a) {
    for (Word i = 0; i < call[batchSize]; ++i)
      copy_rows(stream, memory + i * column * call[n], column, call[A] + i * call[strideA] * size, call[lda] * size,
                column, call[n]);
    call[A] = memory;
    call[lda] = call[m];
    call[strideA] = call[m] * call[n];
  }
  if (!call[info]) call[info] = memory + matrices + 4 * pivots;
  if (!needs_pivots) return;
  call[ipiv] = memory + matrices;
  if (!call.is(getrs)) return;
  if (call[ipiv64]) return copy_rows(stream, call[ipiv], 4, call[ipiv64], 8, 4, pivots);
  std::vector<int> in_order(pivots);
  std::iota(in_order.begin(), in_order.end(), 1);
  copy_and_wait(stream, call.pointer(ipiv), in_order.data(), 4 * pivots);
}

void execute(Word stream, Call call) {
  Session& session = *call.context.session;
  const std::lock_guard lock(session.mutex);
  session.use(stream);
  Word single_info = 0;
  // hipSOLVER clears an `info` for each member, where cuSOLVER has one in all.
  if (call.is(Routine::potrsBatched)) single_info = std::exchange(call[info], 0);
  substitute_arrays(stream, call);
  if (call.jacobi.state) call[jacobi] = call.jacobi.state->configure(call.jacobi);

  Words words{session.handle};
  for (const Role role : signature_of(call.routine).roles) words.push_back(word_of(call, role));
  const auto lower = std::bit_cast<double>(call[vl]), upper = std::bit_cast<double>(call[vu]);
  if (real_type(call.type) == CUDA_R_64F)
    call_hipsolver(hipsolver_name(call), words, lower, upper);
  else
    call_hipsolver(hipsolver_name(call), words, float(lower), float(upper));

  if (single_info) call_runtime("hipMemsetAsync", {single_info, 0, 4, stream});
  if (call.is(Routine::getrf) && call[ipiv64]) {
    const Word pivots = std::min(call[m], call[n]);
    call_runtime("hipMemsetAsync", {call[ipiv64], 0, 8 * pivots, stream});
    copy_rows(stream, call[ipiv64], 8, call[ipiv], 4, 4, pivots);
  }
}

void submit(cudaStream_t stream, std::function<void(ihipStream_t*)> work) {
  require(submit_to_hip(stream, std::move(work)) == cudaSuccess, CUSOLVER_STATUS_EXECUTION_FAILED);
}

// Waits for the stream, and runs work that touches the caller's variables, which a graph must not do later.
void after(cudaStream_t stream, const std::function<void(Word)>& work) {
  const auto is_over = std::make_shared<std::atomic<bool>>(false);
  submit(stream, [is_over, &work](ihipStream_t* own) {
    require(!is_over->exchange(true), CUSOLVER_STATUS_EXECUTION_FAILED);
    call_runtime("hipStreamSynchronize", {Word(own)});
    work(Word(own));
  });
  require(is_over->exchange(true), CUSOLVER_STATUS_EXECUTION_FAILED);
}

}  // namespace

namespace backend {

std::shared_ptr<Session> open() {
  std::shared_ptr<Session> session;
  // By then the HIP runtime is loaded, and the device is current in it.
  const cudaError_t error = submit_to_hip(nullptr, [&](ihipStream_t*) {
    require(bool(hipsolver()), CUSOLVER_STATUS_NOT_INITIALIZED);
    session = std::make_shared<Session>();
  });
  require(error == cudaSuccess, CUSOLVER_STATUS_NOT_INITIALIZED);
  return session;
}

void run(const Call& call) {
  support(!call.is(Routine::sytrf) || call[ipiv]);
  submit(call.context.stream, [call](ihipStream_t* own) { execute(Word(own), call); });
}

void set_info(cudaStream_t stream, int* info, int value) {
  submit(stream,
         [info, value](ihipStream_t* own) { call_runtime("hipMemsetD32Async", {Word(info), value, 1, Word(own)}); });
}

void wait(cudaStream_t stream) {
  after(stream, [](Word) {});
}

void read(cudaStream_t stream, void* to, const void* from, std::size_t size) {
  after(stream, [&](Word own) { copy_and_wait(own, to, from, size); });
}

std::shared_ptr<JacobiState> open_jacobi(bool is_svd) { return std::make_shared<JacobiState>(is_svd); }

Convergence convergence(const cusolverDnContext& context, const JacobiState& state) {
  Convergence result;
  after(context.stream, [&](Word) {
    call_hipsolver(state.prefix + "GetSweeps", {context.session->handle, state.handle, Word(&result.sweeps)});
    call_hipsolver(state.prefix + "GetResidual", {context.session->handle, state.handle, Word(&result.residual)});
  });
  return result;
}

}  // namespace backend
}  // namespace cuferry::libraries::solver
