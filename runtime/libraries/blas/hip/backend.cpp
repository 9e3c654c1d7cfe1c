// cuBLAS over hipBLAS, whose routines have the same names and parameters, and other numbers for the options.
// The numbers and signatures are those of hipblas.h in ROCm 4.5 to 7.
#include "runtime/libraries/blas/backend.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>

#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/hip_streams.hpp"

namespace cuferry::libraries::blas {
namespace {

using Words = std::vector<Word>;

const HipLibrary& hipblas() {
  static const HipLibrary library("hipblas", "cuBLAS");
  return library;
}

// ROCm 6 gave trmm an output matrix, stopped packing 8-bit integers, and took CUDA's numbers for data types. Its
// routines that take those end in _v2; ROCm 7 dropped the older ones, and the ending.
bool is_rocm_6() {
  static const bool is_recent = hipblas().has("hipblasGemmExWithFlags");
  return is_recent;
}

// Every parameter is an integer or a pointer, and words beyond a function's own are ignored.
int call(void* function, const Words& arguments) {
  std::array<Word, 24> words{};
  std::ranges::copy(arguments, words.begin());
  return std::apply([&](auto... word) { return reinterpret_cast<int (*)(decltype(word)...)>(function)(word...); },
                    words);
}

void call_hipblas(const std::string& name, const Words& arguments) {
  std::string symbol = "hipblas" + name;
  if (name.ends_with("Ex") && hipblas().has((symbol + "_v2").c_str())) symbol += "_v2";
  void* function = hipblas().find<void>(symbol.c_str());
  support(function != nullptr);
  constexpr cublasStatus_t statuses[] = {
      CUBLAS_STATUS_SUCCESS,         CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED,
      CUBLAS_STATUS_INVALID_VALUE,   CUBLAS_STATUS_MAPPING_ERROR,   CUBLAS_STATUS_EXECUTION_FAILED,
      CUBLAS_STATUS_INTERNAL_ERROR,  CUBLAS_STATUS_NOT_SUPPORTED,   CUBLAS_STATUS_ARCH_MISMATCH,
      CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_INVALID_VALUE};
  const unsigned status = call(function, arguments);
  require(status == 0, status < std::size(statuses) ? statuses[status] : CUBLAS_STATUS_INTERNAL_ERROR);
}

const HipLibrary& hip_runtime() {
  static const HipLibrary library("amdhip64", "cuBLAS");
  return library;
}

void call_runtime(const char* name, const Words& arguments) {
  void* function = hip_runtime().find<void>(name);
  require(function && call(function, arguments) == 0, CUBLAS_STATUS_MAPPING_ERROR);
}

void copy_in(ihipStream_t* stream, const backend::Copy& copy) {
  const auto [to, to_pitch, from, from_pitch, width, height] = copy;
  if (height == 1)
    return call_runtime("hipMemcpyAsync", {Word(to), Word(from), Word(width), cudaMemcpyDefault, Word(stream)});
  call_runtime("hipMemcpy2DAsync", {Word(to), Word(to_pitch), Word(from), Word(from_pitch), Word(width), Word(height),
                                    cudaMemcpyDefault, Word(stream)});
}

Word number_of(cublasOperation_t operation) { return 111 + operation; }

Word number_of(cudaDataType type) {
  if (is_rocm_6()) return type;
  constexpr std::pair<cudaDataType, Word> numbers[] = {{CUDA_R_16F, 150}, {CUDA_R_32F, 151}, {CUDA_R_64F, 152},
                                                       {CUDA_C_32F, 154}, {CUDA_C_64F, 155}, {CUDA_R_16BF, 168}};
  const auto* found = std::ranges::find(numbers, type, &std::pair<cudaDataType, Word>::first);
  support(found != std::end(numbers));
  return found->second;
}

Word word_of(const Argument& argument) {
  switch (argument.kind) {
    case Kind::operation:
      return number_of(cublasOperation_t(argument.word));
    case Kind::fill:
      return argument.word == CUBLAS_FILL_MODE_UPPER ? 121 : 122;
    case Kind::diagonal:
      return 131 + argument.word;
    case Kind::side:
      return 141 + argument.word;
    case Kind::data_type:
      return number_of(cudaDataType(argument.word));
    default:
      return argument.get();
  }
}

}  // namespace

// A handle of hipBLAS has one workspace, where one of cuBLAS may have work in several streams. So each stream gets its
// own.
struct Session {
  Session() { add_handle(); }
  Session(const Session&) = delete;
  ~Session() {
    for (const Handle& handle : handles_) entry([&] { call_hipblas("Destroy", {handle.address}); });
  }

  // `arguments` start with room for the handle.
  void run(ihipStream_t* stream, bool scalars_are_on_host, const std::string& name, Words arguments) {
    // cuBLASLt's handles and graphs are used from several threads at once.
    const std::lock_guard lock(mutex_);
    const Word handle = handle_for(stream);
    call_hipblas("SetStream", {handle, Word(stream)});
    call_hipblas("SetPointerMode", {handle, scalars_are_on_host ? 0 : 1});
    arguments.front() = handle;
    call_hipblas(name, arguments);
  }

 private:
  struct Handle {
    Word address;
    std::optional<ihipStream_t*> stream;
  };

  // A workspace has tens of megabytes. Further streams take turns.
  static constexpr std::size_t most_handles = 8;

  void add_handle() {
    Word address = 0;
    call_hipblas("Create", {Word(&address)});
    handles_.push_back({address, std::nullopt});
  }

  // The stream may be capturing, when HIP forbids allocations unless the thread's mode is relaxed.
  void add_handle_during_work() {
    constexpr const char* exchange = "hipThreadExchangeStreamCaptureMode";
    if (!hip_runtime().has(exchange)) return add_handle();
    int mode = cudaStreamCaptureModeRelaxed;
    call_runtime(exchange, {Word(&mode)});
    const cublasStatus_t status = entry([&] { add_handle(); });
    call_runtime(exchange, {Word(&mode)});
    require(status == CUBLAS_STATUS_SUCCESS, status);
  }

  Word handle_for(ihipStream_t* stream) {
    auto found = std::ranges::find(handles_, stream, &Handle::stream);
    if (found == handles_.end()) {
      if (handles_.back().stream && handles_.size() < most_handles) add_handle_during_work();
      found = std::prev(handles_.end());
      if (const auto earlier = std::exchange(found->stream, stream)) order_streams(*earlier, stream);
    }
    handles_.splice(handles_.begin(), handles_, found);
    return found->address;
  }

  std::mutex mutex_;
  std::list<Handle> handles_;  // the one that was used last comes first
};

namespace {

void submit(cudaStream_t stream, std::function<void(ihipStream_t*)> work) {
  require(submit_to_hip(stream, std::move(work)) == cudaSuccess, CUBLAS_STATUS_EXECUTION_FAILED);
}

// For work that touches the caller's variables, which a graph must not do later.
void submit_now(cudaStream_t stream, const std::function<void(ihipStream_t*)>& work) {
  const auto is_over = std::make_shared<std::atomic<bool>>(false);
  const cudaError_t error = submit_to_hip(stream, [is_over, &work](ihipStream_t* own) {
    require(!is_over->exchange(true), CUBLAS_STATUS_EXECUTION_FAILED);
    work(own);
  });
  require(is_over->exchange(true) && error == cudaSuccess, CUBLAS_STATUS_EXECUTION_FAILED);
}

// The older trmm overwrites its one matrix. `words` end with m, n, alpha, A, lda, B, ldb, C and ldc.
void make_in_place(ihipStream_t* stream, Words& words, std::size_t size) {
  const auto last = [&](int back) -> Word& { return words.end()[-back]; };
  if (last(4) != last(2)) {
    copy_in(stream, {from_word<void*>(last(2)), last(1) * size, from_word<void*>(last(4)), last(3) * size,
                     last(9) * size, std::size_t(last(8))});
  }
  words.erase(words.end() - 4, words.end() - 2);
}

void execute(ihipStream_t* stream, const Call& call) {
  std::string name = call.routine.name;
  Words words{0};
  for (const Argument& argument : call.arguments) words.push_back(word_of(argument));
  if (name.ends_with("trmm") && !is_rocm_6()) make_in_place(stream, words, size_of(call.routine.type));
  // Only these write an index; the others' sizes are known to fit an int.
  if (name.starts_with('I') && call.routine.index_size == 8) name += "_64";
  call.context.session->run(stream, call.context.pointer_mode == CUBLAS_POINTER_MODE_HOST, name, std::move(words));
}

// Puts C, or else the bias, into each member of D, to which gemm then adds.
void prepare_result(ihipStream_t* stream, const Product& p) {
  const std::size_t size = size_of(p.d.type), width = p.m * size, pitch = p.d.ld * size, n = p.n;
  const bool copies_c =
      p.c.data != p.d.data && p.c.data && !(p.beta.is_copy && is_zero(p.beta.pointer(), p.scale_type));
  for (int i = 0; i < p.count && (copies_c || p.has(adds_bias)); ++i) {
    if (copies_c) {
      copy_in(stream, {p.d.member(i), pitch, p.c.member(i), p.c.ld * size, width, n});
      continue;
    }
    copy_in(stream, {p.d.member(i), pitch, p.bias.member(i), width, width, 1});
    for (std::size_t done = 1; done < n; done *= 2)
      copy_in(stream, {p.d.column(i, Word(done)), pitch, p.d.member(i), pitch, width, std::min(done, n - done)});
  }
}

Word compute_type_of(const Product& product) {
  if (!is_rocm_6()) return number_of(product.scale_type);
  const cudaDataType precision = product.precision;
  return precision == CUDA_R_16F ? 0 : precision == CUDA_R_32F ? 2 : precision == CUDA_R_64F ? 7 : 9;
}

void execute(ihipStream_t* stream, Session& session, const Product& p) {
  prepare_result(stream, p);
  const bool is_ex = !is_standard(p.a.type), is_strided = !p.a.is_list && p.count > 1;
  static constexpr float one = 1;
  static constexpr double wide_one = 1;
  const void* beta = !p.has(adds_bias)            ? p.beta.pointer()
                     : p.scale_type == CUDA_R_32F ? &one
                                                  : static_cast<const void*>(&wide_one);
  Words words{0, number_of(p.transa), number_of(p.transb), p.m, p.n, p.k, p.alpha.get()};
  for (const Matrix* matrix : {&p.a, &p.b, &p.d}) {
    if (matrix == &p.d) words.push_back(Word(beta));
    words.push_back(Word(matrix->data));
    if (is_ex) words.push_back(number_of(matrix->type));
    words.push_back(matrix->ld);
    if (is_strided) words.push_back(matrix->stride);
  }
  if (p.a.is_list || is_strided) words.push_back(p.count);
  constexpr Word default_algorithm = 160;
  if (is_ex) words.insert(words.end(), {compute_type_of(p), default_algorithm});
  const std::string batching = p.a.is_list ? "Batched" : is_strided ? "StridedBatched" : "";
  const char letter = (is_complex(p.a.type) ? "CZ" : "SD")[p.precision == CUDA_R_64F];
  session.run(stream, p.alpha.is_copy, is_ex ? "Gemm" + batching + "Ex" : letter + ("gemm" + batching),
              std::move(words));
}

}  // namespace

namespace backend {

std::shared_ptr<Session> open() {
  std::shared_ptr<Session> session;
  // By then the HIP runtime is loaded, and the device is current in it.
  const cudaError_t error = submit_to_hip(nullptr, [&](ihipStream_t*) {
    require(bool(hipblas()), CUBLAS_STATUS_NOT_INITIALIZED);
    session = std::make_shared<Session>();
  });
  require(error == cudaSuccess, CUBLAS_STATUS_NOT_INITIALIZED);
  return session;
}

void finish() {
  entry([] { submit_now(nullptr, [](ihipStream_t*) { call_runtime("hipDeviceSynchronize", {}); }); });
}

void run(const Call& call) {
  if (call.has_host_result())
    submit_now(call.context.stream, [&](ihipStream_t* stream) { execute(stream, call); });
  else
    submit(call.context.stream, [call](ihipStream_t* stream) { execute(stream, call); });
}

bool can_multiply(const Product& product) {
  if (product.a.type == CUDA_R_8I) return is_rocm_6() && product.d.type == CUDA_R_32I && product.is_plain();
  if (product.epilogue != CUBLASLT_EPILOGUE_BIAS) return product.is_plain();
  return !product.alpha_by_row && !is_fp8(product.a.type) && product.bias.type == product.d.type &&
         product.scale_type != CUDA_R_16F;
}

void multiply(const std::shared_ptr<Session>& session, cudaStream_t stream, const Product& product) {
  // The bias takes C's place.
  support(!product.has(adds_bias) || (product.beta.is_copy && is_zero(product.beta.pointer(), product.scale_type)));
  submit(stream, [session, product](ihipStream_t* own) { execute(own, *session, product); });
}

void copy(const Copy& copy, cudaStream_t stream, bool waits) {
  const cudaError_t error = submit_to_hip(stream, [copy, waits](ihipStream_t* own) {
    copy_in(own, copy);
    if (waits) call_runtime("hipStreamSynchronize", {Word(own)});
  });
  require(error == cudaSuccess, CUBLAS_STATUS_MAPPING_ERROR);
}

}  // namespace backend
}  // namespace cuferry::libraries::blas
