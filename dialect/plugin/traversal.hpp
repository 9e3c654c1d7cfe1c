// Visits declarations and statements.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class ASTContext;
class Decl;
class Stmt;
}  // namespace clang

namespace cuferry::dialect {

// Visits `root` and all inside it: local declarations, lambdas and instantiations too. A declaration is visited before
// those inside it, and may be visited more than once.
void for_each_declaration(clang::Decl& root, llvm::function_ref<void(clang::Decl&)> visit);
// The same for all of a file but its prelude.
void for_each_declaration(clang::ASTContext& context, llvm::function_ref<void(clang::Decl&)> visit);

// Visits `root`, which may be null, and all the statements and expressions inside it.
void for_each_statement(clang::Stmt* root, llvm::function_ref<void(clang::Stmt&)> visit);

}  // namespace cuferry::dialect
