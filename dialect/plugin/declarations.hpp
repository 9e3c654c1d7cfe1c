// Shows the dialect each function and variable as it is declared, before clang checks it.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>

#include <memory>

#include "dialect/plugin/repairs.hpp"
#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/token_filter.hpp"

namespace clang {
class AttributeFactory;
class AttributePool;
class VarDecl;
}  // namespace clang

namespace cuferry::dialect {

class Declarations {
 public:
  Declarations(clang::Sema& sema, const TokenFilter& tokens, const Repairs& repairs);
  ~Declarations();

  void see_function(clang::FunctionDecl& function);
  void see_variable(const clang::VarDecl& variable);
  void make_shared(clang::VarDecl& variable, clang::SourceRange keyword);
  void disable_next_call_check() { next_is_unchecked_ = true; }
  // To be called once everything is parsed and instantiated.
  void finish();

  // The declaration whose name is at `location`, if it is a function or a local variable.
  const clang::Decl* named_at(clang::SourceLocation location) const { return by_name_.lookup(location); }
  // Whether the function named at `location` was made visible on both sides while the file was parsed.
  bool was_lent_space(clang::SourceLocation location) const { return lent_.contains(location); }

 private:
  clang::Sema& sema_;
  const TokenFilter& tokens_;
  const Repairs& repairs_;
  std::unique_ptr<clang::AttributeFactory> factory_;
  std::unique_ptr<clang::AttributePool> pool_;
  llvm::DenseMap<clang::SourceLocation, const clang::Decl*> by_name_;
  llvm::DenseSet<clang::SourceLocation> lent_;
  bool next_is_unchecked_ = false;
  UncheckedFunctions unchecked_;
  llvm::DenseSet<clang::SourceLocation> shared_objects_;
};

}  // namespace cuferry::dialect
