// Gives kernel launches the one spelling that clang parses.
#include "dialect/rewrite/rules.hpp"

namespace cuferry::dialect {
namespace {

namespace tok = clang::tok;

// How many tokens spell the `<<<` at the front of `tokens`; 0 if there is none.
size_t opening_length(Tokens tokens) {
  if (tokens[0].kind == tok::lesslessless) return 1;
  const bool spaced = tokens.size() > 1 && tokens[0].kind == tok::lessless && tokens[1].kind == tok::less;
  return spaced && !tokens[1].follows_directive ? 2 : 0;
}

size_t closing_angles(const Token& token) {
  const bool closes =
      token.kind == tok::greater || token.kind == tok::greatergreater || token.kind == tok::greatergreatergreater;
  return closes ? token.text.count('>') : 0;
}

// `tokens` starts after the `<<<`.
void rewrite_configuration(Tokens tokens, Edits& edits) {
  int argument = 0;
  for (size_t i = 0; i < tokens.size() && tokens[i].kind != tok::semi && nesting_change(tokens[i].kind) >= 0; ++i) {
    const bool starts_argument = i == 0 || tokens[i - 1].kind == tok::comma;
    if (tokens[i].kind == tok::l_brace && starts_argument && argument < 2) edits.push_back({&tokens[i], 0, "::dim3"});
    if (tokens[i].kind == tok::comma) ++argument;
    if (nesting_change(tokens[i].kind) > 0) {
      i = closing_bracket(tokens, i);
      continue;
    }
    size_t end = i;
    size_t angles = 0;
    while (end < tokens.size() && closing_angles(tokens[end]) > 0) angles += closing_angles(tokens[end++]);
    if (angles == 0) continue;
    const bool ends_type =
        end < tokens.size() && (tokens[end].kind == tok::coloncolon || tokens[end].kind == tok::l_brace);
    if (angles >= 3 && !ends_type) {
      if (tokens[end - 1].kind == tok::greatergreatergreater) return;
      // Further angles close the template arguments of the last expression.
      edits.push_back({&tokens[i], end - i, angles == 3 ? ">>>" : std::string(angles - 3, '>') + " >>>"});
      return;
    }
    i = end - 1;
  }
}

}  // namespace

void rewrite_launches(Tokens tokens, Edits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    const size_t length = opening_length(tokens.drop_front(i));
    if (length == 0 || (i > 0 && tokens[i - 1].text == "operator")) continue;
    if (length > 1) edits.push_back({&tokens[i], length, "<<<"});
    rewrite_configuration(tokens.drop_front(i + length), edits);
  }
}

}  // namespace cuferry::dialect
