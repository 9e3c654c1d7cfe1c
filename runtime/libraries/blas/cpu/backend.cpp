// cuBLAS on the CPU: device memory is the host's, so a call becomes OpenBLAS's, as a step in the stream.
#include "runtime/libraries/blas/backend.hpp"

#include <algorithm>
#include <cctype>

#include <cuda_runtime_api.h>
#include "runtime/libraries/blas/cpu/openblas.hpp"
#include "runtime/libraries/blas/cpu/routines.hpp"
#include "runtime/libraries/common/host_work.hpp"

namespace cuferry::libraries::blas::backend {
namespace {

using namespace cpu;

// What Fortran gets the address of, for an argument that is no pointer.
union Cell {
  int number;
  char letter;
};

Cell cell_of(const Argument& argument) {
  switch (argument.kind) {
    case Kind::operation:
      return {.letter = letter_of(cublasOperation_t(argument.word))};
    case Kind::fill:
      return {.letter = letter_of(cublasFillMode_t(argument.word))};
    case Kind::diagonal:
      return {.letter = letter_of(cublasDiagType_t(argument.word))};
    case Kind::side:
      return {.letter = letter_of(cublasSideMode_t(argument.word))};
    default:
      return {.number = static_cast<int>(argument.word)};
  }
}

// A batched routine is the plain one for each member. Its last argument is their number.
void call_by_name(const Call& call) {
  std::string name = call.routine.name;
  const bool is_batched = name.ends_with("Batched");
  name.resize(std::min(name.find_first_of("SB", 1), name.size()));
  name[0] = static_cast<char>(std::tolower(name[0]));
  const Fortran routine(name);
  const auto arguments = std::span(call.arguments).first(call.arguments.size() - is_batched);
  Cell cells[Fortran::most_arguments];
  std::ranges::transform(arguments, cells, cell_of);
  for (Word member = 0; member < (is_batched ? call.arguments.back().word : 1); ++member) {
    const void* addresses[Fortran::most_arguments];
    std::size_t count = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Argument& argument = arguments[i];
      if (argument.kind == Kind::stride) {
        const void*& array = addresses[count - 2];
        array = static_cast<const char*>(array) + member * argument.word * Word(size_of(call.routine.type));
      } else if (argument.kind == Kind::arrays) {
        addresses[count++] = static_cast<const void* const*>(argument.pointer())[member];
      } else {
        addresses[count++] = argument.kind < Kind::array ? &cells[i] : argument.pointer();
      }
    }
    routine.call(std::span(addresses, count));
  }
}

void execute(const Call& call) {
  const InOpenBlas guard;
  for (const auto& routines : {vector_routines(), matrix_routines()}) {
    for (const Special& routine : routines) {
      if (std::string_view(call.routine.name).ends_with(routine.ending)) return routine.run(call);
    }
  }
  call_by_name(call);
}

void check_started(cudaError_t error) { require(error == cudaSuccess, CUBLAS_STATUS_EXECUTION_FAILED); }

}  // namespace

std::shared_ptr<Session> open() {
  require(load_openblas(), CUBLAS_STATUS_NOT_INITIALIZED);
  return nullptr;
}

void finish() { cudaDeviceSynchronize(); }

void run(const Call& call) {
  if (call.has_host_result())
    check_started(run_after(call.context.stream, [&] { execute(call); }));
  else
    check_started(enqueue(call.context.stream, [call] { execute(call); }));
}

bool can_multiply(const Product& /*product*/) { return true; }

void multiply(const std::shared_ptr<Session>& /*session*/, cudaStream_t stream, const Product& product) {
  check_started(enqueue(stream, [product] {
    const InOpenBlas guard;
    compute(product);
  }));
}

void copy(const Copy& copy, cudaStream_t stream, bool waits) {
  const auto [to, to_pitch, from, from_pitch, width, height] = copy;
  cudaError_t error = height == 1
                          ? cudaMemcpyAsync(to, from, width, cudaMemcpyDefault, stream)
                          : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault, stream);
  if (waits && !error) error = cudaStreamSynchronize(stream);
  require(error == cudaSuccess, CUBLAS_STATUS_MAPPING_ERROR);
}

}  // namespace cuferry::libraries::blas::backend
