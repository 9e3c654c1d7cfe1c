// The lexical rules of PTX.
#include "lowering/ptx/lexer.hpp"

#include <llvm/ADT/StringExtras.h>

#include "lowering/ptx/syntax.hpp"

namespace cuferry::lowering::ptx {
namespace {

bool continues_word(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.'; }

std::size_t word_length(llvm::StringRef text) {
  std::size_t length = 1;
  while (length < text.size()) {
    if (text.substr(length).starts_with("::")) {
      length += 2;
    } else if (continues_word(text[length])) {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

std::size_t number_length(llvm::StringRef text) {
  const llvm::StringRef head = text.take_while(continues_word);
  const bool exponent_follows = head.ends_with_insensitive("e") &&
                                head.drop_back().find_first_not_of("0123456789.") == llvm::StringRef::npos &&
                                head.size() < text.size() && llvm::StringRef("+-").contains(text[head.size()]);
  return exponent_follows ? head.size() + 1 + text.substr(head.size() + 1).take_while(llvm::isDigit).size()
                          : head.size();
}

// It stops at a comment that is not closed.
llvm::StringRef skip_blanks(llvm::StringRef text) {
  while (true) {
    text = text.ltrim();
    if (text.starts_with("//")) {
      text = text.split('\n').second;
    } else if (text.starts_with("/*") && text.substr(2).contains("*/")) {
      text = text.substr(2).split("*/").second;
    } else {
      return text;
    }
  }
}

std::pair<Token::Kind, llvm::StringRef> first_token(llvm::StringRef text, unsigned line) {
  if (text.empty()) return {Token::Kind::end, text};
  if (text.starts_with("/*")) throw Error("a comment is not closed", line);
  const char first = text.front();
  const char second = text.size() > 1 ? text[1] : '\0';
  if (llvm::isDigit(first) || (first == '.' && llvm::isDigit(second))) {
    return {Token::Kind::number, text.take_front(number_length(text))};
  }
  if (continues_word(first) || (first == '%' && continues_word(second))) {
    return {Token::Kind::word, text.take_front(word_length(text))};
  }
  if (first == '"') {
    std::size_t close = 1;
    while (close < text.size() && text[close] != '"') close += text[close] == '\\' ? 2 : 1;
    if (close >= text.size()) throw Error("a string is not closed", line);
    return {Token::Kind::string, text.take_front(close + 1)};
  }
  for (const llvm::StringRef pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}) {
    if (text.starts_with(pair)) return {Token::Kind::punctuation, text.take_front(2)};
  }
  if (!llvm::isPunct(first)) throw Error("stray byte 0x" + llvm::toHex(text.take_front()), line);
  return {Token::Kind::punctuation, text.take_front()};
}

}  // namespace

llvm::StringRef Lexer::advance(std::size_t length) {
  const llvm::StringRef passed = rest_.text.take_front(length);
  rest_ = {rest_.text.drop_front(length), rest_.line + static_cast<unsigned>(passed.count('\n'))};
  return passed;
}

Token Lexer::next() {
  advance(rest_.text.size() - skip_blanks(rest_.text).size());
  const unsigned line = rest_.line;
  const auto [kind, text] = first_token(rest_.text, line);
  return {kind, advance(text.size()), line};
}

std::vector<Token> tokenize(llvm::StringRef text) {
  Lexer lexer({text});
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::end) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace cuferry::lowering::ptx
