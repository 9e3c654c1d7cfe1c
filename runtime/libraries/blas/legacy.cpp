// The routines of cublas.h. Each passes its arguments on to the routine of the same name that takes a handle.
#include <cublas.h>

#include <type_traits>

namespace {

const char* letters_of(cublasOperation_t) { return "NTC"; }
const char* letters_of(cublasFillMode_t) { return "LU"; }
const char* letters_of(cublasDiagType_t) { return "NU"; }
const char* letters_of(cublasSideMode_t) { return "LR"; }

// A letter becomes an option, and a scalar its address.
template <class To, class From>
To converted(From& value) {
  if constexpr (std::is_enum_v<To>)
    return static_cast<To>(cublasCuferryOption(value, letters_of(To())));
  else if constexpr (std::is_pointer_v<To> && !std::is_pointer_v<From>)
    return &value;
  else
    return value;
}

template <class Result, class... Parameters, class... Arguments>
Result by_value(cublasStatus_t (*routine)(cublasHandle_t, Parameters...), Arguments... arguments) {
  if constexpr (std::is_void_v<Result>) {
    cublasCuferryNote(routine(cublasCuferryHandle(), converted<Parameters>(arguments)...));
  } else {
    Result result{};
    by_value<void>(routine, arguments..., &result);
    return result;
  }
}

// trmm had no matrix for its result.
template <class Result, class Routine, class T>
Result in_place(Routine routine, char side, char fill, char operation, char diagonal, int m, int n, T alpha, const T* a,
                int lda, T* b, int ldb) {
  by_value<Result>(routine, side, fill, operation, diagonal, m, n, alpha, a, lda, b, ldb, b, ldb);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a template.
#define CUFERRY_VIA(adapter, symbol, name, Element, data_type, Index, ...) \
  adapter<decltype(symbol(__VA_ARGS__))>(symbol##_v2, __VA_ARGS__)
#include "via/cublas.def"
