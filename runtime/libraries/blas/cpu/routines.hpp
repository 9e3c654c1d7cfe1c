// The routines that are more than a call of BLAS's routine of the same name.
#pragma once

#include <span>
#include <string_view>

#include "runtime/libraries/blas/product.hpp"

namespace cuferry::libraries::blas::cpu {

struct Special {
  std::string_view ending;  // of the routines' names
  void (*run)(const Call&);
};

template <auto function>
constexpr Special special(std::string_view ending) {
  return {ending, [](const Call& call) { apply(function, call); }};
}

std::span<const Special> vector_routines();
std::span<const Special> matrix_routines();

void compute(const Product& product);

}  // namespace cuferry::libraries::blas::cpu
