// Lends the prelude's functions their missing space, as the program comes to name them.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseSet.h>

#include <vector>

namespace clang {
class ASTContext;
class Decl;
class IdentifierInfo;
class Preprocessor;
class Token;
}  // namespace clang

namespace cuferry::dialect {

class PreludeNames {
 public:
  PreludeNames(clang::ASTContext& context, const clang::Preprocessor& preprocessor)
      : context_(context), preprocessor_(preprocessor) {}

  void see_identifier(const clang::Token& token);
  // The functions and templates that were lent a space. A walk of the file does not load precompiled ones.
  const std::vector<clang::Decl*>& lent() const { return lent_; }

 private:
  bool is_past_prelude(const clang::Token& token);

  clang::ASTContext& context_;
  const clang::Preprocessor& preprocessor_;
  clang::FileID file_;
  bool is_past_prelude_ = false;
  llvm::DenseSet<const clang::IdentifierInfo*> seen_;
  std::vector<clang::Decl*> lent_;
};

}  // namespace cuferry::dialect
