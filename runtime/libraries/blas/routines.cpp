// The entry points of the numerical routines. Each packs its arguments for the check of its family.
#include "runtime/libraries/blas/checks.hpp"

using namespace cuferry::libraries::blas;
using namespace cuferry::libraries::blas::checks;

namespace {

struct Packed {
  template <class Value>
  Packed(Value value) : word(Word(value)) {}
  Word word;
};

template <class... Parameters>
void accept_all(void (*)(Call&, Parameters...), Call& call, const Packed (&words)[sizeof...(Parameters)]) {
  call.arguments.reserve(sizeof...(Parameters));
  for (const Kind kind : {Parameters::kind...}) call.accept(kind, words[call.arguments.size()].word);
}

template <auto family, std::size_t count>
[[gnu::noinline]] cublasStatus_t enter(cublasHandle_t handle, const Routine& routine, const Packed (&words)[count]) {
  return entry([&] {
    Call call{context_of(handle), routine};
    accept_all(family, call, words);
    apply(family, call);
  });
}

}  // namespace

#define CUFERRY_VIA(family, symbol, name, Element, data_type, Index, handle, ...) \
  enter<family>(handle, {name, data_type, sizeof(Index)}, {__VA_ARGS__})
#include "via/cublas_api.def"
