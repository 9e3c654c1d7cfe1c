// The device side of a source as the vendor's own preprocessor expands it, and a way to edit it.
//
// Macros can put a statement together from anywhere, so no edit of the text as written would do. Instead each source
// line that has an edited token is replaced by its whole expansion. The host pass still reads the line as written:
//
//   STEP(x, "add");    becomes    #ifdef __CUDA_ARCH__
//                                 #line 7
//                                 ::__cuferry_ptx::statement_0((x));
//                                 #else ... STEP(x, "add"); ... #endif
#pragma once

#include <map>
#include <string>
#include <vector>

#include "dialect/rewrite/tokens.hpp"
#include "overlay/overlay.hpp"

namespace cuferry::overlay {

class Preprocessed {
 public:
  // What a file in one of `vendor_folders` includes is the vendor's too.
  Preprocessed(std::string text, const Overlay& overlay, llvm::ArrayRef<std::string> vendor_folders);
  Preprocessed(const Preprocessed&) = delete;
  Preprocessed& operator=(const Preprocessed&) = delete;

  // Those of the user's files alone. A pragma is one token.
  dialect::Tokens tokens() const { return tokens_; }
  // A directive that gives the next line the token's file and line.
  std::string line_directive(const dialect::Token& token) const;

  void replace(const dialect::Token& token, std::string text) { edits_[&token - tokens_.data()] = std::move(text); }

  // The overlay with the edits made, and with `declarations` before the first of them.
  Overlay apply(const std::string& declarations) const;

 private:
  // One reading of a file.
  struct Inclusion {
    std::string path;
    llvm::StringRef literal;  // the path as the preprocessor wrote it
    std::size_t root;         // the source or forced header that leads here
    bool is_users;
    std::vector<std::size_t> tokens;
  };
  struct Place {
    std::size_t inclusion;
    unsigned line;
  };

  std::string expansion(llvm::ArrayRef<std::size_t> tokens) const;
  std::string edited(const Inclusion& inclusion, const std::string& source) const;

  const std::string text_;
  const Overlay& overlay_;
  std::vector<Inclusion> inclusions_;
  std::vector<dialect::Token> tokens_;
  std::vector<Place> places_;
  std::map<std::size_t, std::string> edits_;
};

// The value of a string literal without a prefix, or of a raw one.
std::string literal_value(llvm::StringRef literal);

}  // namespace cuferry::overlay
