// Cuts PTX into tokens.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace cuferry::lowering::ptx {

struct Token {
  // A word runs through dots and double colons: `ld.shared::cta.u32` is one.
  enum class Kind { word, number, string, punctuation, end };
  Kind kind;
  llvm::StringRef text;
  unsigned line;
};

// A piece of a file, and the line on which it starts.
struct Source {
  llvm::StringRef text;
  unsigned line = 1;
};

class Lexer {
 public:
  explicit Lexer(Source source) : rest_(source) {}

  // After the last token, every one is of kind `end`.
  Token next();

 private:
  llvm::StringRef advance(std::size_t length);

  Source rest_;
};

// The last token is of kind `end`.
std::vector<Token> tokenize(llvm::StringRef text);

}  // namespace cuferry::lowering::ptx
