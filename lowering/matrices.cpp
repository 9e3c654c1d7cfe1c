// A description is words with spaces between them, such as "product f16 f16 f32 f32 2 1 2 0" or "load 0 2 1".
#include "lowering/matrices.hpp"

#include <llvm/ADT/StringExtras.h>

#include "lowering/warp_functions.hpp"

namespace cuferry::lowering {

using namespace llvm;

namespace {

SmallVector<StringRef, 10> words_of(StringRef description) {
  SmallVector<StringRef, 10> words;
  SplitString(description, words);
  return words;
}

unsigned number_in(StringRef word) {
  unsigned number = 0;
  return to_integer(word, number) ? number : 0;
}

StringRef description_of(const Function& function) {
  return function.getFnAttribute(warp_function_attribute).getValueAsString();
}

StringRef called_description(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  return call && calls_warp_function(*call) ? description_of(*call->getCalledFunction()) : "";
}

}  // namespace

std::string MatrixProduct::text() const {
  return join_items(' ', "product", a, b, c, d, utostr(row_tiles), utostr(column_tiles), utostr(depth),
                    utostr(saturates)) +
         (rounds_each_tile ? " rounding" : "");
}

std::string MatrixLoad::text() const {
  return join_items(' ', "load", utostr(line_tiles), utostr(element_bytes), utostr(is_transposed));
}

std::string SumsMove::text() const {
  return join_items(' ', stores ? "store-sums" : "load-sums", utostr(layout.line_tiles), utostr(layout.element_bytes),
                    utostr(layout.is_transposed));
}

std::optional<MatrixProduct> MatrixProduct::from(StringRef text) {
  const auto words = words_of(text);
  if (words.size() < 9 || words[0] != "product") return std::nullopt;
  return MatrixProduct{words[1],
                       words[2],
                       words[3],
                       words[4],
                       number_in(words[5]),
                       number_in(words[6]),
                       number_in(words[7]),
                       words[8] == "1",
                       words.size() > 9};
}

std::optional<MatrixLoad> MatrixLoad::from(StringRef text) {
  const auto words = words_of(text);
  if (words.size() != 4 || words[0] != "load") return std::nullopt;
  return MatrixLoad{number_in(words[1]), number_in(words[2]), words[3] == "1"};
}

std::optional<SumsMove> SumsMove::from(StringRef text) {
  const auto words = words_of(text);
  if (words.size() != 4 || !words[0].ends_with("-sums")) return std::nullopt;
  return SumsMove{{number_in(words[1]), number_in(words[2]), words[3] == "1"}, words[0] == "store-sums"};
}

std::optional<MatrixProduct> product_in(const Function& function) {
  return MatrixProduct::from(description_of(function));
}
std::optional<MatrixLoad> load_in(const Function& function) { return MatrixLoad::from(description_of(function)); }

std::optional<MatrixProduct> called_product(const Value& value) {
  return MatrixProduct::from(called_description(value));
}
std::optional<MatrixLoad> called_load(const Value& value) { return MatrixLoad::from(called_description(value)); }
std::optional<SumsMove> called_sums_move(const Value& value) { return SumsMove::from(called_description(value)); }

}  // namespace cuferry::lowering
