// Merges the execution spaces of a function's declarations, which clang would take for overloads of one another.
#pragma once

#include <clang/AST/DeclarationName.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace clang {
class FunctionDecl;
class Sema;
}  // namespace clang

namespace cuferry::dialect {

class TokenFilter;

class Redeclarations {
 public:
  Redeclarations(clang::Sema& sema, TokenFilter& tokens) : sema_(sema), tokens_(tokens) {}

  // To be called before clang matches `function` with earlier declarations. It gets their spaces, and they get its.
  // A __device__ function is then lent the host, and with `lend_device` a host function is lent the device.
  void merge_spaces(clang::FunctionDecl& function, bool lend_device);

 private:
  using Functions = llvm::SmallVector<clang::FunctionDecl*>;

  Functions namesakes(const clang::FunctionDecl& function) const;
  bool is_specialization(const clang::FunctionDecl& function) const;
  clang::FunctionDecl* find_primary_template(const clang::FunctionDecl& specialization, Functions primaries) const;
  bool are_one_function(clang::FunctionDecl& a, clang::FunctionDecl& b) const;

  clang::Sema& sema_;
  TokenFilter& tokens_;
  // What class templates declare as friends. Lookup finds these only once the class is instantiated.
  llvm::DenseMap<clang::DeclarationName, Functions> friends_of_templates_;
};

}  // namespace cuferry::dialect
