// The checks that follow from an argument's kind alone.
#include "runtime/libraries/blas/call.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "runtime/libraries/blas/backend.hpp"

namespace cuferry::libraries::blas {

Argument Argument::copy_of(const void* value, std::size_t size) {
  Argument argument{.is_copy = true};
  std::memcpy(argument.copy, value, size);
  return argument;
}

void Call::accept(Kind kind, Word word) {
  switch (kind) {
    case Kind::size:
      check(word >= 0);
      break;
    case Kind::step:
      check(word != 0);
      break;
    case Kind::operation:
      check(word >= CUBLAS_OP_N && word <= CUBLAS_OP_C);
      break;
    case Kind::fill:
    case Kind::diagonal:
    case Kind::side:
      check(word == 0 || word == 1);
      break;
    case Kind::result:
    case Kind::info:
      check(word != 0);
      break;
    default:
      break;
  }
  // The libraries below count in int.
  if (kind <= Kind::step) support(word >= INT_MIN && word <= INT_MAX);
  arguments.push_back({kind, word});
}

Argument Call::scalar(const void* value, std::size_t size) const {
  check(value != nullptr);
  return context.pointer_mode == CUBLAS_POINTER_MODE_HOST ? Argument::copy_of(value, size)
                                                          : Argument{.word = Word(value)};
}

void Call::forward() {
  const std::size_t size = size_of(routine.type);
  for (Argument& argument : arguments) {
    const void* value = argument.pointer();
    if (argument.kind == Kind::scalar)
      argument = scalar(value, size);
    else if (argument.kind == Kind::real_scalar)
      argument = scalar(value, size_of(real_type(routine.type)));
    else if (argument.kind == Kind::rotation)
      argument = scalar(value, 5 * size);
    else if (argument.kind == Kind::info)
      argument = Argument::copy_of(value, sizeof(int));
  }
  backend::run(*this);
}

bool Call::has_host_result() const {
  return context.pointer_mode == CUBLAS_POINTER_MODE_HOST &&
         std::ranges::count(arguments, Kind::result, &Argument::kind) > 0;
}

}  // namespace cuferry::libraries::blas
