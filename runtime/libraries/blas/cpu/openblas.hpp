// Calls of OpenBLAS's routines, by their names in Fortran.
#pragma once

#include <array>
#include <span>
#include <string>
#include <tuple>

#include "runtime/libraries/blas/call.hpp"

namespace cuferry::libraries::blas::cpu {

// False, after a message, if OpenBLAS cannot be loaded.
bool load_openblas();

// OpenBLAS frees its buffers when the process ends. While one of these exists, that waits.
class InOpenBlas {
 public:
  InOpenBlas();
  InOpenBlas(const InOpenBlas&) = delete;
  ~InOpenBlas();
};

void* find_symbol(const std::string& name);

// Fortran's letter for an option.
char letter_of(cublasOperation_t operation);
char letter_of(cublasFillMode_t fill);
char letter_of(cublasDiagType_t diagonal);
char letter_of(cublasSideMode_t side);

// 's', 'd', 'c' or 'z'.
char prefix_of(cudaDataType type);

class Fortran {
 public:
  static constexpr std::size_t most_arguments = 18;

  // As in "sgemm", or (CUDA_R_32F, "gemm").
  explicit Fortran(const std::string& name) : function_(find_symbol(name + '_')) {}
  Fortran(cudaDataType type, const char* name) : Fortran(prefix_of(type) + std::string(name)) {}

  // Fortran takes everything by address.
  template <class Result = void>
  Result call(std::span<const void* const> addresses) const {
    // The lengths of strings follow the arguments, and each is 1. Words beyond those are ignored.
    std::array<Word, most_arguments> words;
    words.fill(1);
    for (std::size_t i = 0; i < addresses.size(); ++i) words[i] = Word(addresses[i]);
    return std::apply([&](auto... word) { return reinterpret_cast<Result (*)(decltype(word)...)>(function_)(word...); },
                      words);
  }

  // A pointer is passed as it is, an int or a char by its address, and an option as its letter.
  template <class Result = void, class... Arguments>
  Result operator()(const Arguments&... arguments) const {
    return call<Result>(std::array{address_of(passed(arguments))...});
  }

 private:
  template <class Value>
  static auto passed(const Value& value) {
    if constexpr (std::is_enum_v<Value>)
      return letter_of(value);
    else
      return value;
  }
  static const void* address_of(const void* pointer) { return pointer; }
  static const void* address_of(const int& number) { return &number; }
  static const void* address_of(const char& letter) { return &letter; }

  void* function_;
};

}  // namespace cuferry::libraries::blas::cpu
