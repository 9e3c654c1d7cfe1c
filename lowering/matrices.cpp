// A description is words with spaces between them, such as "product f16 f16 f32 f32 2 1 2 0" or "load 0 2 1".
#include "lowering/matrices.hpp"

#include <llvm/ADT/StringExtras.h>

#include "lowering/warp_functions.hpp"

namespace cuferry::lowering {

using namespace llvm;

namespace {

SmallVector<StringRef, 9> description_of(const Function& function) {
  SmallVector<StringRef, 9> words;
  SplitString(function.getFnAttribute(warp_function_attribute).getValueAsString(), words);
  return words;
}

unsigned number_in(StringRef word) {
  unsigned number = 0;
  return to_integer(word, number) ? number : 0;
}

const Function* warp_function_called_by(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  return call && calls_warp_function(*call) ? call->getCalledFunction() : nullptr;
}

}  // namespace

std::string MatrixProduct::text() const {
  return join_items(' ', "product", a, b, c, d, utostr(row_tiles), utostr(column_tiles), utostr(depth),
                    utostr(saturates));
}

std::string MatrixLoad::text() const {
  return join_items(' ', "load", utostr(line_tiles), utostr(element_bytes), utostr(is_transposed));
}

std::optional<MatrixProduct> product_in(const Function& function) {
  const auto words = description_of(function);
  if (words.size() != 9 || words[0] != "product") return std::nullopt;
  return MatrixProduct{
      words[1],       words[2], words[3], words[4], number_in(words[5]), number_in(words[6]), number_in(words[7]),
      words[8] == "1"};
}

std::optional<MatrixLoad> load_in(const Function& function) {
  const auto words = description_of(function);
  if (words.size() != 4 || words[0] != "load") return std::nullopt;
  return MatrixLoad{number_in(words[1]), number_in(words[2]), words[3] == "1"};
}

std::optional<MatrixProduct> called_product(const Value& value) {
  const Function* callee = warp_function_called_by(value);
  return callee ? product_in(*callee) : std::nullopt;
}

std::optional<MatrixLoad> called_load(const Value& value) {
  const Function* callee = warp_function_called_by(value);
  return callee ? load_in(*callee) : std::nullopt;
}

}  // namespace cuferry::lowering
