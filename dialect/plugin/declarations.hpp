// Shows the dialect each function and variable as it is declared, before clang checks it.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>

#include <memory>

#include "dialect/plugin/prelude_names.hpp"
#include "dialect/plugin/redeclarations.hpp"
#include "dialect/plugin/token_filter.hpp"
#include "dialect/plugin/wrong_side.hpp"

namespace clang {
class AttributeFactory;
class AttributePool;
class VarDecl;
}  // namespace clang

namespace cuferry::dialect {

class Declarations {
 public:
  Declarations(clang::Sema& sema, TokenFilter& tokens);
  ~Declarations();

  void see_function(clang::FunctionDecl& function);
  void see_variable(clang::VarDecl& variable);
  void make_shared(clang::VarDecl& variable, clang::SourceRange keyword);
  void disable_next_call_check() { next_is_unchecked_ = true; }
  // Whether the host pass can do without the body that the parser has reached. The device pass checks that body.
  bool may_skip_body(const clang::FunctionDecl& function);
  // Whether a later declaration has given such a function to the host after all. It is known after `finish`.
  bool misses_a_body() const { return misses_a_body_; }
  // To be called once everything is parsed and instantiated.
  void finish();

  // The declaration whose name is at `location`, if it is a function or a local variable.
  const clang::Decl* named_at(clang::SourceLocation location) const { return by_name_.lookup(location); }
  // The kernels of this name so far, in any namespace.
  llvm::ArrayRef<clang::FunctionDecl*> kernels_named(clang::DeclarationName name) const;

 private:
  void finish_shared_object(clang::VarDecl& variable);
  void finish_skipped_body(clang::FunctionDecl& function);

  clang::Sema& sema_;
  TokenFilter& tokens_;
  Redeclarations redeclarations_;
  PreludeNames prelude_names_;
  std::unique_ptr<clang::AttributeFactory> factory_;
  std::unique_ptr<clang::AttributePool> pool_;
  llvm::DenseMap<clang::SourceLocation, const clang::Decl*> by_name_;
  llvm::DenseMap<clang::DeclarationName, llvm::SmallVector<clang::FunctionDecl*, 1>> kernels_;
  bool next_is_unchecked_ = false;
  bool misses_a_body_ = false;
  UncheckedFunctions unchecked_;
};

}  // namespace cuferry::dialect
