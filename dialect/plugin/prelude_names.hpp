// Lends the prelude's functions their missing space, as the program comes to name them.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <vector>

namespace clang {
class ASTContext;
class Decl;
class IdentifierInfo;
class Token;
}  // namespace clang

namespace cuferry::dialect {

class PreludeNames {
 public:
  explicit PreludeNames(clang::ASTContext& context) : context_(context) {}

  void see_identifier(const clang::Token& token);
  // The functions and templates that were lent a space. A walk of the file does not load precompiled ones.
  const std::vector<clang::Decl*>& lent() const { return lent_; }

 private:
  clang::ASTContext& context_;
  bool is_past_prelude_ = false;
  llvm::DenseSet<const clang::IdentifierInfo*> seen_;
  std::vector<clang::Decl*> lent_;
};

}  // namespace cuferry::dialect
